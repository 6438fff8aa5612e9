// The analysis views. Most figures here come from a duel of coin flips, where the chance to win has a closed form.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { clockwork, coinFlips } from "./duels.mjs";
import { answerTo, at, choose, copied, dashboard, field, press, reads, visit, withClipboard } from "./harness.mjs";

async function openExample({ page, open }, title) {
  await open("#/examples");
  await page.getByRole("heading", { name: title, exact: true }).click();
}

dashboard("the analysis views", (test) => {
  test("the plain duel is answered exactly, and says so once it samples", async ({ page, open }) => {
    await open();
    await press(page, "Start with a duel");
    await reads(page, "68.6%");
    await page.getByRole("img", { name: "Win rate / enemy.hp" }).getByText("140 → 68.6%").waitFor();
    assert.deepEqual(await page.locator(".answer .badge").allTextContents(), ["Exact", "Exact"]);
    await page.getByLabel("Method").selectOption("sampled");
    await page.locator(".chart .band").waitFor();
    assert.deepEqual(await page.locator(".answer .badge").allTextContents(), ["Sampled · 10,000 trials", "Sampled · 10,000 trials"]);
  });

  test("the answer follows a slider before it is let go, and follows its keys", async ({ page, open }) => {
    await open(at("overview", coinFlips));
    await reads(page, "66.7%");
    const slider = page.getByRole("slider", { name: "player.acc" });
    await slider.hover();
    await page.mouse.down();
    const { x, y, width } = await slider.boundingBox();
    await page.mouse.move(x + width + 5, y, { steps: 5 });
    await reads(page, "100.0%");
    await page.mouse.up();
    await page.keyboard.press("ArrowLeft");
    await reads(page, "99.5%");
  });

  test("text that is no number stays in its field, and its first digits are not taken for it", async ({ page, open }) => {
    await open(at("overview", clockwork));
    await field(page, "enemy.hp").fill("60");
    await reads(page, "0.0%");
    await page.keyboard.press("Tab");
    await field(page, "enemy.hp").selectText();
    await page.keyboard.type("1");
    await reads(page, "100.0%");
    await page.keyboard.type(",4");
    await page.keyboard.press("Tab");
    await page.getByText("Still using 60.").waitFor();
    await reads(page, "0.0%");
    assert.equal(await field(page, "enemy.hp").inputValue(), "1,4");
    await page.getByRole("slider", { name: "enemy.hp" }).press("ArrowLeft");
    assert.equal(await field(page, "enemy.hp").inputValue(), "59");
  });

  test("a late answer does not replace a newer one", async ({ page, open }) => {
    await open(at("overview", coinFlips));
    await reads(page, "66.7%");
    const held = new Promise((hold) => void page.route("**/v1/evaluate", hold, { times: 1 }));
    await field(page, "player.acc").fill("0.25");
    const late = await held;
    const response = await late.fetch();
    await field(page, "player.acc").fill("0.6");
    await reads(page, "75.0%");
    await late.fulfill({ response });
    await pause(150);
    assert.equal(await page.locator("output").textContent(), "75.0%");
  });

  test("the editor marks an error at its place, and keeps the text through it", async ({ page, open }) => {
    await open("#/overview");
    await press(page, "JSON");
    const editor = field(page, "Scenario");
    const refused = '{"player": {"hp": 10, "atk": 2},\n "enemy": {"hp": -3, "atk": 2}}';
    await editor.fill(refused);
    await press(page, "Line 2, column 12");
    assert.equal(await page.locator("mark").textContent(), '"hp": -3');
    assert.equal(await editor.evaluate((area) => area.selectionStart), refused.indexOf('"hp": -3'));
    const broken = refused.replace("-3,", "3");
    await editor.fill(broken);
    await visit(page, "Tune");
    await page.getByRole("heading", { name: "Tune" }).waitFor();
    await page.reload();
    await page.getByRole("button", { name: "Line 2, column 20" }).waitFor();
    assert.equal(await editor.inputValue(), broken);
  });

  test("a tune gives its value, or says in words why there is none", async ({ page, open }) => {
    await open(at("tune", coinFlips, { ask: '{"target": 0.5, "vary": "player.acc"}' }));
    await field(page, "Target (%)").fill("75");
    await reads(page, "0.6");
    await press(page, "Use in the scenario");
    await visit(page, "Overview");
    await reads(page, "75.0%");
    await open(at("tune", clockwork));
    await page.getByText(/away from this value, jumps across it.*= 30 gives win rate 100.0%/).waitFor();
    await field(page, "Target (%)").fill("30");
    await page.getByText(/one step jumps across it.*= 51 gives win rate 0.0%.*= 50 gives win rate 100.0%/).waitFor();
    await field(page, "From").fill("10");
    await field(page, "To").fill("40");
    await page.getByText("No value that was tried comes near the target.").waitFor();
  });

  test("a tuned value goes on to be published by way of a job", async ({ page, open, server }) => {
    await open(at("tune", coinFlips, { ask: '{"target": 0.75, "vary": "player.acc"}' }));
    await press(page, "Publish…");
    await page.getByRole("row", { name: /player\.acc.*0\.6/ }).first().waitFor();
    const job = /publish%3A(\w+)/.exec(page.url())[1];
    assert.deepEqual((await server.call("GET", `/v1/jobs/${job}/result`)).values, { "player.acc": 0.6 });

    await visit(page, "Tune");
    await press(page, "Use in the scenario");
    await choose(page, "Change", "enemy.acc");
    await page.getByRole("heading", { name: "enemy.acc" }).waitFor();
    await press(page, "Publish…");
    await page.getByLabel(/earlier changes that the set will not hold.*: player\.acc 0\.6$/).waitFor();
  });

  test("the tornado, heat map, histograms and convergence plot show the known figures", async ({ page, open }) => {
    await open(at("sensitivity", coinFlips));
    await page.getByRole("row", { name: /^player.acc 0.45 → −4.60 pt 0.55 → \+4.30 pt/ }).waitFor();
    await open(at("heat-map", coinFlips, { ask: JSON.stringify({ vary: [{ path: "player.acc", values: [0.25, 0.6] }, { path: "enemy.acc", values: [0.5, 1] }] }) }));
    const cells = page.getByRole("img", { name: "player.acc × enemy.acc" }).locator("[aria-label=text] text");
    await cells.first().waitFor();
    assert.deepEqual(await cells.allTextContents(), ["40.0%", "25.0%", "75.0%", "60.0%"]);
    await visit(page, "Distributions");
    await page.getByRole("img", { name: "Turns" }).locator("title", { hasText: /^1: 75.0%$/ }).waitFor({ state: "attached" });
    await visit(page, "Convergence");
    await page.getByText("Exact value 66.7%").waitFor();
  });

  test("a replay's HP bars follow its steps, and names stay text", async ({ page, open }) => {
    const name = "<img src=x>";
    await open(at("replay", { ...clockwork, enemy: { ...clockwork.enemy, name } }));
    const bars = () => page.getByRole("progressbar").evaluateAll((all) => all.map((bar) => bar.value));
    await page.getByRole("progressbar", { name }).waitFor();
    assert.deepEqual(await bars(), [50, 30]);
    await page.getByText(`${name} loses 10 HP and has 20.`).click();
    assert.deepEqual(await bars(), [50, 20]);
    await press(page, "Back");
    assert.deepEqual(await bars(), [50, 30]);
    await press(page, "To the end");
    assert.deepEqual(await bars(), [30, 0]);
  });

  test("a replay plays by itself, brings in a reserve, and gives no HP back with max_hp", async ({ page, open }) => {
    const curse = { effect: "b.max_hp = 20; b.max_hp = 50; summon('imp')" };
    const enemy = [{ name: "witch", hp: 30, policy: ["curse"] }, { name: "imp", hp: 7, atk: 1, reserve: true }];
    await open(at("replay", { player: clockwork.player, enemy, actions: { curse } }));
    const bars = () => page.locator(".hp .numeric").allTextContents();
    await press(page, "Play");
    await page.getByText(/^3 \/ \d+$/).waitFor();
    await page.keyboard.press("Enter");
    await page.getByText("max_hp is now 50.").first().click();
    assert.deepEqual(await bars(), ["20 / 50", "20 / 30"]);
    await page.getByText("imp is summoned").click();
    assert.deepEqual(await bars(), ["20 / 50", "20 / 30", "7 / 7"]);
  });

  test("an adventure loads in a click, with its table of jobs and events", async (tools) => {
    await openExample(tools, "The heist");
    // The warrior, envoy and sleuth need 5, 10 and 9 on two dice.
    await tools.page.getByRole("row", { name: "gate combat 83.3% 16.7% 27.8%" }).waitFor();
    // With the key, they need 6, 5 and 3.
    await tools.page.getByRole("row", { name: /^investigation 72.2% once it opens 83.3% once it opens 97.2% once it opens/ }).waitFor();
    await tools.page.getByRole("heading", { name: "Win rate as warrior" }).waitFor();
    await choose(tools.page, "Job", "envoy");
    await tools.page.getByRole("heading", { name: "Win rate as envoy" }).waitFor();
  });

  test("a contest shows first-place rates, and its ladder marks the tiers that are out of order", async (tools) => {
    const { page } = tools;
    await openExample(tools, "Boutique");
    const chart = await page.getByRole("region", { name: "First place, by seat" }).getByRole("img").first().getAttribute("aria-label");
    const shares = chart.match(/[\d.]+(?=%)/g).map(Number);
    assert.equal(shares.length, 4);
    assert.ok(Math.abs(shares.reduce((sum, share) => sum + share) - 100) <= 0.2, chart);
    await openExample(tools, "Boutique: tiers of opponents");
    await page.getByRole("img", { name: /first [\d.]+%, usual [\d.]+% +▲ Inversion/ }).waitFor();
  });

  test("an example with a roster shows who beats whom, and leaves no earlier figure in the other views", async (tools) => {
    await tools.open(at("overview", coinFlips));
    await reads(tools.page, "66.7%");
    await openExample(tools, "A round robin of four classes");
    await tools.page.getByText("swordsman → raider → lancer → swordsman").waitFor();
    await visit(tools.page, "Overview");
    await tools.page.getByRole("img", { name: "Win rate / enemy.hp" }).waitFor();
    const { provenance, metrics } = await answerTo(await copied(tools.page, "Copy as curl"));
    assert.equal(provenance.request.scenario.player.name, "swordsman");
    await reads(tools.page, `${(metrics.win_rate * 100).toFixed(1)}%`);
  }, withClipboard);

  test("tiers pass only when something was checked, and a tier and its band are added by a form", async ({ page, open }) => {
    await open(at("tiers", coinFlips, { ask: '{"cases": [{"name": "even"}]}' }));
    await page.getByText("Nothing to check").waitFor();
    assert.equal(await page.getByText("Passed").count(), 0);
    await press(page, "Add a tier");
    const tier = page.getByRole("group", { name: "Tier 2" });
    await press(tier, "Add a change");
    await choose(tier, "Stat", "player.acc");
    await field(tier, "Value").fill("25%");
    await field(tier, "Win rate at least (%)").fill("50");
    await page.getByText("Out of band: 40.0%").waitFor();
    await field(tier, "At most (%)").fill("45%");
    await tier.getByRole("alert").getByText(/lower end first/).waitFor();
    await field(tier, "Win rate at least (%)").fill("35");
    await page.getByText("Passed", { exact: true }).waitFor();
  });

  test("an axis is added with its range, and follows its stat until it has one", async ({ page, open }) => {
    await open(at("heat-map", coinFlips, { ask: '{"vary": {"path": "enemy.acc", "values": [0.5, 1]}}' }));
    await press(page, "Add an axis");
    const axis = page.getByRole("group", { name: "Axis 2" });
    await field(page, "enemy.hp").fill("1,000");
    await page.waitForFunction((from) => Number(from.value) > 500, await field(axis, "From").elementHandle());
    await field(page, "enemy.hp").fill("1");
    await choose(axis, "Down", "player.acc");
    for (const [end, text] of [["From", "25%"], ["To", "0.6"], ["Step", "35%"]]) await field(axis, end).fill(text);
    const cells = page.getByRole("img", { name: "enemy.acc × player.acc" }).locator("[aria-label=text]").first();
    await cells.filter({ hasText: /^40.0%75.0%25.0%60.0%$/ }).waitFor();
  });

  test("the copied link and the copied command both give what is on the screen", async ({ page, open }) => {
    await open(at("overview", { ...coinFlips, name: "It's $HOME" }));
    await field(page, "player.acc").fill("0.25");
    const link = await copied(page, "Copy link");
    const { metrics, provenance } = await answerTo(await copied(page, "Copy as curl"));
    assert.deepEqual([metrics.win_rate, provenance.request.scenario.name], [0.4, "It's $HOME"]);
    await page.goto("about:blank");
    await page.goto(link);
    await reads(page, "40.0%");
    // Release 1.0.0 made links that name no view.
    await open(at("", coinFlips, { over: "player.acc" }));
    await page.getByRole("img", { name: "Win rate / player.acc" }).getByText("0.5 → 66.7%").waitFor();
  }, withClipboard);

  test("language and theme follow the browser until chosen, and a narrow window needs no sideways scroll", async ({ page, open }) => {
    const settings = () => page.locator("html").evaluate((root) => [root.lang, root.dataset.theme, root.scrollWidth]);
    await open("#/overview");
    await page.getByRole("img", { name: "勝率 / enemy.hp" }).waitFor();
    assert.deepEqual(await settings(), ["ja", "dark", 360]);
    await press(page, "English");
    await press(page, "Light");
    await page.reload();
    await page.getByRole("img", { name: "Win rate / enemy.hp" }).waitFor();
    assert.deepEqual(await settings(), ["en", "light", 360]);
  }, { locale: "ja-JP", colorScheme: "dark", viewport: { width: 360, height: 740 } });
});
