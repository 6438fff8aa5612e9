// From a designer's sheet to a published value, and back into the sheet.
import assert from "node:assert/strict";
import { join } from "node:path";
import { answerTo, button, choose, copied, dashboard, download, field, press, root, visit, withClipboard } from "./harness.mjs";

const player = { hp: 100, atk: 12, acc: 0.9, crit: 0.1 };
const next = (page) => press(page, "Next: Difficulty curve");

async function give(page, name, text) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Choose a file")]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

async function openSheet({ page, open }, name, text) {
  await open("#/open");
  await give(page, name, text);
  await next(page);
}

/** Balances every encounter by the ticked stats, and goes on to the review. */
async function balance(page, low, high = low) {
  await visit(page, "Balance");
  await field(page, "Win rate from (%)").fill(low);
  await field(page, "Win rate up to (%)").fill(high);
  await press(page, "Set target");
  await press(page, "Balance");
  await press(page, "Use these numbers and review");
}

async function byAttackAlone(page) {
  await visit(page, "Balance");
  await page.getByLabel("HP", { exact: true }).uncheck();
  await page.getByLabel("Attack", { exact: true }).check();
}

async function publish(page, set, version) {
  await field(page, "Publish to the value set").fill(set);
  await press(page, `Publish version ${version}`);
  await page.getByText(`Published “${set}” version ${version}.`).waitFor();
}

/** The win rate of a game that takes the goblin's numbers from this set. */
async function shippedRate(server, set) {
  const { values } = await server.call("GET", `/v1/values/${set}`);
  const enemy = { hp: values["Goblin.hp"] ?? 140, atk: values["Goblin.atk"] ?? 9, acc: 0.85, crit: 0.05 };
  return (await server.call("POST", "/v1/evaluate", { scenario: { player, enemy } })).metrics.win_rate;
}

// The goblin is the README's: 68.6% at 140 HP, 69.9% at 139, and 48% with an attack of 10.
const goblin = "name,hp,atk,acc,crit\nGoblin,140,9,0.85,0.05\n";

