// Finding the numbers that put a group of encounters on target at once. It starts from the work as it stands, earlier balances included.
import { useAnalysis } from "../desk/analysis";
import { useQuestion, useWork, type Work } from "../desk/work";
import { Fault } from "../forms/faults";
import { defineWords, useWords } from "../i18n";
import { go } from "../router";
import { editorRange, isInFile } from "../sources/source";
import { useStatNames } from "../sources/stat-names";
import { Methods } from "../study/metrics";
import { keysOf, textsIn } from "../tree";
import { Button, Check, NumberField, toggled } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { Badge, Notice } from "../widgets/status";
import { buildsOn } from "../workflow/builds-on";
import { LongTable } from "../workflow/parts";
import { Change } from "../workflow/review";
import type { Balance, Survey } from "./answers";
import { takeUp } from "./changes";
import { GamePage, Standing, useAsked, useStarted } from "./frame";
import { encounterNames, encountersOf, enemyUnits, quickFields, setBy, type Encounter } from "./game";
import { GroupSelect, useGroup } from "./group";
import { numberNames, numbersOf, type GameNumber } from "./numbers";
import { PlayControls, usePlay } from "./play";
import { Measured, useEncounterColumn } from "./survey";
import { Targets } from "./targets";

const words = defineWords(
  {
    title: "Balance", lead: "Find the smallest changes that put every fight on target at once. Nothing changes until you say so.", group: "Fights to balance",
    knobs: "By changing the enemies’", params: "By changing the parameters", step: "In steps of", auto: "auto", run: "Balance", searching: "Searching for the numbers.",
    noTargets: "None of these encounters has a target yet. Set one above.", noKnobs: "Tick something to change.",
    untargeted: (count: number) => `Left out, since they have no target: ${count}`, unplayable: (names: string) => `Left out, since they cannot be played: ${names}`,
    rising: (names: string) => `Kept in rising order: ${names}`, summary: (on: number, all: number) => `${on} of ${all} on target`,
    alone: (name: string) => `${name} is out of reach by these changes. Tick another stat, or widen its target.`,
    together: (names: string) => `No numbers were found that suit all of these at once: ${names}. Widen their targets, or tick another stat.`,
    heldBack: "Changes that only serve a fight that still misses are left unticked in the review.", nothing: "No number needs to change.",
    changes: "Proposed changes", stat: "Stat", before: "Before", after: "After", change: "Change", fights: "Win rates", verdict: "Verdict", on: "On target", off: "Off target",
    next: "Use these numbers and review",
  },
  {
    title: "バランス調整", lead: "すべての戦闘を同時に目標に収める、最小の変更を探します。確認するまで何も変わりません。", group: "調整する戦闘",
    knobs: "変える敵のステータス", params: "変えるパラメーター", step: "刻み", auto: "自動", run: "調整する", searching: "値を探しています。",
    noTargets: "これらのエンカウントにはまだ目標がありません。上で設定してください。", noKnobs: "変える値を選んでください。",
    untargeted: (count) => `目標がないため除外：${count} 件`, unplayable: (names) => `計算できないため除外：${names}`,
    rising: (names) => `昇順を保つ値：${names}`, summary: (on, all) => `${all} 件中 ${on} 件が目標達成`,
    alone: (name) => `${name} はこの変更では目標に届きません。別のステータスも選ぶか、目標を広げてください。`,
    together: (names) => `次の戦闘を同時に満たす値は見つかりませんでした：${names}。目標を広げるか、別のステータスも選んでください。`,
    heldBack: "目標に届かない戦闘だけに関わる変更は、確認画面でチェックを外してあります。", nothing: "変更が必要な値はありません。",
    changes: "変更案", stat: "ステータス", before: "変更前", after: "変更後", change: "変化", fights: "勝率", verdict: "判定", on: "目標達成", off: "目標外",
    next: "この値を使って確認へ",
  },
);

// Enough to meet a fight that cannot be played, which would stop the whole balance.
const probeTrials = 100;
const mostConflictsNamed = 8;
const toldInResult = ["unreachable", "conflict"];

/** A unit's stat goes by its name, and a param by its path. */
function knobOf({ keys, path }: GameNumber): string {
  return keys[0] === "units" ? (keys[2] ?? "") : path;
}

function movable({ scenario, source }: Work, encounters: Encounter[]): GameNumber[] {
  const [enemies, isSet] = [enemyUnits(scenario, encounters), setBy(encounters)];
  return numbersOf(scenario).filter((number) => {
    const [root, unit = ""] = number.keys;
    return !isSet(number.path) && (root === "params" || enemies.has(unit)) && (source?.kind !== "project" || isInFile(source)(number));
  });
}

