// Jobs, published values and keys, as a designer meets them.
import assert from "node:assert/strict";
import { button, dashboard, download, press } from "./harness.mjs";

const duel = { player: { hp: 100, atk: 12, acc: 0.9, crit: 0.1 }, enemy: { hp: 140, atk: 9, acc: 0.85, crit: 0.05 } };

const changes = (page) => page.getByRole("table", { name: "Changes" }).locator("tbody tr");
const words = (texts) => texts.map((text) => text.replace(/\s+/g, " "));

async function submit(page, request) {
  await page.getByLabel("Request").fill(JSON.stringify(request));
  await button(page, "Submit job").click();
}

dashboard("jobs and values", (test) => {
  test("a long job shows its progress, and can be cancelled, rerun and deleted", async ({ page, open, server }) => {
    await open("#/jobs");
    await submit(page, { scenario: duel, method: "sampled", trials: 200_000, vary: { path: "enemy.hp", from: 100, to: 5000 } });
    await page.getByText(/% · about .* left/).waitFor();
    await page.waitForFunction(() => document.querySelector("progress").value >= 1);
    await button(page, "Cancel").click();
    const rows = JSON.parse(await download(page, "↓ JSON"));
    assert.equal(rows.partial, true);

    await button(page, "Rerun").click();
    await button(page, "Cancel").waitFor();
    for (const { id } of (await server.call("GET", "/v1/jobs")).jobs) {
      const job = page.getByRole("listitem", { name: id });
      await button(job, "Delete").click();
      await button(job, "Delete for good").click();
      await job.waitFor({ state: "detached" });
    }
    assert.deepEqual((await server.call("GET", "/v1/jobs")).jobs, []);
  });

  test("a refused request is kept, and once mended its result downloads", async ({ page, open }) => {
    // One hit kills, and the player strikes first and hits half the time against a foe that never misses.
    const scenario = { player: { hp: 1, atk: 9, acc: 0.5 }, enemy: { hp: 1, atk: 9 } };
    await open("#/jobs");
    await submit(page, { scenario, vary: { path: "enemy.hpp", values: [1, 2] } });
    await page.getByRole("alert").getByText(/hpp/).waitFor();
    assert.match(await page.getByLabel("Request").inputValue(), /enemy\.hpp/);
    await submit(page, { scenario, vary: { path: "enemy.hp", values: [1, 2] } });
    assert.match(await download(page, "↓ CSV"), /^enemy\.hp,win_rate.*\r?\n1,0\.5,.*\r?\n2,0\.5,/);
    await button(page, "Result").click();
    await page.locator("li pre").getByText(/exact/).waitFor();
  });

  test("a tune that missed is published only once that is accepted, and keeps its evidence", async ({ page, open, server }) => {
    const request = { scenario: duel, target: 0.1, vary: { path: "enemy.hp", from: 10, to: 20 } };
    const { id } = await server.call("POST", "/v1/jobs", { analysis: "tune", request });
    await open(`#/jobs?open=publish:${id}&set=missed`);
    assert.ok(await button(page, "Publish version 1").isDisabled());
    await page.getByLabel(/although they miss/).check();
    await button(page, "Publish version 1").click();
    await button(page, "Evidence").click();
    await page.getByRole("row", { name: /enemy\.hp 20 .*Unreachable Exact/ }).waitFor();
  });

  test("a balance is published from its job, and a warning says where it arose", async ({ page, open, server }) => {
    // The hero has one try, so the win rate is the chance to hit. Nothing can hurt the wall, or be hurt by it.
    const units = { hero: { hp: 1, atk: 9, acc: 0.5 }, orc: { hp: 1, atk: 9 }, wall: { hp: 1e6, atk: 1, acc: 0 } };
    const encounters = [{ id: "duel", enemy: "orc", target: [0.7, 0.8] }, { id: "siege", enemy: "wall", target: [0.7, 0.8] }];
    const request = { scenario: { units, player: "hero", encounters, rules: { max_turns: 5 } }, vary: ["units.hero.acc"], method: "sampled", trials: 200 };
    const { id } = await server.call("POST", "/v1/jobs", { analysis: "balance", request });
    await open("#/jobs?set=balanced");
    await button(page.getByRole("listitem", { name: id }), "Publish…").click();
    await page.getByText("(at encounter siege)").first().waitFor();
    assert.ok(await button(page, "Publish version 1").isDisabled());
    await page.getByLabel(/although they miss the target: siege$/).check();
    await button(page, "Publish version 1").click();
    await button(page, "Evidence").click();
    await page.getByRole("row", { name: /hero\.acc 0\.7.*Conflict/ }).waitFor();
  });

  test("an edit that someone overtook is compared again before it is published", async ({ page, open, server }) => {
    await server.call("PUT", "/v1/values/race", { values: { hp: 100, atk: 5, old: true } });
    await open("#/values?set=race&tab=edit");
    await page.getByLabel("hp", { exact: true }).fill("1,4");
    assert.ok(await button(page, "Publish version 2").isDisabled());
    await page.getByLabel("hp", { exact: true }).fill("150");
    await button(page.getByRole("row", { name: /^old/ }), "Remove").click();
    assert.deepEqual(words(await changes(page).allInnerTexts()), ["hp 100 150 ▲ +50.0%", "old true – Removed"]);

    await server.call("PUT", "/v1/values/race", { values: { hp: 120, atk: 6, old: true }, note: "hotfix" });
    await button(page, "Publish version 2").click();
    await page.getByText("Someone else published version 2 (“hotfix”) first").waitFor();
    assert.deepEqual(words(await changes(page).allInnerTexts()), ["hp 120 150 ▲ +25.0%", "old true – Removed"]);
    await button(page, "Publish version 3").click();
    await page.getByText("Published “race” version 3.").waitFor();

    await button(page, "Promote").click();
    await button(page, "Publish version 1").click();
    await page.getByText("Promoted from race@3").waitFor();
    assert.deepEqual((await server.call("GET", "/v1/values/live")).values, { hp: 150, atk: 6 });

    await page.getByRole("link", { name: "New set" }).click();
    await page.getByLabel("Name").fill("fresh");
    await page.getByLabel("New key").fill("constructor");
    await page.keyboard.press("Enter");
    await page.getByLabel("constructor").fill("１，２００");
    await button(page, "Publish version 1").click();
    await page.getByText("Published “fresh” version 1.").waitFor();
    assert.deepEqual((await server.call("GET", "/v1/values/fresh")).values, { constructor: 1200 });
  });

  test("an edit keeps each number's type unless told otherwise, and a tune is shown as it will be published", async ({ page, open, server }) => {
    const stored = async () => /"values":(\{.*\})\}/.exec(await (await fetch(`${server.url}/v1/values/typed`)).text())[1];
    const body = '{"values": {"Orc.player.hp": 90.0, "drop": {"count": 1, "rate": 1.0}, "hp": 140, "mult": 2.0}}';
    await fetch(`${server.url}/v1/values/typed`, { method: "PUT", body });
    await open("#/values?set=typed&tab=edit");
    assert.equal(await page.getByLabel("mult", { exact: true }).inputValue(), "2.0");
    await page.getByLabel("mult", { exact: true }).fill("3");
    await page.getByLabel("drop", { exact: true }).fill('{"count": 2.0, "rate": 0}');
    await page.getByLabel("hp", { exact: true }).fill("140.5");
    await page.getByText("hp is published as an integer").waitFor();
    assert.ok(await button(page, "Publish version 2").isDisabled());
    await page.getByLabel("hp", { exact: true }).fill("150.0");
    await button(page, "Publish version 2").click();
    await page.getByRole("row", { name: "mult 2.0 3.0 ▲ +50.0%" }).waitFor();
    await page.getByText("Published “typed” version 2.").waitFor();
    assert.equal(await stored(), '{"Orc.player.hp":90.0,"drop":{"count":2,"rate":0.0},"hp":150,"mult":3.0}');

    await button(page, "Edit").click();
    await page.getByLabel("hp", { exact: true }).fill("150.0");
    await page.getByLabel(/change type/).check();
    await page.getByRole("row", { name: "hp 150 150.0 Number type changes" }).waitFor();
    await button(page, "Publish version 3").click();
    await page.getByText("Published “typed” version 3.").waitFor();

    const request = { scenario: duel, target: 0.7, vary: "player.hp", for_each: { path: "enemy", values: [{ ...duel.enemy, name: "Orc" }] } };
    const { id } = await server.call("POST", "/v1/jobs", { analysis: "tune", request });
    await open(`#/jobs?open=publish:${id}&set=typed`);
    await page.getByRole("row", { name: /^Orc\.player\.hp 90\.0 101\.0/ }).waitFor();
    await button(page, "Publish version 4").click();
    await page.getByText("typed · version 4").waitFor();
    assert.equal(await stored(), '{"Orc.player.hp":101.0,"drop":{"count":2,"rate":0.0},"hp":150.0,"mult":3.0}');
  });

  test("a tune is measured with the numbers that the set would keep beside it", async ({ page, open, server }) => {
    // One hit kills, so with accuracies p and q the player wins p / (p + q - pq): 75% at 0.6 and 0.5, but 60% at 0.6 and 1.
    const scenario = { player: { hp: 1, atk: 9, acc: 0.5 }, enemy: { hp: 1, atk: 9, acc: 0.5 } };
    await server.call("PUT", "/v1/values/beside", { values: { "enemy.acc": 1, "enemy.hp": 1 } });
    const { id } = await server.call("POST", "/v1/jobs", { analysis: "tune", request: { scenario, target: 0.75, vary: "player.acc" } });
    await open(`#/jobs?open=publish:${id}&set=beside`);
    await page.getByText("With everything that the set will hold: Win rate 60.0%").waitFor();
    assert.ok(await button(page, "Publish version 2").isDisabled());
    await page.getByLabel(/did not play with: enemy.acc 1$/).check();
    assert.ok(await button(page, "Publish version 2").isEnabled());
  });

  test("a version that a colleague has replaced is not called current, nor promoted unawares", async ({ page, open, server }) => {
    await server.call("PUT", "/v1/values/team", { values: { hp: 1 } });
    await open("#/values?set=team&tab=promote&to=shipped");
    await page.getByText("This creates “shipped”.").waitFor();
    // The page cannot have heard of the new version by the time of the click.
    await page.route("**/v1/values", () => undefined);
    await server.call("PUT", "/v1/values/team", { values: { hp: 2 } });
    await press(page, "Publish version 1");
    await page.getByLabel("Promote version 1, although it is not the current one").waitFor();
    assert.equal((await fetch(`${server.url}/v1/values/shipped`)).status, 404);

    await page.unrouteAll();
    await page.reload();
    await page.getByRole("region", { name: "team · version 2" }).getByText("Current").waitFor();
    await server.call("PUT", "/v1/values/team", { values: { hp: 3 } });
    await page.getByRole("region", { name: "team · version 2" }).getByText("Past version").waitFor();
  });

  test("a lost reply and a double click each act once", async ({ page, open, server }) => {
    const loseReply = (address, method) => page.route(address, async (route) => {
      if (route.request().method() !== method) return route.fallback();
      await route.fetch();
      await page.route("**/v1/values/once?version=2", (check) => check.abort(), { times: 1 });
      await route.abort();
      await page.unroute(address);
    });
    await server.call("PUT", "/v1/values/once", { values: { hp: 1 } });
    await open("#/values?set=once&tab=edit");
    await page.getByLabel("hp", { exact: true }).fill("2");
    await loseReply("**/v1/values/once", "PUT");
    await press(page, "Publish version 2");
    await page.getByText("The server did not reply.").waitFor();
    await button(page, "Publish version 2").dblclick();
    await page.getByText("Published “once” version 2.").waitFor();
    assert.equal((await server.call("GET", "/v1/values/once")).version, 2);

    const count = async () => (await server.call("GET", "/v1/jobs")).jobs.length;
    const before = await count();
    await open("#/jobs?analysis=evaluate");
    await loseReply("**/v1/jobs", "POST");
    await submit(page, { scenario: duel });
    await page.getByText("The server did not reply.").waitFor();
    await button(page, "Submit job").dblclick({ delay: 100 });
    await page.getByText("The server did not reply.").waitFor({ state: "detached" });
    assert.equal(await count(), before + 1);
  });

  test("Jobs recovers by itself after a restart", async ({ page, open, server }) => {
    await open("#/jobs");
    await submit(page, { scenario: duel, method: "sampled", trials: 200_000, vary: { path: "enemy.hp", from: 100, to: 5000 } });
    await button(page, "Cancel").waitFor();
    await server.restart(() => page.getByText("The server did not reply.").waitFor());
    await page.getByText("The server did not reply.").waitFor({ state: "detached" });
    await press(page, "Cancel");
    await page.getByRole("listitem").getByText("Cancelled").waitFor();
  });
});

const keys = { read: "reader-0123456789abcdef", publish: "publisher-0123456789abcdef" };

dashboard("keys", (test) => {
  test("a key is asked for, a weak one loses nothing typed, and none reaches the address", async ({ page, open, server }) => {
    const enter = async (key) => {
      await page.getByLabel("Key", { exact: true }).fill(key);
      await page.keyboard.press("Enter");
    };
    await server.call("PUT", "/v1/values/live", { values: { hp: 100 } });
    await open("#/values?tab=edit");
    await enter(keys.read);
    await page.getByLabel("hp", { exact: true }).fill("90");
    await button(page, "Publish version 2").click();
    await page.getByRole("alert").getByText(/publish/).waitFor();

    await button(page, "Key").click();
    await enter(keys.publish);
    await button(page, "Publish version 2").click();
    await page.getByText("Published “live” version 2.").waitFor();
    assert.deepEqual((await server.call("GET", "/v1/values/live")).values, { hp: 90 });
    assert.doesNotMatch(page.url(), /0123456789abcdef/);
  });
}, { keys });
