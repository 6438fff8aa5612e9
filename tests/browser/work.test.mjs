// Building a scenario with forms, and keeping it: in the browser, and in the server's store.
import assert from "node:assert/strict";
import { clockwork, coinFlips } from "./duels.mjs";
import { answerTo, at, button, choose, copied, dashboard, field, press, reads, visit, withClipboard } from "./harness.mjs";

const editor = (page) => page.getByRole("region", { name: "Scenario" });
const shows = (page, metric, figure) => page.locator("dl div", { hasText: metric }).getByText(figure, { exact: true }).waitFor();

async function addStat(page, name, value) {
  await press(page, "Add a stat");
  await field(page, "Name of the stat").fill(name);
  await field(page, "Value").fill(value);
  await press(page, "Add");
}

dashboard("forms", (test) => {
  test("a duel grows a defence formula, a potion and a second enemy, and is there again in a new tab", async ({ page, open, server }) => {
    await open(at("overview", clockwork));
    await shows(page, "HP left on a win", "30.00");
    await press(page, "Units");
    await addStat(page, "def", "4");
    await editor(page).getByRole("alert").getByText("No formula reads “def” yet").waitFor();
    await press(page, "Actions");
    await field(page, "Damage").pressSequentially("a.atk - b.d");
    await page.getByRole("option", { name: /^b\.def its target|^b\.defits target/ }).click();
    await press(page, "Give “def” 0 wherever it is missing");
    // Two blows of 10 - 4 are taken.
    await shows(page, "HP left on a win", "38.00");

    await press(page, "Units");
    await press(page, "Add an enemy");
    // Two rounds of two blows, then three of one.
    await shows(page, "HP left on a win", "8.00");
    await press(page, "Actions");
    await press(page, "Add an action");
    await press(page, "Add");
    await field(page, "Healing").fill("20");
    // At 14 HP the player drinks, which costs one more blow.
    await shows(page, "HP left on a win", "22.00");

    const tab = await page.context().newPage();
    await page.close();
    await tab.goto(server.url);
    await tab.getByRole("link", { name: "Go on with your last work" }).click();
    await shows(tab, "HP left on a win", "22.00");
    assert.equal(await field(tab, "Healing").textContent(), "20");
  });

  test("a status and a rule are added from the keyboard, in Japanese, with the answer in view on a tablet", async ({ page, open }) => {
    const enter = (name) => button(page, name).press("Enter");
    await open(at("overview", clockwork));
    await enter("ステート");
    await enter("ステートを追加");
    await page.locator("input:focus").pressSequentially("猛毒");
    await page.keyboard.press("Enter");
    await page.getByText("a はステートを持つユニットです。").first().waitFor();
    await enter("行動");
    await field(page, "確率（%）").fill("１００％");
    // Each is poisoned by the first blow, and loses 3 HP as each later turn starts. The enemy falls to the third blow.
    await shows(page, "勝利時の残りHP", "24.00");
    await enter("ユニット");
    await enter("ルールを追加");
    await field(page.getByRole("group", { name: "ルール 1" }), "条件").fill("turn > 1");
    await enter("ルール 2 を削除");
    // The player now passes the first turn, so both take a blow more and the player a dose more.
    await shows(page, "勝利時の残りHP", "11.00");
    assert.ok(await page.getByRole("group", { name: "行動方針" }).evaluate((group) => group === document.activeElement));
    await choose(page, "選び方", "最善手（小さな戦闘のみ）");
    await choose(page, "選び方", "当てはまる最初のルール");
    assert.equal(await field(page.getByRole("group", { name: "ルール 1" }), "条件").textContent(), "turn > 1");
    const { y, height } = await page.locator("output").boundingBox();
    assert.ok(y >= 0 && y + height <= 1180 && await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }, { locale: "ja-JP", viewport: { width: 820, height: 1180 }, hasTouch: true });

  test("an error stands at its field, and a warning above the figure", async ({ page, open }) => {
    await open(at("overview", coinFlips));
    await field(page, "enemy.acc").fill("95");
    await page.locator(".stat", { has: field(page, "enemy.acc") }).getByRole("alert").getByText(/from 0 to 1/).waitFor();
    await press(page, "Actions");
    await page.getByRole("alert").getByText("Enemy › acc").waitFor();
    await press(page, "Show the field");
    await field(page, "acc").fill("100%");
    await reads(page, "50.0%");
    await addStat(page, "gold", "1,400");
    const [warning, figure] = [await page.getByText("No formula reads gold").boundingBox(), await page.locator("output").boundingBox()];
    assert.ok(warning.y < figure.y);
    assert.equal(await field(page, "gold").inputValue(), "1400");
    await press(page, "It is meant to do nothing");
    await page.getByText("No formula reads gold").waitFor({ state: "detached" });
  });

  test("a question follows its stat into a list and through a new name, and lets go of one that is removed", async ({ page, open }) => {
    const varied = async () => (await answerTo(await copied(page, "Copy as curl"))).provenance.request.vary;
    await open(at("tune", coinFlips, { ask: '{"target": 0.3, "vary": "enemy.acc"}' }));
    await press(page, "Units");
    await press(page, "Add an enemy");
    await press(page.getByRole("group", { name: "Unit" }), "Enemy");
    await field(page, "Name").fill("Orc");
    assert.equal(await varied(), "enemy.Orc.acc");
    await press(page, "Remove acc");
    assert.equal(await varied(), "enemy.Orc.hp");
    assert.equal(await field(page, "Target (%)").inputValue(), "30");
  }, withClipboard);

  test("a lone fight becomes a whole game with a mode", async ({ page, open }) => {
    await open(at("curve", coinFlips));
    await page.getByRole("link", { name: "Add encounters to this one" }).click();
    await press(page, "Add an encounter");
    await field(page, "Name of the encounter").fill("gate");
    await press(page, "Add");
    await press(page, "Modes");
    await press(page, "Add a mode");
    await field(page, "Name of the mode").fill("hard");
    await press(page, "Add");
    await press(page, "Add a change");
    await choose(page, "Stat", "enemy.*.acc");
    await field(page, "Value").fill("2");
    await visit(page, "Difficulty curve");
    await choose(page, "Compare", "Every mode");
    await page.getByRole("row", { name: /gate 66\.7% .* 50\.0%$/ }).waitFor();

    // The answer is that of the encounter in the form, whose enemy never hits.
    await visit(page, "Overview");
    await press(page, "Encounters");
    await press(page, "Add an encounter");
    await field(page, "Name of the encounter").fill("yard");
    await press(page, "Add");
    await press(page, "Add a change");
    await choose(page, "Stat", "enemy.*.acc");
    await field(page, "Value").fill("0");
    await reads(page, "100.0%");
    await press(page, "gate");
    await reads(page, "66.7%");
  });
});

dashboard("keeping the work", (test) => {
  test("a draft and its question outlast a reload, an example and Back", async ({ page, open }) => {
    await open(at("tune", coinFlips, { ask: '{"target": 0.5, "vary": "player.acc"}' }));
    await field(page, "Title").fill("Coins");
    await field(page, "Target (%)").fill("75");
    await reads(page, "0.6");
    await page.reload();
    await reads(page, "0.6");
    await visit(page, "Examples");
    await page.getByRole("heading", { name: "Enemy HP for a 70% win rate" }).click();
    await reads(page, "139");
    await page.goBack();
    await page.goBack();
    await reads(page, "0.6");
    await page.goForward();
    await page.goForward();
    await reads(page, "139");
    await visit(page, "Open");
    await press(page, "Coins");
    await visit(page, "Tune");
    await reads(page, "0.6");
  });

  test("work is saved in versions, never over a colleague's unawares, and compared with an earlier one", async ({ page, open, server }) => {
    const save = async () => {
      await press(page, "Save…");
      await button(page, "Save").dblclick();
    };
    await open(at("overview", coinFlips));
    await field(page, "Title").fill("Coin Flips");
    await save();
    await page.getByText("Saved as coin-flips v1").waitFor();
    await field(page, "player.acc").fill("0.6");
    await page.getByText("Changed since coin-flips v1").waitFor();
    await server.call("PUT", "/v1/scenarios/coin-flips", { scenario: clockwork, note: "theirs" });
    await save();
    await page.getByText("“coin-flips” is at version 2 (“theirs”)").waitFor();
    await press(page, "Save mine as version 3");
    await page.getByText("Saved as coin-flips v3").waitFor();
    assert.equal((await server.call("GET", "/v1/scenarios/coin-flips")).scenario.player.acc, 0.6);

    await visit(page, "Patch impact");
    await choose(page, "Measure", "My changes since coin-flips v1");
    await page.getByRole("row", { name: /66\.7% 75\.0% \+8\.33 pt/ }).waitFor();
    await press(page, "Versions");
    await press(page.getByRole("row", { name: /coin-flips v1/ }), "Open");
    await reads(page, "66.7%");
    await visit(page, "Open");
    await press(page, "coin-flips v3");
    await reads(page, "75.0%");
  });

  test("a slow question becomes one job, which a reload finds again and a new question cancels", async ({ page, open, server }) => {
    const states = async () => (await server.call("GET", "/v1/jobs")).jobs.map(({ state }) => state);
    await open(at("overview", coinFlips, { method: "sampled", trials: "9000000000" }));
    await page.getByRole("progressbar", { name: "Progress" }).waitFor();
    await page.reload();
    await page.getByRole("progressbar", { name: "Progress" }).waitFor();
    assert.deepEqual(await states(), ["running"]);
    await Promise.all([page.waitForResponse("**/cancel"), choose(page, "Method", "Exact only")]);
    await reads(page, "66.7%");
    assert.deepEqual(await states(), ["cancelled"]);
  });
});
