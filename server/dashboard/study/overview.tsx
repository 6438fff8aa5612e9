// The opening view: how the scenario plays now, and how that changes with one stat.
import { defineWords, useWords } from "../i18n";
import { useParam } from "../router";
import { Card } from "../widgets/layout";
import { MethodBadge } from "../widgets/status";
import type { Evaluation, Result } from "./answers";
import { StatSelect, StudyPage } from "./frame";
import type { JsonObject } from "./json";
import { Checks, Standings, Waves } from "./kinds";
import { between, figure, useMetricName } from "./metrics";
import { levers, statsOf } from "./scenario";
import { useStudy } from "./study";
import { Sweep } from "./sweep";

const words = defineWords(
  {
    title: "Overview", lead: "Move a stat, and the answer follows.", curve: "Difficulty curve", over: "Over", interval: "95% interval",
    exact: "Every outcome counted, with no sampling error.",
  },
  {
    title: "概要", lead: "ステータスを動かすと、結果がすぐに変わります。", curve: "難易度曲線", over: "横軸", interval: "95%区間",
    exact: "すべての展開を数えた、誤差のない値です。",
  },
);

const rareEndings = ["draw_rate", "fled_rate", "timeout_rate"];

function Headline({ result }: { result: Result }) {
  const say = useWords(words);
  const name = useMetricName();
  const { win_rate: winRate, ...rest } = result.metrics;
  const others = Object.entries(rest).filter(([metric, value]) => value !== 0 || !rareEndings.includes(metric));
  return (
    <Card>
      <div class="headline">
        <div>
          <div class="row"><h2>{name("win_rate")}</h2><MethodBadge method={result.method} trials={result.trials} /></div>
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
  const [over, setOver] = useParam("over");
  const { request } = answer.provenance;
  // A stat that `set` replaces is not played at the value that the scenario gives it.
  const replaced = Object.keys(request.set ?? {});
  const stats = levers(statsOf(request.scenario as JsonObject)).filter(({ path }) => !replaced.some((other) => `${path}.`.startsWith(`${other}.`)));
  const stat = stats.find(({ path }) => path === over) ?? stats[0];
  if (!stat) return null;
  const choice = <div class="inline"><StatSelect label={say.over} stats={stats} value={stat.path} onChange={({ path }) => setOver(path)} /></div>;
  return <Sweep title={say.curve} request={request} stat={stat} result={answer} metric="win_rate" aside={choice} />;
}

export function Overview() {
  const say = useWords(words);
  return (
    <StudyPage title={say.title} lead={say.lead} study={useStudy<Evaluation>("evaluate")}>
      {(answer) => (
        <>
          {answer.metrics.win_rate !== null && <Headline result={answer} />}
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
