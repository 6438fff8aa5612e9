// A whole game: from an RPG Maker folder or a simulator, through its curve, to a balanced file.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { unzipSync } from "fflate";
import { at, button, choose, dashboard, download, drop, field, press, reads, root, visit } from "./harness.mjs";

const scratch = mkdtempSync(join(tmpdir(), "tenbin-projects-"));
after(() => rmSync(scratch, { recursive: true }));

/** A copy of the example project, with these files added or replaced. */
function project(name, files) {
  const folder = join(scratch, name);
  cpSync(join(root, "examples/rpg-maker"), folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(join(folder, path, ".."), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

// One hit kills and the hero strikes first, so with accuracies p and q the hero wins p / (p + q - pq).
const coinGame = {
  units: { hero: { hp: 1, atk: 9, acc: 0.5 }, rat: { hp: 1, atk: 9, acc: 0 }, wolf: { hp: 1, atk: 9, acc: 1 }, bat: { hp: 1, atk: 9, acc: 0.25 } },
  player: "hero",
  encounters: [{ id: "barn", enemy: "rat" }, { id: "den", tags: ["late"], enemy: "wolf" }, { id: "cave", tags: ["late"], enemy: "bat" }],
  modes: { sure: { "player.acc": 0.75 } },
};

const keys = { design: "designer-0123456789abcdef", publish: "publisher-0123456789abcdef" };

dashboard("an RPG Maker project", (test) => {
  test("a dropped folder is balanced and downloaded with a design key, and only its data is sent", async ({ page, open, server }) => {
    const folder = project("Quest", { "img/pictures/title.png": "picture", "save/file1.json": "{}", "package.json": "{}", "js/libs/pixi.js": "" });
    await open();
    await page.getByLabel("Key", { exact: true }).fill(keys.design);
    await page.keyboard.press("Enter");
    await page.evaluate(() => {
      const send = fetch;
      window.fetch = (path, options) => ((window.sent ??= options.body instanceof File ? options.body : undefined), send(path, options));
    });
    await drop(page, folder);

    // The docs' figure for the second troop, in the column for a party that only attacks.
    await page.getByRole("row", { name: /88\.4%$/ }).waitFor();
    const sent = Object.keys(unzipSync(Uint8Array.from(await page.evaluate(async () => [...new Uint8Array(await window.sent.arrayBuffer())]))));
    assert.deepEqual(sent.filter((path) => !/^Quest\/data\/\w+\.json$/.test(path)), ["Quest/js/plugins.js"]);
    await choose(page, "Mode", "Attack only");
    await press(page, "Set target");
    await page.getByRole("row", { name: /Too hard ▼ Spike/ }).waitFor();
    await page.getByRole("link", { name: "Next: Balance" }).click();
    await press(page, "Balance");
    await press(page, "Use these numbers and review");
    await page.getByText("3 of 3 on target").waitFor();
    const tuned = await download(page, "Download Enemies.json");

    const withoutHp = (text) => text.replace(/("params": ?\[)\d+/g, "$1");
    assert.equal(withoutHp(tuned), withoutHp(readFileSync(join(folder, "data/Enemies.json"), "utf8")));
    assert.deepEqual((await server.call("GET", "/v1/values")).values, []);
    await visit(page, "RPG Maker");
    await page.getByRole("button", { name: "Next: Difficulty curve", disabled: false }).waitFor();
    await Promise.all([page.waitForResponse("**/v1/import"), drop(page, project("Tuned", { "data/Enemies.json": tuned }))]);
    await press(page, "Next: Difficulty curve");
    await page.getByText("3 of 3 on target").waitFor();
    await visit(page, "Review and ship");
    await page.getByText("No number has changed").waitFor();
  });

  test("a chosen folder's plugin stops every figure until it is waived, and its party can be changed", async ({ page, open }) => {
    const plugins = 'var $plugins = [{"name": "Crits", "status": true, "parameters": {}}];';
    const crits = "Game_Action.prototype.applyCritical = function (damage) { return damage * 9; };";
    await open();
    await page.getByLabel("Key", { exact: true }).fill(keys.design);
    await page.keyboard.press("Enter");
    await page.locator("input[webkitdirectory]").setInputFiles(project("Plugged", { "js/plugins.js": plugins, "js/plugins/Crits.js": crits }));
    await choose(page, "Mode", "Attack only");
    await page.getByText("Cannot be played: 3").waitFor();
    await page.getByRole("row", { name: /applyCritical.*Every fight/ }).getByRole("checkbox").check();
    await page.getByRole("row", { name: /88\.4%/ }).waitFor();

    await visit(page, "RPG Maker");
    await page.getByRole("checkbox", { checked: true }).last().click();
    await press(page, "Next: Difficulty curve");
    await page.getByText("No encounter has a target yet").waitFor();
    assert.equal(await page.getByRole("row", { name: /88\.4%|Not translated/ }).count(), 0);
  });
}, { keys });

dashboard("a whole game", (test) => {
  test("the curve marks spikes, compares modes, takes a target for a tag, and leads into a fight", async ({ page, open }) => {
    await open(at("curve", coinGame));
    await page.getByRole("row", { name: /den 50\.0% No target ▼ Spike/ }).waitFor();
    await choose(page, "Compare", "Every mode");
    await page.getByRole("row", { name: /den 50\.0% .* 75\.0%$/ }).waitFor();
    await choose(page.getByRole("region", { name: "Targets" }), "Encounters", "late (2)");
    await field(page, "Win rate from (%)").fill("70%");
    await press(page, "Set target");
    await page.getByText("1 of 2 on target").waitFor();
    await page.getByRole("img", { name: /Win rate of each encounter/ }).click();
    await page.getByRole("heading", { name: "den" }).waitFor();
    await reads(page, "50.0%");
    await choose(page, "Replay", "The first loss");
    await page.getByText("Loss", { exact: true }).waitFor();
    await page.getByRole("link", { name: "Study or edit this fight" }).click();
    await field(page, "units.wolf.acc").fill("50%");
    await reads(page, "66.7%");
    await visit(page, "Patch impact");
    await page.getByRole("row", { name: "den 50.0% 66.7% +16.67 pt" }).waitFor();
    await choose(page, "Measure", "A patch to try");
    await press(page, "Add a change");
    await choose(page, "Stat", "bat › acc");
    await field(page, "Value").fill("1");
    await page.getByRole("row", { name: "cave 80.0% 50.0% −30.00 pt" }).waitFor();
  });

  test("a learned party's curve, skills, strategy and the worth of what it uses", async ({ page, open }) => {
    // The hero has one try, and a smite never misses. With 40% of mistakes, a fifth of the choices are attacks, of which half miss.
    const hero = { ...coinGame.units.hero, policy: { learned: ["attack", "smite"] } };
    await open(at("curve", { units: { hero, wolf: coinGame.units.wolf }, player: "hero", actions: { smite: { damage: 9 } }, encounters: [{ id: "den", enemy: "wolf" }] }));
    await choose(page, "Compare", "Every skill");
    await page.getByRole("row", { name: /den 100\.0% .* 50\.0% 100\.0% 9[56]\.\d% (89|90)\.\d%$/ }).waitFor();
    await page.getByRole("link", { name: "den" }).click();
    await page.getByRole("region", { name: "How hero plays" }).getByRole("row", { name: /^smite 1\.00 100\.0%/ }).waitFor();
    await visit(page, "Skill worth");
    await press(page, "Measure");
    await page.getByRole("row", { name: /^smite Essential \+(49|50)\.\d+ pt/ }).waitFor();
  });

  test("a learned curve fills in a fight at a time, takes new targets without training, and is judged as the server judges it", async ({ page, open, server }) => {
    const scenario = { ...coinGame, units: { ...coinGame.units, hero: { ...coinGame.units.hero, policy: { learned: ["attack", "wait"] } } }, actions: { wait: {} } };
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/v1/jobs", async (route) => {
      if (route.request().postDataJSON().request.encounters.includes("cave")) await held;
      await route.continue();
    });
    await open(at("curve", scenario));
    await page.getByRole("row", { name: /den (49|50)\.\d% .* No target 50\.0%$/ }).waitFor();
    await page.getByRole("row", { name: /cave – 80\.0%$/ }).waitFor();
    release();
    await page.getByText("Spikes: 1").waitFor();
    const { jobs } = await server.call("GET", "/v1/jobs");
    await field(page, "Win rate from (%)").fill("70");
    await press(page, "Set target");
    await page.getByText("1 of 3 on target").waitFor();
    assert.deepEqual((await server.call("GET", "/v1/jobs")).jobs, jobs);
    const { rows, spikes } = await server.call("POST", "/v1/survey", { scenario, target: [0.7, 0.95] });
    for (const { at: { encounter }, metrics, on_target: isOn } of rows) {
      const verdict = `${isOn ? "On target" : "Too \\w+"}${spikes.includes(encounter) ? " ▼ Spike" : ""}`;
      await page.getByRole("row", { name: new RegExp(`${encounter} ${(metrics.win_rate * 100).toFixed(1)}% .* ${verdict} [\\d.]+%$`) }).waitFor();
    }
  });

  test("a registered simulator gets its params and encounters from forms, and is balanced", async ({ page, open }) => {
    await open();
    await press(page, "duel");
    for (const [name, value] of Object.entries({ "player.hp": "60", "player.atk": "12", "player.acc": "90%", "enemy.hp": "70", "enemy.atk": "10", "enemy.acc": "85%" })) {
      await press(page, "Add a parameter");
      await field(page, "Name of the parameter").fill(name);
      await field(page, "Value").fill(value);
      await page.keyboard.press("Enter");
    }
    await press(page, "Encounters");
    await press(page, "Add an encounter");
    await field(page, "Name of the encounter").fill("first");
    await press(page, "Add");
    await visit(page, "Balance");
    await choose(page, "Precision", "Rough (fast)");
    await press(page, "Set target");
    await page.getByLabel("params.enemy.hp").check();
    await press(page, "Balance");
    await press(page, "Use these numbers and review");
    await page.getByRole("row", { name: /params\.enemy\.hp 70 [1-6]\d / }).first().waitFor();
    await page.getByText("1 of 1 on target").waitFor();
    await button(page, "Publish version 1").click();
    await page.getByText("Published “staging” version 1.").waitFor();
  });
}, { flags: ["--simulator", `duel=node '${join(root, "examples/simulators/duel.mjs")}'`] });