dashboard("sheet", (test) => {
  test("a sheet is balanced, published, downloaded and rolled back, and an enemy out of reach keeps its numbers", async (tools) => {
    const { page, server } = tools;
    const sheet = '\ufeffArea 1;;;;\r\nName;Max HP;Attack;Accuracy;Crit\r\nGoblin;140;9;85%;5%\r\n"Dummy";50;0;100%;0%\r\n';
    await server.call("PUT", "/v1/values/staging", { values: { "Goblin.hp": 150 } });
    await openSheet(tools, "area.csv", sheet);
    await page.getByRole("row", { name: /Goblin 68\.6%/ }).waitFor();
    await balance(page, "69.5%", "70.5");
    await page.getByRole("row", { name: /Goblin 69\.9% .* On target/ }).waitFor();
    await page.getByRole("row", { name: /Goblin\.hp 150 139/ }).waitFor();
    assert.equal(await download(page, "Download the tuned sheet"), sheet.replace("140", "139"));
    assert.ok(await button(page, "Publish version 2").isDisabled());
    await page.getByLabel("Publish although these miss their targets: Dummy").check();
    await publish(page, "staging", 2);
    assert.deepEqual((await server.call("GET", "/v1/values/staging")).values, { "Goblin.hp": 139 });

    await page.getByRole("link", { name: "History and rollback" }).click();
    await press(page, "Evidence");
    await page.getByRole("row", { name: /Goblin\.hp 139/ }).waitFor();
    await page.getByRole("button", { name: /^v1/ }).click();
    await press(page, "Roll back");
    await page.getByRole("row", { name: /Goblin\.hp 139 150/ }).waitFor();
    await press(page, "Publish version 3");
    await page.getByText("Rolled back to v1").waitFor();
    assert.deepEqual((await server.call("GET", "/v1/values/staging")).values, { "Goblin.hp": 150 });
  });

  test("a second balance starts from the first, and a sheet opened afresh is measured with what the set holds", async (tools) => {
    const { page, server } = tools;
    await openSheet(tools, "goblin.csv", goblin);
    await balance(page, "5", "10");
    await publish(page, "twice", 1);
    await byAttackAlone(page);
    await balance(page, "40", "90");
    await publish(page, "twice", 2);
    const rate = await shippedRate(server, "twice");
    assert.ok(rate >= 0.4 && rate <= 0.9, String(rate));

    await server.call("PUT", "/v1/values/twice", { values: { "Goblin.hp": 400 } });
    await openSheet(tools, "goblin.csv", goblin);
    await byAttackAlone(page);
    await balance(page, "40", "55");
    await field(page, "Publish to the value set").fill("twice");
    await page.getByRole("table", { name: "The game with the set’s other numbers" }).getByRole("row", { name: /Goblin <0\.1% .* Too hard/ }).waitFor();
    assert.ok(await button(page, "Publish version 4").isDisabled());
    await page.getByLabel("Replace them with the reviewed numbers").check();
    await publish(page, "twice", 4);
    assert.equal((await shippedRate(server, "twice")).toFixed(2), "0.48");
  });

  test("an unticked enemy is measured and downloaded as it was, whatever the set holds for its name", async (tools) => {
    const { page, server } = tools;
    const sheet = `${goblin}Wolf,140,9,0.85,0.05\n`;
    await server.call("PUT", "/v1/values/shared", { values: { "Wolf.hp": 999 } });
    await openSheet(tools, "pair.csv", sheet);
    await balance(page, "69.5", "70.5");
    await field(page, "Publish to the value set").fill("shared");
    await page.getByLabel("Wolf › hp").uncheck();
    await page.getByRole("table", { name: "The game as it will ship" }).getByRole("row", { name: /Wolf 68\.6% .* Too hard/ }).waitFor();
    assert.equal(await download(page, "Download the tuned sheet"), sheet.replace("140", "139"));
    await page.reload();
    await page.getByLabel("Wolf › hp").check();
    assert.equal(await download(page, "Download the tuned sheet"), sheet.replaceAll("140", "139"));
  });

  test("HP and its maximum are ticked together, and a later tune does not ship without them unawares", async (tools) => {
    const { page, server } = tools;
    const sheet = "name,HP,Max HP,atk,acc,crit\nGoblin,100,100,9,0.85,0.05\nWolf,140,140,9,0.85,0.05\n";
    await openSheet(tools, "most.csv", sheet);
    await balance(page, "69.5", "70.5");
    await page.getByLabel("Goblin › max_hp").uncheck();
    await page.getByText("1 of 3 ticked").waitFor();
    assert.equal(await download(page, "Download the tuned sheet"), sheet.replace("140", "139"));
    await page.getByLabel("Goblin › hp").check();
    assert.equal(await download(page, "Download the tuned sheet"), sheet.replace("140", "139").replaceAll("100", "139"));
    await visit(page, "Overview");
    await page.getByRole("img", { name: "Win rate / units.Goblin.hp" }).getByText("139 → 69.9%").waitFor();

    await visit(page, "Tune");
    await choose(page, "Change", "Goblin › atk");
    await field(page, "Target (%)").fill("48");
    await page.getByText(/atk = 10 gives/).waitFor();
    await press(page, "Publish…");
    await field(page, "Publish to the value set").fill("beside");
    await page.getByText("This creates “beside”.").waitFor();
    await page.getByLabel("Publish although these miss their targets: Goblin").check();
    await publish(page, "beside", 1);
    assert.deepEqual((await server.call("GET", "/v1/values/beside")).values, { "Goblin.hp": 139, "Goblin.max_hp": 139, "Goblin.atk": 10, "Wolf.hp": 139 });
    await visit(page, "Jobs");
    await button(page, "Publish…").first().click();
    await field(page, "Publish to the value set").fill("alone");
    await page.getByLabel(/earlier changes that the set will not hold.*: Goblin\.hp 139/).waitFor();
    assert.ok(await button(page, "Publish version 1").isDisabled());
  });

  test("no figure is shown for a sheet that has since been changed, and edits outlast a new reading", async (tools) => {
    const { page } = tools;
    await openSheet(tools, "goblin.csv", goblin);
    await press(page, "Set target");
    await visit(page, "Sheet");
    await field(page, "HP").fill("1");
    await visit(page, "Difficulty curve");
    await press(page, "Discard those changes");
    await page.getByRole("row", { name: /Goblin 68\.6%/ }).waitFor();

    // The player now kills with any hit, and so loses only by missing ten times or so in a row.
    await visit(page, "Overview");
    await press(page, "Units");
    await field(page, "atk").fill("999");
    await choose(page, "Aims at", "A random foe");
    await visit(page, "Sheet");
    await press(page, "Use another sheet");
    await give(page, "goblin.csv", `${goblin}Wolf,150,9,0.85,0.05\n`);
    await page.getByText("Units read: 2").waitFor();
    await visit(page, "Review and ship");
    await page.getByRole("link", { name: "Back to Sheet" }).click();
    await next(page);
    await page.getByRole("row", { name: /Goblin >99\.9% 80% – 95%/ }).waitFor();
    await page.getByRole("row", { name: /Wolf >99\.9% No target/ }).waitFor();
    await visit(page, "Review and ship");
    await page.getByText(/make the same edits in the game: Player$/).waitFor();
  });

  test("a choice of column follows its header into a new copy of the file, and a link brings it all back", async ({ page, open }) => {
    await open("#/sheet");
    await give(page, "doubt.csv", "name,Zest,Oomph,acc,Crit Rate\nGoblin,140,9,0.85,5\nHero,100,12,0.9,10\n");
    await press(page, "Column B is HP");
    await press(page, "Critical rate: 5 means 5%");
    await page.getByText(/bare numbers/).waitFor({ state: "detached" });
    await page.getByLabel("Means: Oomph").selectOption("Attack");
    await choose(page, "Stats from", "Hero");
    await press(page, "Use another sheet");
    await give(page, "doubt.csv", "name,Oomph,Gold,Zest,acc,Crit Rate\nGoblin,9,7,140,0.85,5\nHero,12,7,100,0.9,10\n");
    await page.getByText("play no part in the fight: Gold").waitFor();
    const link = await copied(page, "Copy link");
    await page.goto("about:blank");
    await page.goto(link);
    await next(page);
    await page.getByRole("row", { name: /Goblin 68\.6%/ }).waitFor();
  }, withClipboard);

  test("a sheet with defence waits for a rule, and the hero's defence outlasts a change of rule", async ({ page, open }) => {
    await open("#/sheet");
    await give(page, "armour.csv", "name,hp,atk,def,acc,crit\nGoblin,140,9,4,0.85,0.05\n");
    await page.getByText("This sheet has defence").waitFor();
    assert.ok(await button(page, "Next: Difficulty curve").isDisabled());
    await choose(page, "Damage rule", "Attack − Defence");
    await field(page, "Defence").fill("3");
    await choose(page, "Damage rule", "Attack");
    await field(page, "HP").fill("100");
    await choose(page, "Damage rule", "Attack − Defence");
    assert.equal(await field(page, "Defence").inputValue(), "3");
    await choose(page, "Damage rule", "Attack");
    await next(page);
    await page.getByRole("row", { name: /Goblin 68\.6%/ }).waitFor();
  });

  test("pasted cells can be mended and copied as curl, and those that cannot be played are named", async ({ page, open }) => {
    const cells = "name\thp\tatk\tacc\tcrit\nIt's \\n %s\tlots\t9\t85%\t5%\nBat\t40\t1d3\t90%\t0%\nGhost\t90\t9\t\t0%";
    await open("#/sheet");
    await page.getByLabel(/paste cells/).fill(cells);
    await press(page, "Use these cells");
    await page.getByRole("alert").getByText(/lots/).waitFor();
    await press(page, "Edit the cells");
    assert.equal(await page.getByLabel(/paste cells/).inputValue(), cells);
    await page.getByLabel(/paste cells/).fill(cells.replace("lots", "140"));
    await press(page, "Use these cells");
    await page.getByText("Units read: 3").waitFor();
    const { roster } = await answerTo(await copied(page, "Copy as curl"));
    assert.deepEqual(roster[0], { name: "It's \\n %s", hp: 140, atk: 9, acc: 0.85, crit: 0.05 });
    await page.getByText("not a number (1): Bat (Attack)").waitFor();
    await page.getByLabel("no accuracy (1): Ghost").check();
    await next(page);
    await page.getByRole("row", { name: /%s 68\.6%/ }).waitFor();
    await page.getByRole("link", { name: "Ghost" }).waitFor();
  }, withClipboard);

  test("a hostile name stays text all the way, and a JSON roster gets a list of changes", async (tools) => {
    const { page, server } = tools;
    const name = "=<img src=x onerror=alert(1)>.v2";
    await openSheet(tools, "roster.json", JSON.stringify([{ name, hp: 140, atk: 9, acc: 0.85, crit: 0.05 }]));
    await balance(page, "69.5", "70.5");
    await page.getByRole("cell", { name: `${name}.hp` }).waitFor();
    assert.equal(await page.locator("img").count(), 0);
    assert.ok((await download(page, "Download the changes (CSV)")).includes(`"'${name}.hp","'${name} › hp",140,139`));
    await publish(page, "hostile", 1);
    assert.deepEqual((await server.call("GET", "/v1/values/hostile")).values, { [`${name}.hp`]: 139 });
  });

  test("every row of a sheet of 1,200 is balanced and written back", async (tools) => {
    // The player falls to the first blow, and so wins 90% of fights if the enemy falls to one too, and otherwise none.
    const sheet = `name,hp,atk\n${Array.from({ length: 1200 }, (_, row) => `e${row},25,999\n`).join("")}`;
    await openSheet(tools, "many.csv", sheet);
    await balance(tools.page, "85", "95");
    await tools.page.getByText("1200 of 1200 on target").waitFor();
    const rows = (await download(tools.page, "Download the tuned sheet")).trim().split("\n").slice(1);
    assert.deepEqual([rows.length, rows.filter((row) => Number(row.split(",")[1]) <= 10).length], [1200, 1200]);
  });

  test("a sheet of encounters brings its troops, levels and targets", async ({ page, open }) => {
    await open("#/sheet");
    await page.locator("input[type=file]").setInputFiles(join(root, "examples/sheets/roster.csv"));
    await button(page, "Add a sheet of encounters").waitFor();
    await page.locator("input[type=file]").setInputFiles(join(root, "examples/sheets/encounters.csv"));
    await button(page, "Stop using encounters.csv").waitFor();
    await choose(page, "Damage rule", "Attack − Defence");
    await next(page);
    await page.getByRole("row", { name: /Ogre's keep 4 .*% 40% – 60%/ }).waitFor();
  });

  test("the sample fits a narrow window in Japanese", async ({ page, open }) => {
    const fits = async () => assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await open("#/sheet");
    await press(page, "サンプルで試す");
    await page.getByRole("heading", { name: "7 体を読み込みました" }).waitFor();
    await fits();
    await press(page, "次へ：難易度曲線");
    await press(page, "目標を設定");
    await page.getByText(/^7 件中 \d 件が目標達成$/).waitFor();
    await fits();
    await visit(page, "バランス調整");
    await press(page, "調整する");
    await press(page, "この値を使って確認へ");
    await page.getByText("7 件中 7 件が目標達成").waitFor();
    await fits();
  }, { locale: "ja-JP", colorScheme: "dark", viewport: { width: 380, height: 700 } });
});
