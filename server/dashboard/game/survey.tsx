// A survey's rows as a designer reads them: each fight's figure, its target and the verdict.
import { useWork } from "../desk/work";
import { decimal } from "../format";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import type { Result } from "../study/answers";
import { between, figure, isRate, Methods, useMetricName } from "../study/metrics";
import type { Column } from "../widgets/layout";
import { Badge, type Tone } from "../widgets/status";
import { LongTable } from "../workflow/parts";
import type { SurveyRow } from "./answers";
import { encounterNames, encountersOf, levelOf } from "./game";

const words = defineWords(
  {
    encounter: "Encounter", level: "Level", target: "Target", verdict: "Verdict", spike: "Spike", uncertain: "Too near to be sure",
    verdicts: { on: "On target", hard: "Too hard", easy: "Too easy", off: "Off target", stalemate: "Stalemate", error: "Cannot be played", untranslated: "Not translated", none: "No target" },
    tally: (on: number, checked: number) => `${on} of ${checked} on target`, unchecked: "No encounter has a target yet",
    spikes: (count: number) => `Spikes: ${count}`, errors: (count: number) => `Cannot be played: ${count}`, without: (count: number) => `No target: ${count}`,
  },
  {
    encounter: "エンカウント", level: "レベル", target: "目標", verdict: "判定", spike: "難所", uncertain: "僅差で不確か",
    verdicts: { on: "目標達成", hard: "難しすぎる", easy: "易しすぎる", off: "目標外", stalemate: "決着せず", error: "計算できません", untranslated: "未変換", none: "目標なし" },
    tally: (on, checked) => `${checked} 件中 ${on} 件が目標達成`, unchecked: "まだ目標がありません",
    spikes: (count) => `難所：${count}`, errors: (count) => `計算できない戦闘：${count}`, without: (count) => `目標なし：${count}`,
  },
);

const tones: Record<keyof typeof words.en.verdicts, Tone> = { on: "good", hard: "bad", easy: "warn", off: "warn", stalemate: "bad", error: "bad", untranslated: "bad", none: "plain" };

function verdictOf(row: SurveyRow): keyof typeof tones {
  if (row.error) return row.error.code === "not_translated" ? "untranslated" : "error";
  if (row.stalemate) return "stalemate";
  if (row.on_target !== false) return row.on_target ? "on" : "none";
  if (!row.out_of_band?.includes("win_rate")) return "off";
  return (row.metrics?.win_rate ?? 0) < (row.band?.win_rate?.[0] ?? 0) ? "hard" : "easy";
}

export function isAmiss(row: SurveyRow): boolean {
  return !["on", "none"].includes(verdictOf(row));
}

function Verdict({ row }: { row: SurveyRow }) {
  const say = useWords(words);
  const verdict = verdictOf(row);
  return (
    <>
      <Badge tone={tones[verdict]}>{say.verdicts[verdict]}</Badge> {row.spike ? <Badge tone="warn">▼ {say.spike}</Badge> : null}
      {row.uncertain && <small class="muted"> {say.uncertain}</small>}
      {row.error && <p class="reason">{row.error.detail}</p>}
    </>
  );
}

/** `isBrief` is for a figure that stands beside the one that matters. */
export function Measured({ result, metric = "win_rate", isBrief = false }: { result: Partial<Result> | undefined; metric?: string; isBrief?: boolean }) {
  if (isBrief) return <span class="muted" title={between(metric, result?.intervals?.[metric])}>{figure(metric, result?.metrics?.[metric])}</span>;
  return <><strong>{figure(metric, result?.metrics?.[metric])}</strong> <small class="muted">{between(metric, result?.intervals?.[metric])}</small></>;
}

function Band({ row: { band = {}, metrics, out_of_band: missed = [] } }: { row: SurveyRow }) {
  const name = useMetricName();
  return Object.entries(band).map(([metric, ends]) => {
    const range = ends.map((end) => (end === null ? "" : isRate(metric) ? `${decimal(end * 100)}%` : decimal(end))).join(" – ");
    return <div key={metric}>{metric === "win_rate" ? range : `${name(metric)} ${range}${missed.includes(metric) ? ` (${figure(metric, metrics?.[metric])})` : ""}`}</div>;
  });
}

export function fightLink(encounter: string): string {
  return link("fight", { encounter });
}

/** The column that names a row's encounter, and leads into its fight. */
export function useEncounterColumn<Row>(idOf: (row: Row) => string | undefined): Column<Row> {
  const { scenario } = useWork();
  const [name, ids] = [encounterNames(scenario), new Set(encountersOf(scenario).map(({ id }) => id))];
  return {
    title: useWords(words).encounter,
    cell: (row) => {
      const id = idOf(row) ?? "–";
      return ids.has(id) ? <a href={fightLink(id)}>{name(id)}</a> : id;
    },
  };
}

export function useSurveyColumns(): Column<SurveyRow>[] {
  const say = useWords(words);
  const { scenario } = useWork();
  const encounters = new Map(encountersOf(scenario).map((each) => [each.id, each]));
  const level: Column<SurveyRow> = { title: say.level, numeric: true, cell: ({ at }) => levelOf(scenario, encounters.get(at.encounter)) };
  return [
    useEncounterColumn(({ at }) => at.encounter),
    ...(levelOf(scenario) === undefined ? [] : [level]),
    { title: useMetricName()("win_rate"), numeric: true, cell: (row) => <Measured result={row} /> },
    { title: say.target, numeric: true, cell: (row) => <Band row={row} /> },
    { title: say.verdict, cell: (row) => (row.metrics ?? row.error) && <Verdict row={row} /> },
  ];
}

export function Tally({ rows }: { rows: SurveyRow[] }) {
  const say = useWords(words);
  const count = (test: (row: SurveyRow) => unknown) => rows.filter(test).length;
  const on = count((row) => verdictOf(row) === "on");
  const without = count((row) => verdictOf(row) === "none");
  const errors = count((row) => row.error);
  const spikes = count((row) => row.spike);
  const checked = rows.length - without;
  return (
    <div class="row" role="status">
      {checked === errors && without > 0 && <Badge>{say.unchecked}</Badge>}
      {checked > errors && <Badge tone={on === checked ? "good" : "warn"}>{say.tally(on, checked)}</Badge>}
      {checked > errors && without > 0 && <Badge>{say.without(without)}</Badge>}
      {spikes > 0 && <Badge tone="warn">▼ {say.spikes(spikes)}</Badge>}
      {errors > 0 && <Badge tone="bad">{say.errors(errors)}</Badge>}
      <Methods results={rows.filter((row): row is SurveyRow & Result => row.method !== undefined)} />
    </div>
  );
}

/** Those that miss come first. */
export function SurveyTable({ label, rows }: { label: string; rows: SurveyRow[] }) {
  return <><Tally rows={rows} /><LongTable label={label} rows={rows.toSorted((one, other) => Number(isAmiss(other)) - Number(isAmiss(one)))} columns={useSurveyColumns()} /></>;
}
