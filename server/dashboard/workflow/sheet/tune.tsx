// Step 3: one job tunes every enemy, and the designer chooses which results to keep.
import { ask, send, useAnswer } from "../../api";
import { percent, plain } from "../../format";
import { defineWords, useWords } from "../../i18n";
import { setParams, useParam } from "../../router";
import { Button, NumberField, Select } from "../../widgets/controls";
import { Card, Empty } from "../../widgets/layout";
import { Badge, MethodBadge, Notice, ProblemBox } from "../../widgets/status";
import { useAction } from "../action";
import { isUnfinished, jobPath, JobProgress, submission, useJob, type Job } from "../job";
import { Check, LongTable } from "../parts";
import { Change } from "../review";
import { Achieved, caseOf, StatusBadge, tuningsOf, type TuneAnswer, type Tuning } from "../tuning";
import { isSame } from "../value-set";
import { matchupsCall, useGoal, useStatNames, type Fight } from "./fight";
import { Omissions, type MatchupsAnswer } from "./matchups";

const words = defineWords(
  {
    goal: "Target", target: "The player should win (%)", stat: "By changing each enemy’s", run: "Tune every enemy", cancel: "Cancel",
    waiting: "Choose a target, and every enemy is tuned to it. Nothing is published until you say so.",
    outdated: "The sheet, the player or the target has changed since the last tune. Tune again.",
    summary: (tuned: number, all: number) => `${tuned} of ${all} on target`, enemy: "Enemy", now: (stat: string) => `${stat} now`, tuned: "Tuned", change: "Change",
    rateNow: "Win rate now", rateTuned: "Win rate tuned", status: "Status", method: "Method", results: "Tuned enemies",
    missed: "Enemies that miss the target are left out, and keep their numbers, unless you tick them.",
    cliff: (stat: string, one: string, other: string) => `One step of ${stat} jumps over the target: ${one}, ${other}. Try another stat.`,
    stalemate: "Stalemate", timeouts: "Some of these fights run out of turns with no winner. Check that both sides can do damage.",
    gives: (value: string, rate: string) => `${value} gives ${rate}`,
    unreachable: (stat: string, best: string) => `No ${stat} that was tried reaches the target. At best, ${best}. Try another stat.`,
  },
  {
    goal: "目標", target: "プレイヤーの勝率（%）", stat: "調整する敵のステータス", run: "すべての敵を調整", cancel: "中止",
    waiting: "目標を決めると、すべての敵をそれに合わせて調整します。確認するまで公開はされません。",
    outdated: "前回の調整の後に、シート、プレイヤー、または目標が変わりました。もう一度調整してください。",
    summary: (tuned, all) => `${all} 体中 ${tuned} 体が目標達成`, enemy: "敵", now: (stat) => `現在の${stat}`, tuned: "調整後", change: "変化",
    rateNow: "現在の勝率", rateTuned: "調整後の勝率", status: "状態", method: "計算方法", results: "調整した敵",
    missed: "目標に届かない敵は、チェックを入れない限り公開されず、元の値のままです。",
    cliff: (stat, one, other) => `${stat}を 1 段階変えると目標を飛び越えます（${one}、${other}）。別のステータスを試してください。`,
    stalemate: "決着せず", timeouts: "決着がつかない戦闘があります。双方がダメージを与えられるか確認してください。",
    gives: (value, rate) => `${value} で ${rate}`,
    unreachable: (stat, best) => `試したどの${stat}でも目標に届きません。最も近いのは ${best} です。別のステータスを試してください。`,
  },
);

/** The job kept under this name in the address. It counts only if it asked just what `request` asks. */
export function useTuneJob(param: string, request: object) {
  const [id, setId] = useParam(param);
  const { job, result, problem, reload } = useJob<TuneAnswer>(id);
  const { run, ...submitting } = useAction();
  const isCurrent = job !== undefined && isSame(job.request, JSON.parse(JSON.stringify(request)));
  return {
    job: isCurrent ? job : undefined,
    answer: isCurrent ? result : undefined,
    isOutdated: job !== undefined && !isCurrent,
    isLoading: submitting.busy || (id !== "" && !job && !problem),
    problem: submitting.problem ?? problem,
    reload,
    start: () => run(() => ask<Job>(submission("tune", request)), (started) => setId(started.id)),
  };
}

export type TuneJob = ReturnType<typeof useTuneJob>;

export function JobState({ tune: { job, problem, reload } }: { tune: TuneJob }) {
  const say = useWords(words);
  const cancelling = useAction();
  const trouble = job?.error ?? job?.paused;
  return (
    <>
      <ProblemBox problem={problem ?? cancelling.problem} retry={reload} />
      {trouble && <Notice tone="bad">{trouble.detail}</Notice>}
      {job && isUnfinished(job) && (
        <div class="row">
          <div class="grow"><JobProgress job={job} /></div>
          <Button onClick={() => cancelling.run(() => send({ path: jobPath(job.id, "/cancel"), method: "POST" }))}>{say.cancel}</Button>
        </div>
      )}
    </>
  );
}

const stalemateCodes = ["stalemate", "timeouts"];

