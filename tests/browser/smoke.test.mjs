// One walk from a sheet to a published value and a formula, in Firefox and behind the TLS proxy of deploy/nginx.conf.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { field, freePort, press, reads, root, startBrowser, startFirefox, startServer, visit } from "./harness.mjs";

const keys = { publish: "publisher-0123456789abcdef" };

async function startProxy(upstream) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "tenbin-proxy-")), await freePort()];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1", "-keyout", "private-key.pem", "-out", "certificate.pem"], { cwd: folder, stdio: "ignore" });
  const site = readFileSync(join(root, "deploy/nginx.conf"), "utf8")
    .replace("127.0.0.1:8080", new URL(upstream).host).replace("listen 443", `listen 127.0.0.1:${port}`).replaceAll("/etc/tenbin", folder);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder}/${kind};`).join(" ");
  writeFileSync(join(folder, "nginx.conf"), `daemon off; master_process off; pid ${folder}/pid; events {} http { access_log off; ${paths} ${site} }`);
  const child = spawn("/usr/sbin/nginx", ["-e", "stderr", "-c", join(folder, "nginx.conf")], { stdio: ["ignore", "ignore", "inherit"] });
  const ended = once(child, "close");
  for (let socket; !(await once((socket = connect(port, "127.0.0.1")), "connect").then(() => socket.destroy(), () => false)); await pause(10)) assert.equal(child.exitCode, null);
  return { url: `https://127.0.0.1:${port}`, stop: () => (child.kill(), ended.then(() => rmSync(folder, { recursive: true }))) };
}

async function walk(test, launch, isProxied) {
  const server = await startServer({ keys });
  const proxy = isProxied ? await startProxy(server.url) : undefined;
  test.after(() => Promise.all([proxy?.stop(), server.stop()]));
  const browser = await launch();
  try {
    const page = await browser.newPage({ ignoreHTTPSErrors: isProxied });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto((proxy ?? server).url);
    await page.getByLabel("Key", { exact: true }).fill(keys.publish);
    await press(page, "Use key");
    await visit(page, "Sheet");
    // The README's goblin, which is nearest to 70% at 139 HP.
    await page.getByLabel(/paste cells/).fill("name,hp,atk,acc,crit\nGoblin,140,9,0.85,0.05");
    await press(page, "Use these cells");
    await press(page, "Next: Difficulty curve");
    await field(page, "Win rate from (%)").fill("69.5");
    await field(page, "Win rate up to (%)").fill("70.5");
    await press(page, "Set target");
    await visit(page, "Balance");
    await press(page, "Balance");
    await press(page, "Use these numbers and review");
    await press(page, "Publish version 1");
    await page.getByText("Published “staging” version 1.").waitFor();
    assert.deepEqual((await server.call("GET", "/v1/values/staging")).values, { "Goblin.hp": 139 });

    await page.reload();
    await press(page, "Download the tuned sheet");
    await page.getByText("Numbers changed: 1.").waitFor();
    await visit(page, "Overview");
    await reads(page, "69.9%");
    await press(page, "Actions");
    await field(page, "Damage").click();
    await page.keyboard.type("b.hp ");
    // Any hit now kills, so the player wins 0.9 / (1 - 0.1 * 0.15).
    await reads(page, "91.4%");
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

it("the dashboard works in Firefox", (test) => walk(test, startFirefox, false));
it("the dashboard works behind the TLS proxy", (test) => walk(test, startBrowser, true));
