// What a patch moves: one that is only being tried, the changes made since the work was opened, or those since a saved version.
import { useAnalysis } from "../desk/analysis";
import { useQuestion, useWork } from "../desk/work";
import { useVersions } from "../desk/work-bar";
import { Changes } from "../forms/changes";
import { defineWords, useWords } from "../i18n";
import type { JsonObject } from "../study/json";
import { figure, gap, signedGap, useMetricName } from "../study/metrics";
import { levers, statsOf } from "../study/scenario";
import { isSame, objectAt, withValue } from "../tree";
import { NumberField, Select } from "../widgets/controls";
import { Card, Empty } from "../widgets/layout";
import { Badge, Figures, MethodBadge, type Tone } from "../widgets/status";
import { LongTable } from "../workflow/parts";
import type { Impact, ImpactRow } from "./answers";
import { GamePage, Standing, useAsked } from "./frame";
import { encountersOf } from "./game";
import { changeablesOf, withNumbers } from "./numbers";
import { useChanges } from "./changes";
import { PlayControls, usePlay, usePlayNames } from "./play";
import { useEncounterColumn } from "./survey";

const words = defineWords(
  {
    title: "Patch impact", lead: "Which fights a change moves, and by how much, on the same luck.", what: "Measure", limit: "Largest change allowed (pt)", none: "none",
    patch: "A patch to try", opened: "My changes since opening", since: (name: string) => `My changes since ${name}`, empty: "Add a change to see what it moves.",
    moved: (count: number, untouched: number) => `Fights played: ${count}. Untouched: ${untouched}.`, passed: "Within the limit", failed: "Not within the limit",
    modes: (names: string) => `Not played in these modes: ${names}`, mode: "Mode", before: "Before", after: "After", change: "Change", status: "Status", interval: "95% interval",
    statuses: { changed: "", untouched: "", added: "Added", removed: "Removed", broken: "Cannot be played now", repaired: "Could not be played before", beyond: "Beyond the limit", uncertain: "Too near to be sure" },
  },
  {
    title: "パッチの影響", lead: "変更でどの戦闘がどれだけ動くかを、同じ乱数で比べます。", what: "測るもの", limit: "許容する変化（pt）", none: "なし",
    patch: "試したいパッチ", opened: "開いてからの変更", since: (name) => `${name} からの変更`, empty: "変更を追加すると、その影響がわかります。",
    moved: (count, untouched) => `計算した戦闘：${count}。影響なし：${untouched}。`, passed: "許容範囲内", failed: "許容範囲外",
    modes: (names) => `次のモードでは計算していません：${names}`, mode: "モード", before: "変更前", after: "変更後", change: "変化", status: "状態", interval: "95%区間",
    statuses: { changed: "", untouched: "", added: "追加", removed: "削除", broken: "計算できなくなりました", repaired: "以前は計算できませんでした", beyond: "許容範囲外", uncertain: "僅差で不確か" },
  },
);

function Status({ row: { status, check = "within", error } }: { row: ImpactRow }) {
  const say = useWords(words);
  const [shown, tone]: [keyof typeof say.statuses, Tone] = check === "within" ? [status, status === "broken" ? "bad" : "plain"] : [check === "uncertain" ? check : "beyond", "bad"];
  return <>{say.statuses[shown] && <Badge tone={tone}>{say.statuses[shown]}</Badge>}{error && <p class="reason">{error.detail}</p>}</>;
}

function Report({ impact: { metric, rows, passed, untouched, unchecked_modes: modes } }: { impact: Impact }) {
  const say = useWords(words);
  const modeName = usePlayNames().mode;
  const played = rows.filter(({ status }) => status !== "untouched");
  const methods = [...new Set(played.flatMap(({ method }) => method ?? []))].map((method) => <MethodBadge key={method} method={method} />);
  const encounter = useEncounterColumn<ImpactRow>(({ at }) => at?.encounter);
  return (
    <Card title={useMetricName()(metric)} aside={<>{passed !== undefined && <Badge tone={passed ? "good" : "bad"}>{passed ? say.passed : say.failed}</Badge>}{methods}</>}>
      <p class="muted">{say.moved(played.length, untouched)} {modes.length > 0 && say.modes(modes.map(modeName).join(", "))}</p>
      {played.length > 0 && <LongTable label={say.title} rows={played} columns={[
        encounter,
        ...(played.some(({ at }) => at?.mode) ? [{ title: say.mode, cell: ({ at }: ImpactRow) => modeName(at?.mode ?? "") }] : []),
        { title: say.before, numeric: true, cell: ({ before }) => figure(metric, before) },
        { title: say.after, numeric: true, cell: ({ after }) => figure(metric, after) },
        { title: say.change, numeric: true, cell: ({ change }) => <strong>{signedGap(metric, change)}</strong> },
        ...(played.some(({ interval }) => interval) ? [{ title: say.interval, numeric: true, cell: ({ interval }: ImpactRow) => interval?.map((end) => gap(metric, end)).join(" – ") }] : []),
        { title: say.status, cell: (row) => <Status row={row} /> },
      ]} />}
    </Card>
  );
}

/** The work as it was opened, but with the levels and waivers that say how it is to be played. */
function useOpened(): JsonObject {
  const { original, scenario, source } = useWork();
  const ticked = useChanges().filter(({ isTicked }) => isTicked);
  if (!scenario.encounters) return original;
  if (!source && !original.encounters) return withNumbers(scenario, new Map(ticked.map(({ path, before }) => [path, before])));
  const sets = new Map(encountersOf(scenario).map(({ id, set }) => [id, set]));
  const encounters = encountersOf(original).map((each) => (source && sets.has(each.id) ? withValue(each, ["set"], sets.get(each.id)) : each));
  return { ...original, encounters, waived: scenario.waived };
}

export function PatchImpact() {
  const say = useWords(words);
  const { scenario, original, stored } = useWork();
  const [asked, ask] = useAsked("impact");
  const { fields } = usePlay();
  const opened = useOpened();
  const versions = useVersions(stored?.name).value?.versions ?? [];
  const [against, setAgainst] = useQuestion("impact.against", asked.patch || isSame(scenario, original) ? "patch" : "opened");
  const patch = objectAt(asked, "patch");
  const compared = against === "patch" ? Object.keys(patch).length > 0 && { patch } : { before: against === "opened" ? opened : against };
  const request = compared ? { ...fields, ...compared, max_change: asked.max_change, scenario } : null;
  const impact = useAnalysis<Impact>("impact", request, { delay: 300 });
  const saved = versions.map(({ name, version }) => [`${name}@${version}`, say.since(`${name} v${version}`)] as const);
  return (
    <GamePage title={say.title} lead={say.lead} asks={["impact", request]} asked={asked} takesOneFight>
      <Card>
        <div class="row fields">
          <Select label={say.what} value={against} options={[["patch", say.patch], ["opened", say.opened], ...saved]} onChange={setAgainst} />
          <PlayControls />
          <NumberField label={say.limit} inPercent placeholder={say.none} value={asked.max_change as number | undefined}
            onChange={(limit) => ask({ max_change: limit })} onClear={() => ask({ max_change: undefined })} />
        </div>
        {against === "patch" && <Changes changes={patch} among={scenario.encounters ? changeablesOf(scenario) : levers(statsOf(scenario))} onChange={(next) => ask({ patch: next })} />}
      </Card>
      <Standing of={impact} />
      {request ? <Figures answer={impact}>{(answer) => <Report impact={answer} />}</Figures> : <Empty>{say.empty}</Empty>}
    </GamePage>
  );
}
