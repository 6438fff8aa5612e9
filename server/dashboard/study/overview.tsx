// How the scenario plays now, and how that changes with one stat.
import { changeScenario, useQuestion, useWork } from "../desk/work";
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { listAt, objectAt, withValue } from "../tree";
import { Select } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { MethodBadge } from "../widgets/status";
import type { Evaluation } from "./answers";
import { StatSelect, StudyPage } from "./frame";
import type { JsonObject } from "./json";
import { Checks, Standings, Waves } from "./kinds";
import { between, figure, useMetricName } from "./metrics";
import { levers, statsOf } from "./scenario";
import { Strategies } from "./strategy";
import { useStudy } from "./study";
import { Sweep } from "./sweep";

const words = defineWords(
  {
    title: "Overview", lead: "Move a stat, and the answer follows.", curve: "Difficulty curve", over: "Over", interval: "95% interval",
    exact: "Every outcome counted, with no sampling error.", job: "Job", ofJob: (metric: string, job: string) => `${metric} as ${job}`,
  },
  {
    title: "概要", lead: "ステータスを動かすと、結果がすぐに変わります。", curve: "難易度曲線", over: "横軸", interval: "95%区間",
    exact: "すべての展開を数えた、誤差のない値です。", job: "ジョブ", ofJob: (metric, job) => `${job} の${metric}`,
  },
);

const rareEndings = ["draw_rate", "fled_rate", "timeout_rate"];

/** An adventure may spell the key either way, and need not name its only job. */
function jobKey(scenario: JsonObject): string {
  return "jobId" in objectAt(scenario, "player") ? "jobId" : "job_id";
}

function jobOf(request: JsonObject): string | undefined {
  const scenario = objectAt(request, "scenario");
  const key = jobKey(scenario);
  const id = objectAt(request, "set")[`player.${key}`] ?? objectAt(scenario, "player")[key] ?? objectAt(scenario, "jobs", "0").id;
  return scenario.kind === "adventure" && id !== undefined ? plain(id) : undefined;
}

function JobSelect() {
  const { scenario } = useWork();
  const jobs = listAt(scenario, "jobs").map((job) => plain(objectAt(job).id ?? ""));
  return (
    <Select label={useWords(words).job} value={jobOf({ scenario }) ?? ""} options={jobs.map((job) => [job, job])}
      onChange={(job) => changeScenario(withValue(scenario, ["player", jobKey(scenario)], job))} />
  );
}

export function Headline({ result }: { result: Evaluation }) {
  const say = useWords(words);
  const name = useMetricName();
  const job = jobOf(result.provenance.request);
  const { win_rate: winRate, ...rest } = result.metrics;
  const others = Object.entries(rest).filter(([metric, value]) => value !== 0 || !rareEndings.includes(metric));
  return (
    <Card>
      <div class="headline">
        <div>
          <div class="row"><h2>{job ? say.ofJob(name("win_rate"), job) : name("win_rate")}</h2><MethodBadge method={result.method} trials={result.trials} /></div>
          <output class="hero" aria-label={name("win_rate")}>{figure("win_rate", winRate)}</output>
          <p class="muted">{result.intervals ? `${say.interval} ${between("win_rate", result.intervals.win_rate)}` : result.method === "exact" && say.exact}</p>
        </div>
        <dl>
          {others.map(([metric, value]) => (
            <div key={metric}>
              <dt>{name(metric)}</dt>
              <dd>{figure(metric, value)}<small>{between(metric, result.intervals?.[metric])}</small></dd>
            </div>
          ))}
        </dl>
      </div>
    </Card>
  );
}

function Difficulty({ answer }: { answer: Evaluation }) {
  const say = useWords(words);
  const [over, setOver] = useQuestion("over", "");
  const { request } = answer.provenance;
  // A stat that `set` replaces is not played at the value that the scenario gives it.
  const replaced = Object.keys(request.set ?? {});
  const stats = levers(statsOf(objectAt(request, "scenario"), request.encounter)).filter(({ path }) => !replaced.some((other) => `${path}.`.startsWith(`${other}.`)));
  const stat = stats.find(({ path }) => path === over) ?? stats[0];
  if (!stat) return null;
  const choice = <div class="inline"><StatSelect label={say.over} stats={stats} value={stat.path} onChange={({ path }) => setOver(path)} /></div>;
  return <Sweep title={say.curve} request={request} stat={stat} result={answer} metric="win_rate" aside={choice} />;
}

export function Overview() {
  const say = useWords(words);
  const study = useStudy<Evaluation>("overview", "evaluate");
  return (
    <StudyPage title={say.title} lead={say.lead} study={study} controls={study.scenario.value.kind === "adventure" ? <JobSelect /> : undefined}>
      {(answer) => (
        <>
          {answer.metrics.win_rate !== null && <Headline result={answer} />}
          {answer.strategy && <Strategies strategies={answer.strategy} />}
          {answer.checks && <Checks checks={answer.checks} />}
          {answer.waves && <Waves waves={answer.waves} result={answer} />}
          {answer.characters && <Standings standings={answer.characters} answer={answer} />}
          {answer.seats && <Standings standings={answer.seats} answer={answer} />}
          {answer.metrics.win_rate !== null && <Difficulty answer={answer} />}
        </>
      )}
    </StudyPage>
  );
}