function Result({ balance, job }: { balance: Balance; job: string | undefined }) {
  const say = useWords(words);
  const { scenario } = useWork();
  const { rows, changes, conflicts, types } = balance;
  const [nameOf, numberName] = [encounterNames(scenario), numberNames(scenario)];
  const met = new Set(rows.filter((row) => row.on_target).map(({ encounter }) => encounter));
  const served = enemyUnits(scenario, encountersOf(scenario).filter(({ id }) => met.has(id)));
  const heldBack = new Set(changes.map(({ path }) => path).filter((path) => {
    const [root, unit = ""] = keysOf({}, path);
    return root === "units" && !served.has(unit);
  }));
  const take = () => {
    takeUp(changes, { job, types }, heldBack);
    go("review");
  };
  const encounterColumn = useEncounterColumn<Balance["rows"][number]>(({ encounter }) => encounter);
  return (
    <Card title={say.summary(met.size, rows.length)} aside={<><Methods results={rows.flatMap(({ after }) => after ?? [])} /><Button kind="primary" onClick={take}>{say.next}</Button></>}>
      {conflicts.length > 0 && (
        <Notice tone="warn">
          {conflicts.slice(0, mostConflictsNamed).map((ids, at) => <p key={at}>{(ids.length === 1 ? say.alone : say.together)(ids.map(nameOf).join(", "))}</p>)}
          {heldBack.size > 0 && <p>{say.heldBack}</p>}
        </Notice>
      )}
      <div class="columns wide">
        {changes.length === 0 ? <p class="muted">{say.nothing}</p> : <div><LongTable label={say.changes} rows={changes} columns={[
          { title: say.stat, cell: ({ path }) => numberName(keysOf({}, path)) },
          { title: say.before, numeric: true, cell: ({ before }) => <span class="muted">{before}</span> },
          { title: say.after, numeric: true, cell: ({ after }) => <strong>{after}</strong> },
          { title: say.change, numeric: true, cell: (each) => <Change {...each} /> },
        ]} /></div>}
        <div><LongTable label={say.fights} rows={rows.toSorted((one, other) => Number(one.on_target) - Number(other.on_target))} columns={[
          encounterColumn,
          { title: say.before, numeric: true, cell: ({ before }) => <Measured result={before} isBrief /> },
          { title: say.after, numeric: true, cell: ({ after }) => <Measured result={after} /> },
          { title: say.verdict, cell: (row) => <Badge tone={row.on_target ? "good" : "bad"}>{row.on_target ? say.on : say.off}</Badge> },
        ]} /></div>
      </div>
    </Card>
  );
}

export function Balancing() {
  const say = useWords(words);
  const work = useWork();
  const { scenario, source } = work;
  const [asked] = useAsked("balance");
  const { choice, fields, isLearned } = usePlay();
  const group = useGroup("balance");
  const statName = useStatNames();
  const [{ knobs, step }, setKnobs] = useQuestion<{ knobs: string[]; step?: number | undefined }>("knobs", { knobs: ["hp"] });
  const aimed = group.members.filter(({ target }) => target !== undefined);
  const probed = { ...(isLearned ? quickFields(scenario, choice.mode) : fields), method: "sampled", trials: probeTrials, encounters: aimed.map(({ id }) => id), scenario };
  const probe = useAnalysis<Survey>("survey", aimed.length > 0 ? probed : null);
  const unplayable = new Set(probe.fresh?.rows.filter(({ error }) => error).map(({ at }) => at.encounter));
  const playable = aimed.filter(({ id }) => !unplayable.has(id));
  const offered = [...new Map(movable(work, group.members).map((number) => [knobOf(number), number.keys[0]]))];
  const vary = movable(work, playable).filter((number) => knobs.includes(knobOf(number))).map((number) => ({ path: number.path, step, ...editorRange(source, number) }));
  const question = { encounters: playable.map(({ id }) => id), vary, rising: asked.rising };
  const request = probe.fresh && vary.length > 0 ? { ...fields, ...question, ...buildsOn(work), scenario } : null;
  const { answer, start } = useStarted<Balance>("balance", request);
  const ticks = (root: string) => offered.filter(([, of]) => of === root).map(([knob]) => (
    <Check key={knob} checked={knobs.includes(knob)} onChange={(on) => setKnobs({ step, knobs: toggled(knobs, knob, on) })}>{statName(knob)}</Check>
  ));
  const notes = [
    aimed.length === 0 ? say.noTargets : aimed.length < group.members.length && say.untargeted(group.members.length - aimed.length),
    unplayable.size > 0 && say.unplayable([...unplayable].map(encounterNames(scenario)).join(", ")),
    playable.length > 0 && vary.length === 0 && say.noKnobs,
    asked.rising && say.rising(textsIn(asked.rising).map((path) => keysOf({}, path)).map(numberNames(scenario)).join(", ")),
  ].filter(Boolean);
  return (
    <GamePage title={say.title} lead={say.lead} asks={["balance", request]} asked={asked}>
      <Targets />
      <Card>
        <div class="row fields"><GroupSelect label={say.group} group={group} /><PlayControls /></div>
        {ticks("units").length > 0 && <fieldset class="ticks"><legend>{say.knobs}</legend>{ticks("units")}</fieldset>}
        {ticks("params").length > 0 && <fieldset class="ticks"><legend>{say.params}</legend>{ticks("params")}</fieldset>}
        <div class="row fields">
          <NumberField label={say.step} value={step} placeholder={say.auto} onChange={(next) => setKnobs({ knobs, step: next })} onClear={() => setKnobs({ knobs })} />
          <Button kind={answer.fresh ? undefined : "primary"} disabled={!request || answer.loading} onClick={start}>{say.run}</Button>
        </div>
        {notes.length > 0 && <Notice>{notes.map((note, at) => <p key={at}>{note}</p>)}</Notice>}
      </Card>
      <Fault problem={probe.problem} retry={probe.reload} />
      <Standing of={{ ...answer, fresh: answer.fresh && { warnings: answer.fresh.warnings.filter(({ code }) => !toldInResult.includes(code)) } }} label={say.searching} />
      {answer.fresh && <Result balance={answer.fresh} job={answer.job} />}
    </GamePage>
  );
}
