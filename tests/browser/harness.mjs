// The browser tests' way to the dashboard: the real binary on a free loopback port, and one Chromium for a file.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import playwright, { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const binary = resolve(process.env.TEST_BINARY ?? join(root, "build/tenbin"));
const patience = 20_000;

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** `keys` is {role: key}. The server's `call` uses the key of `publish`. */
export async function startServer({ keys, flags: more = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tenbin-browser-"));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = ["--listen", address, ...more];
  if (keys) {
    const lines = Object.entries(keys).map(([role, key]) => `${role} ${key}\n`);
    writeFileSync(join(folder, "keys"), lines.join(""), { mode: 0o600 });
    flags.push("--keys", "keys");
  }
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TENBIN_")));
  const url = `http://${address}`;
  let child, ended, log = "";
  async function start() {
    child = spawn(binary, ["serve", ...flags], { cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] });
    ended = once(child, "close");
    child.stderr.on("data", (text) => (log = (log + text).slice(-4000)));
    while (!(await fetch(`${url}/healthz`).catch(() => null))) {
      assert.equal(child.exitCode ?? child.signalCode, null, `the server did not start:\n${log}`);
      await pause(10);
    }
  }
  await start();
  return {
    url,
    async call(method, path, body) {
      const headers = keys ? { Authorization: `Bearer ${keys.publish}` } : {};
      const reply = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
      const text = await reply.text();
      assert.ok(reply.ok, `${method} ${path}: ${text}`);
      return text && JSON.parse(text);
    },
    /** Kills it, and starts it again once `meanwhile` has finished. */
    async restart(meanwhile) {
      child.kill("SIGKILL");
      await ended;
      await meanwhile().finally(start);
    },
    async stop() {
      child.kill();
      const [status] = await ended;
      rmSync(folder, { recursive: true });
      assert.equal(status, 0, log);
    },
  };
}

export function startBrowser() {
  return chromium.launch({
    executablePath: process.env.TEST_CHROMIUM ?? "/usr/bin/chromium",
    args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** Debian's own Firefox, through WebDriver BiDi. Playwright's `firefox` needs a patched one. */
export function startFirefox() {
  return playwright._bidiFirefox.launch({ executablePath: process.env.TEST_FIREFOX ?? "/usr/bin/firefox-esr" });
}

export const button = (place, name) => place.getByRole("button", { name, exact: true });
export const field = (place, name) => place.getByRole("textbox", { name, exact: true });
export const press = (place, name) => button(place, name).click();
export const choose = (place, name, label) => place.getByRole("combobox", { name, exact: true }).selectOption({ label });
export const visit = (page, name) => page.getByRole("navigation").getByRole("link", { name, exact: true }).click();

/** Waits for the headline figure. */
export const reads = (page, text) => page.locator("output").getByText(text, { exact: true }).waitFor();

/** The address of a view of this scenario. */
export const at = (view, scenario, rest = {}) => `#/${view}?${new URLSearchParams({ scenario: JSON.stringify(scenario), ...rest })}`;

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await file.path(), "utf8");
}

/** Drags a file or a folder from the disk onto the page. */
export async function drop(page, path) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
}

export const withClipboard = { permissions: ["clipboard-read", "clipboard-write"] };

export async function copied(page, label) {
  await page.getByRole("button", { name: label, exact: true }).click();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Runs a command as if it were pasted into a shell, and reads its output as JSON. */
export async function answerTo(command) {
  const running = promisify(execFile)("sh", { env: { PATH: process.env.PATH } });
  running.child.stdin.end(command);
  return JSON.parse((await running).stdout);
}

// Chromium logs each refusal by the API as an error too, and each lost reply, but those the page must deal with.
const isRefusal = (message) => /status of 4\d\d|net::ERR_/.test(message.text()) && message.location().url.includes("/v1/");

function watchForFaults(page, server) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  // A breach of the Content-Security-Policy is reported here.
  page.on("console", (message) => {
    if (message.type() === "error" && !isRefusal(message)) faults.push(`${message.text()} ${message.location().url}`);
  });
  page.on("request", (request) => {
    if (!request.url().replace(/^blob:/, "").startsWith(server.url)) faults.push(`asked for ${request.url()}`);
  });
  return faults;
}

/**
 * dashboard("jobs", (test) => test("a fact", async ({ page, open, server }) => { await open("#/jobs"); ... }))
 *
 * The tests share a server, started with `options`. Each has a fresh profile, which a last argument can set up
 * ({ locale, colorScheme, viewport }), and fails on any error in the console.
 */
export function dashboard(name, define, options) {
  describe(name, () => {
    let server, browser;
    before(async () => {
      server = await startServer(options);
      browser = await startBrowser();
    });
    after(async () => {
      await browser?.close();
      await server?.stop();
    });
    define((fact, run, profile) =>
      it(fact, async () => {
        const context = await browser.newContext({ locale: "en-US", ...profile });
        context.setDefaultTimeout(patience);
        try {
          const page = await context.newPage();
          const faults = watchForFaults(page, server);
          await run({ page, server, open: (hash = "") => page.goto(`${server.url}/${hash}`) });
          assert.deepEqual(faults, []);
        } finally {
          await context.close();
        }
      }),
    );
  });
}
