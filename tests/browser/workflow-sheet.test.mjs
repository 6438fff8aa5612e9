// From a designer's sheet to a published value, and back into the sheet.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { answerTo, copied, dashboard, withClipboard } from "./harness.mjs";

const button = (place, name) => place.getByRole("button", { name, exact: true });
const next = (page) => page.getByRole("button", { name: /^Next:/ }).click();

function choose(page, name, text) {
  return page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFile(await file.path(), "utf8");
}

async function tuneAll(page) {
  await next(page);
  await next(page);
  await button(page, "Tune every enemy").click();
}

dashboard("sheet", (test) => {
  // The goblin is the README's: 68.6% at 140 HP, and nearest to 70% at 139. The dummy does no damage.
  test("a sheet is tuned, published, downloaded and rolled back", async ({ page, open, server }) => {
    const sheet = '\ufeffArea 1;;;;\r\nName;Max HP;Attack;Accuracy;Crit\r\nGoblin;140;9;85%;5%\r\n"Dummy";50;0;100%;0%\r\n';
    await server.call("PUT", "/v1/values/staging", { values: { "Goblin.hp": 150 } });
    await open("#/sheet");
    await choose(page, "area.csv", sheet);
    await next(page);
    await page.getByRole("row", { name: /^Player 68\.6%/ }).waitFor();
    await next(page);
    await button(page, "Tune every enemy").click();
    await page.getByRole("row", { name: /Goblin 140 139 .* 69\.9% On target Exact/ }).waitFor();
    await page.getByRole("row", { name: /Dummy .*Unreachable No HP that was tried .* gives 100\.0%/ }).waitFor();

    await page.getByRole("link", { name: "Jobs" }).click();
    await page.getByRole("link", { name: "Sheet" }).click();
    await page.getByText("1 of 2 on target").waitFor();
    await next(page);
    await page.getByRole("row", { name: /Goblin\.hp 150 139/ }).waitFor();
    await button(page, "Publish version 2").click();
    assert.equal(await download(page, "Download the tuned sheet"), sheet.replace("140", "139"));
    assert.deepEqual((await server.call("GET", "/v1/values/staging")).values, { "Goblin.hp": 139 });

    await page.getByRole("link", { name: "History and rollback" }).click();
    await button(page, "Evidence").click();
    await page.getByRole("row", { name: /Goblin\.hp 139 .*69\.9%/ }).waitFor();
    await page.getByRole("button", { name: /^v1/ }).click();
    await button(page, "Roll back").click();
    await page.getByRole("row", { name: /Goblin\.hp 139 150/ }).waitFor();
    await button(page, "Publish version 3").click();
    await page.getByText("Rolled back to v1").waitFor();
    assert.deepEqual((await server.call("GET", "/v1/values/staging")).values, { "Goblin.hp": 150 });
  });

  // The titan's first blow kills, so the player wins only by landing the first one, which is 90% at best.
  test("an unreachable enemy is explained and held back, and a new target voids the tune", async ({ page, open }) => {
    await open("#/sheet?target=99");
    await page.getByLabel(/paste cells/).fill("name\thp\tatk\nTitan\t50\t999");
    await button(page, "Use these cells").click();
    await tuneAll(page);
    await page.getByText(/No HP that was tried reaches the target\. At best, \d+ gives 90\.0%/).waitFor();
    assert.ok(await button(page, "Next: Publish").isDisabled());
    await page.getByLabel("Titan").check();
    await next(page);
    assert.ok(await page.getByRole("button", { name: /^Publish version/ }).isDisabled());

    await page.getByRole("button", { name: /^3/ }).click();
    await page.getByLabel("The player should win").fill("90");
    await page.getByText(/has changed since the last tune/).waitFor();
    assert.ok(await button(page, "Next: Publish").isDisabled());
  });

  test("an ambiguous column is settled by a click, and the link brings it all back", async ({ page, open }) => {
    await open("#/sheet");
    await choose(page, "doubt.csv", "name,Zest,Oomph,acc,Crit Rate\nGoblin,140,9,0.85,5\nHero,100,12,0.9,10\n");
    await button(page, "Column B is HP").click();
    await button(page, "Critical rate: 5 means 5%").click();
    await page.getByText(/bare numbers/).waitFor({ state: "detached" });
    await page.getByLabel("Means: Oomph").selectOption("Attack");
    await next(page);
    await page.getByLabel("Stats from").selectOption("Hero");
    await page.waitForURL(/hero=Hero/);
    await page.reload();
    await page.getByRole("row", { name: /^Hero 68\.6%/ }).waitFor();
  });

  test("a sheet with defence is not played until the designer says what it does", async ({ page, open }) => {
    await open("#/sheet");
    await choose(page, "armour.csv", "name,hp,atk,def,acc,crit\nGoblin,140,9,4,0.85,0.05\n");
    await next(page);
    await page.getByText("This sheet has defence").waitFor();
    assert.ok(await button(page, "Next: Tune").isDisabled());
    await page.getByLabel("Damage").selectOption({ label: "Attack" });
    await page.getByRole("row", { name: /^Player 68\.6%/ }).waitFor();
  });

  test("pasted cells can be mended and copied as curl, and the keyboard tunes those that can be played", async ({ page, open }) => {
    const cells = "name\thp\tatk\tacc\tcrit\nIt's \\n %s\tlots\t9\t85%\t5%\nBat\t40\t1d3\t90%\t0%\nGhost\t90\t9\t\t0%";
    await open("#/sheet");
    await page.getByLabel(/paste cells/).fill(cells);
    await button(page, "Use these cells").click();
    await page.getByRole("alert").getByText(/lots/).waitFor();
    await button(page, "Edit the cells").click();
    assert.equal(await page.getByLabel(/paste cells/).inputValue(), cells);
    await page.getByLabel(/paste cells/).fill(cells.replace("lots", "140"));
    await button(page, "Use these cells").click();
    await page.getByText("Units read: 3").waitFor();
    const { roster } = await answerTo(await copied(page, "Copy as curl"));
    assert.deepEqual(roster[0], { name: "It's \\n %s", hp: 140, atk: 9, acc: 0.85, crit: 0.05 });

    await next(page);
    await page.getByText("not a number (1): Bat (Attack)").waitFor();
    await page.getByRole("table", { name: "Matchups" }).waitFor();
    assert.equal(await page.getByRole("columnheader", { name: "Ghost" }).count(), 0);
    await page.getByLabel("no accuracy (1): Ghost").check();
    await page.getByRole("columnheader", { name: "Ghost" }).waitFor();
    await button(page, "Next: Tune").press("Enter");
    for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await page.getByRole("row", { name: /%s 140 139 / }).waitFor();
    assert.equal(await page.locator(":focus").textContent(), "Tune every enemy");
  }, withClipboard);

  test("a hostile name stays text all the way, and a JSON roster gets a list of values", async ({ page, open, server }) => {
    const name = "=<img src=x onerror=alert(1)>.v2";
    await open("#/sheet?set=hostile");
    await choose(page, "roster.json", JSON.stringify([{ name, hp: 140, atk: 9, acc: 0.85, crit: 0.05 }]));
    await page.getByRole("cell", { name }).first().waitFor();
    await tuneAll(page);
    await page.getByLabel(name).waitFor();
    await next(page);
    await page.getByRole("cell", { name: `${name}.hp` }).waitFor();
    assert.equal(await page.locator("img").count(), 0);
    await button(page, "Publish version 1").click();
    assert.ok((await download(page, "Download the tuned values (CSV)")).includes(`'${name},139,`));
    assert.deepEqual((await server.call("GET", "/v1/values/hostile")).values, { [`${name}.hp`]: 139 });
  });

  test("the sample fits a narrow window in Japanese", async ({ page, open }) => {
    const fits = async () => assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await open("#/sheet");
    await button(page, "サンプルで試す").click();
    await page.getByRole("heading", { name: "7 体を読み込みました" }).waitFor();
    await fits();
    await button(page, "次へ：対戦表").click();
    await page.getByText("厳密解").waitFor();
    await fits();
    await button(page, "次へ：調整").click();
    await button(page, "すべての敵を調整").click();
    await page.getByText("7 体中 7 体が目標達成").waitFor();
    await fits();
  }, { locale: "ja-JP", colorScheme: "dark", viewport: { width: 380, height: 700 } });
});
