// A tune that is merged into a value set ships beside the set's other numbers, which it may never have played with.
import { useAnalysis } from "../desk/analysis";
import { Progress } from "../desk/progress";
import type { Survey } from "../game/answers";
import { numbersOf } from "../game/numbers";
import { Measured, Tally } from "../game/survey";
import { defineWords, useWords } from "../i18n";
import type { Result } from "../study/answers";
import { useMetricName } from "../study/metrics";
import { statsOf } from "../study/scenario";
import { keysOf, listAt, objectAt } from "../tree";
import { numberIn } from "../typed-json";
import { ProblemBox } from "../widgets/status";
import { caseOf, type BalanceAnswer, type TuneAnswer, type Tuning } from "./tuning";
import type { Values } from "./value-set";

const words = defineWords({ merged: "With everything that the set will hold:" }, { merged: "セットに入る値をすべて使った場合：" });

/** `path` is absent for a number of one row of `for_each`. */
interface Unplayed {
  key: string;
  value: number;
  path?: string;
}

function isTuned(key: string, { values }: Pick<Tuning, "values">, prefix: string): boolean {
  const stats = Object.keys(values).flatMap((path) => [path, keysOf({}, path).at(-1) ?? ""]).flatMap((stat) => [stat, stat.replace(/hp$/, "max_hp")]);
  return stats.some((stat) => key === prefix + stat || `units.${key}` === prefix + stat);
}

function unplayedInRows(after: Values, rows: Tuning[], { provenance: { request } }: TuneAnswer): Unplayed[] {
  const axis = objectAt(request, "for_each");
  const byName = new Map(rows.map((row, at) => [caseOf(row), { row, block: objectAt(listAt(axis, "values")[at] ?? objectAt(listAt(axis, "cases")[at], "set").enemy) }]));
  return [...after].flatMap(([key, published]) => {
    const [name, stat] = [key.slice(0, key.lastIndexOf(".")), key.slice(key.lastIndexOf(".") + 1)];
    const [own, value] = [byName.get(name), numberIn(published)];
    return own && value !== undefined && !isTuned(key, own.row, `${name}.`) && own.block[stat] !== value ? [{ key, value }] : [];
  });
}

export function unplayedIn(after: Values, answer: TuneAnswer | BalanceAnswer): Unplayed[] {
  if (!("values" in answer)) return unplayedInRows(after, answer.rows, answer);
  const { request } = answer.provenance;
  const scenario = objectAt(request, "scenario");
  const numbers = new Map([...statsOf(scenario).map((stat) => [stat.path, { ...stat, key: stat.path }] as const), ...numbersOf(scenario).map((each) => [each.path, each] as const)]);
  return [...numbers.values()].flatMap(({ key, path, value: written }) => {
    const value = numberIn(after.get(key));
    const isOwn = path in answer.values || path.replace(/max_hp$/, "hp") in answer.values;
    return value === undefined || isOwn || value === (objectAt(request, "set")[path] ?? written) ? [] : [{ key, path, value }];
  });
}

export function AsMerged({ answer, unplayed }: { answer: TuneAnswer | BalanceAnswer; unplayed: Unplayed[] }) {
  const say = useWords(words);
  const { scenario, encounter, encounters, mode, target, method, trials, set } = answer.provenance.request;
  const isBalance = "conflicts" in answer;
  const changes = "values" in answer && { ...objectAt(set), ...Object.fromEntries(unplayed.map(({ path = "", value }) => [path, value])), ...answer.values };
  const request = changes ? { scenario, mode, method, trials, set: changes, ...(isBalance ? { encounters, target } : { encounter }) } : null;
  const merged = useAnalysis<Survey | Result>(isBalance ? "survey" : "evaluate", request);
  const name = useMetricName()(answer.metric);
  return (
    <>
      <Progress of={merged} />
      <ProblemBox problem={merged.problem} />
      {merged.fresh && <div class="row">{say.merged} {"rows" in merged.fresh ? <Tally rows={merged.fresh.rows} /> : <span>{name} <Measured result={merged.fresh} metric={answer.metric} /></span>}</div>}
    </>
  );
}