function isStalemate({ warnings }: Tuning): boolean {
  return warnings.some(({ code }) => stalemateCodes.includes(code));
}

function isOnTarget(row: Tuning): boolean {
  return row.status === "tuned" && !isStalemate(row);
}

/** Those on target are chosen, and the rest are not, unless the designer has flipped them in this very job. */
export function useChoice(job: Job | undefined) {
  const [text, setText] = useParam("flip", "[]");
  const [forJob, ...names] = JSON.parse(text) as string[];
  const flipped = forJob === job?.id ? names : [];
  return {
    isChosen: (row: Tuning) => isOnTarget(row) !== flipped.includes(caseOf(row)),
    flip(row: Tuning) {
      const name = caseOf(row);
      setText(JSON.stringify([job?.id, ...(flipped.includes(name) ? flipped.filter((each) => each !== name) : [...flipped, name])]));
    },
  };
}

function Verdict({ row }: { row: Tuning }) {
  const say = useWords(words);
  const { stat, target } = useGoal();
  const name = useStatNames()(stat);
  type Point = Tuning["neighbours"][number];
  const gives = ({ values, metrics }: Point) => say.gives(plain(Object.values(values)[0]), percent(metrics.win_rate));
  const isAbove = ({ metrics }: Point) => (metrics.win_rate ?? 0) > target / 100;
  const across = row.neighbours.find((point) => isAbove(point) !== isAbove(row));
  return (
    <>
      {isStalemate(row) ? <Badge tone="warn">{say.stalemate}</Badge> : <StatusBadge status={row.status} />}
      {row.status !== "tuned" && <p class="reason">{row.status === "cliff" && across ? say.cliff(name, gives(row), gives(across)) : say.unreachable(name, gives(row))}</p>}
      {isStalemate(row) && <p class="reason">{say.timeouts}</p>}
      {row.warnings.filter(({ code }) => !stalemateCodes.includes(code)).map(({ message }, at) => <p key={at} class="reason">{message}</p>)}
    </>
  );
}

function Results({ fight, job, answer }: { fight: Fight; job: Job; answer: TuneAnswer }) {
  const say = useWords(words);
  const { stat } = useGoal();
  const statName = useStatNames()(stat);
  const { isChosen, flip } = useChoice(job);
  const present = useAnswer<MatchupsAnswer>(matchupsCall(fight, [fight.player], fight.enemies)).value;
  const rows = tuningsOf(answer).map((row, at) => ({ row, at, before: fight.enemies[at]?.[stat], after: Object.values(row.values)[0] }));
  const tuned = rows.filter(({ row }) => isOnTarget(row)).length;
  return (
    <Card title={say.summary(tuned, rows.length)}>
      {tuned < rows.length && <Notice tone="warn">{say.missed}</Notice>}
      <LongTable label={say.results} rows={rows} columns={[
        { title: say.enemy, cell: ({ row }) => <Check checked={isChosen(row)} onChange={() => flip(row)}>{caseOf(row)}</Check> },
        { title: say.now(statName), numeric: true, cell: ({ before }) => <span class="muted">{before}</span> },
        { title: say.tuned, numeric: true, cell: ({ after }) => <strong>{plain(after)}</strong> },
        { title: say.change, numeric: true, cell: ({ before, after }) => <Change before={before} after={after} /> },
        { title: say.rateNow, numeric: true, cell: ({ at }) => <span class="muted">{present?.intervals && "≈ "}{percent(present?.win_rate[0]?.[at])}</span> },
        { title: say.rateTuned, numeric: true, cell: ({ row }) => <Achieved tuning={row} metric="win_rate" /> },
        { title: say.status, cell: ({ row }) => <Verdict row={row} /> },
        { title: say.method, cell: ({ row }) => <MethodBadge method={row.method} trials={row.trials} /> },
      ]} />
    </Card>
  );
}

export function TuneAll({ fight, tune }: { fight: Fight; tune: TuneJob }) {
  const say = useWords(words);
  const statName = useStatNames();
  const { stat, target } = useGoal();
  const { job, answer } = tune;
  const stats = new Set([stat, ...fight.needed.filter((each) => fight.enemies.every((enemy) => typeof enemy[each] === "number"))]);
  const isWorking = tune.isLoading || (job !== undefined && isUnfinished(job));
  return (
    <>
      <Card title={say.goal}>
        <div class="row fields">
          <NumberField label={say.target} value={target} onChange={(value) => setParams({ target: String(value) })} />
          <Select label={say.stat} value={stat} onChange={(next) => setParams({ stat: next })} options={[...stats].map((each) => [each, statName(each)])} />
          <Button kind={answer ? undefined : "primary"} disabled={isWorking} onClick={tune.start}>{say.run}</Button>
        </div>
        <JobState tune={tune} />
      </Card>
      <Omissions fight={fight} />
      {job && answer ? <Results key={job.id} fight={fight} job={job} answer={answer} />
        : !isWorking && job?.state !== "succeeded" && <Empty>{tune.isOutdated ? say.outdated : say.waiting}</Empty>}
    </>
  );
}
