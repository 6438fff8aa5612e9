// The server's errors and warnings in the page's own terms: places by the names on the forms, and a button for each usual cure.
import type { Problem, Warning } from "../api";
import { changeScenario, getWork, useWork } from "../desk/work";
import { titleOf } from "../game/game";
import { defineWords, useWords } from "../i18n";
import type { JsonObject } from "../study/json";
import { keysOf, listAt, valueAt, withValue, type Keys } from "../tree";
import { Button } from "../widgets/controls";
import { Notice, ProblemBox, Warnings } from "../widgets/status";
import { defended } from "./damage";
import { unitsOf } from "./entries";
import { reading } from "./formula-names";

const words = defineWords(
  {
    places: {
      player: "Player", enemy: "Enemy", waves: "Waves", units: "Units", actions: "Actions", statuses: "Statuses", rules: "Rules", params: "Parameters",
      encounters: "Encounters", modes: "Modes", policy: "Policy", damage: "Damage", hit: "Hits if", heal: "Healing", when: "Only when", cost: "Cost",
    } as Record<string, string>,
    unreadDefence: (stat: string) => `No formula reads “${stat}” yet, so it would change nothing.`,
    lacks: (stat: string) => `A formula needs “${stat}” of this unit, which has none.`,
    unusedStats: (stats: string) => `No formula reads ${stats}, so the figures do not depend on it.`,
    unusedAction: (action: string) => `Nobody uses “${action}”. Give a unit a rule for it, under Units.`,
    noEffect: "Neither move changed the figure, but rounding can swallow a small one. Try a larger size before you rule it out.",
    subtract: "Subtract it from damage", ignore: "It is meant to do nothing", give: (stat: string) => `Give “${stat}” 0 wherever it is missing`,
  },
  {
    places: {
      player: "味方", enemy: "敵", waves: "ウェーブ", units: "ユニット", actions: "行動", statuses: "ステート", rules: "ルール", params: "パラメーター",
      encounters: "エンカウント", modes: "モード", policy: "行動方針", damage: "ダメージ", hit: "命中条件", heal: "回復量", when: "条件", cost: "コスト",
    },
    unreadDefence: (stat) => `「${stat}」を使う計算式がまだないため、結果に影響しません。`,
    lacks: (stat) => `計算式がこのユニットの「${stat}」を必要としていますが、設定されていません。`,
    unusedStats: (stats) => `${stats} を使う計算式がないため、結果には影響しません。`,
    unusedAction: (action) => `「${action}」を使うユニットがいません。「ユニット」でルールを追加してください。`,
    noEffect: "上げても下げても結果は変わりませんが、小さな変化は丸めで消えることがあります。幅を大きくして試してください。",
    subtract: "ダメージから引く", ignore: "影響しなくてよい", give: (stat) => `「${stat}」がないユニットに 0 を設定`,
  },
);

type Say = typeof words.en;
type Cure = [label: string, cure: (scenario: JsonObject) => JsonObject];

/** Undefined for a path that leads into the question. */
export function scenarioKeys(scenario: JsonObject, path: string): string[] | undefined {
  return path.startsWith("scenario.") ? keysOf(scenario, path.slice("scenario.".length)) : undefined;
}

function placeName(scenario: JsonObject, keys: Keys, say: Say): string {
  const known = new Map(Object.entries(say.places));
  return keys.map((key, at) => {
    const isMember = Array.isArray(valueAt(scenario, keys.slice(0, at)));
    const otherwise = isMember ? String(Number(key) + 1) : (known.get(key) ?? key);
    return isMember || at === 1 ? titleOf(valueAt(scenario, keys.slice(0, at + 1)), otherwise) : otherwise;
  }).join(" › ");
}

function quotedIn(message: string): string[] {
  return [...message.matchAll(/'([^']+)'/g)].map(([, name = ""]) => name);
}

function ignoring(names: string[], say: Say): Cure {
  return [say.ignore, (scenario) => withValue(scenario, ["rules", "ignore"], [...listAt(scenario, "rules", "ignore"), ...names])];
}

/** A whole game has too many units to write it into each. */
function withStat(scenario: JsonObject, stat: string): JsonObject {
  if (scenario.units) return withValue(scenario, ["rules", "defaults", stat], 0);
  return unitsOf(scenario).reduce((tree, keys) => withValue(tree, [...keys, stat], valueAt(tree, [...keys, stat]) ?? 0), scenario);
}

function explain({ code, path, message }: Warning, scenario: JsonObject, say: Say): [text: string, ...cures: Cure[]] {
  const keys = scenarioKeys(scenario, path) ?? [];
  const [name = "", [named = ""]] = [keys.at(-1), quotedIn(message)];
  const giving = (stat: string): Cure => [say.give(stat), (tree) => withStat(tree, stat)];
  const text = message.replace(/'?scenario\.([^\s',;、。]+)'?/g, (_, inner: string) => placeName(scenario, keysOf(scenario, inner), say));
  const damage = ["actions", "attack", "damage"];
  if (code === "unread_path" && named === name && message.includes(damage.join("."))) {
    const subtract: Cure = [say.subtract, (tree) => withValue(withStat(tree, name), damage, defended(reading("b", name)))];
    return [say.unreadDefence(name), ...(valueAt(scenario, damage) === undefined ? [subtract] : []), ignoring([name], say)];
  }
  if (code === "unread_path" && named === name && message.includes("ignore")) return [text, ignoring([name], say)];
  if (code === "no_effect" && message.includes("'step'")) return [say.noEffect];
  if (code === "missing_stat" && named === name) return [say.lacks(name), giving(name)];
  if (code === "unused_stat" && message.includes("rules.ignore")) return [say.unusedStats(quotedIn(message).join(", ")), ignoring(quotedIn(message), say)];
  if (code === "unused_action" && message.includes("rules.ignore")) return [say.unusedAction(name), ignoring([name], say)];
  const formula = valueAt(scenario, keys);
  const isStat = keys.at(-2) === "cost" || (typeof formula === "string" && ["a", "b"].some((unit) => formula.includes(reading(unit, named))));
  return code === "unknown_name" && isStat && named ? [text, giving(named)] : [text];
}

/** `isAtField` leaves out the place, which is then plain to see. */
export function Explained({ of: fault, isAtField = false }: { of: Warning; isAtField?: boolean }) {
  const say = useWords(words);
  const { scenario } = useWork();
  const keys = scenarioKeys(scenario, fault.path);
  const [text, ...cures] = explain(fault, scenario, say);
  return (
    <>
      {keys && !isAtField && <strong>{placeName(scenario, keys, say)}: </strong>}{text}{" "}
      {cures.map(([label, cure]) => <Button key={label} onClick={() => changeScenario(cure(getWork().scenario))}>{label}</Button>)}
    </>
  );
}

export function Fault({ problem, retry, onShow }: { problem: Problem | undefined; retry?: () => void; onShow?: [label: string, show: () => void] | undefined }) {
  if (problem?.status !== 422) return <ProblemBox problem={problem} retry={retry} />;
  return <Notice tone="bad"><Explained of={problem} />{onShow && <Button onClick={onShow[1]}>{onShow[0]}</Button>}</Notice>;
}

export function Cautions({ warnings }: { warnings: Warning[] | undefined }) {
  return <Warnings warnings={warnings} tell={(warning) => <Explained of={warning} />} />;
}
