// One sampled trial, a step at a time.
import { useLayoutEffect, useRef } from "preact/hooks";
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { setParams, useParam } from "../router";
import { Button, NumberField, Select } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { Badge, MethodBadge, Notice } from "../widgets/status";
import type { ReplayAnswer } from "./answers";
import { StudyPage } from "./frame";
import type { JsonObject } from "./json";
import { useStudy } from "./study";

const words = defineWords(
  {
    title: "Replay", lead: "Step through one trial, blow by blow.", find: "Show", trial: "Trial", numbered: "The trial with this number",
    finds: { win: "The first win", loss: "The first loss", shortest: "The shortest", longest: "The longest" },
    outcomes: { win: "Win", loss: "Loss", draw: "Draw", fled: "Fled", timeout: "Timeout", finished: "Finished" },
    back: "Back", next: "Next", end: "To the end", step: "Step", cut: "The log stops short of the end.",
  },
  {
    title: "リプレイ", lead: "1回の試行を1手ずつ再生します。", find: "表示する試行", trial: "試行", numbered: "番号で指定",
    finds: { win: "最初の勝利", loss: "最初の敗北", shortest: "最短", longest: "最長" },
    outcomes: { win: "勝利", loss: "敗北", draw: "引き分け", fled: "逃走", timeout: "時間切れ", finished: "終了" },
    back: "戻る", next: "次へ", end: "最後へ", step: "ステップ", cut: "ログは途中で打ち切られています。",
  },
);

const linesShown = 200;

function HpBars({ units = [], told }: { units: ReplayAnswer["units"]; told: ReplayAnswer["log"] }) {
  const side = (name: string) => units.filter((unit) => unit.side === name).map((unit) => {
    const hp = told.findLast((entry) => entry.target === unit.name && entry.hp !== undefined)?.hp ?? unit.hp;
    return (
      <div key={unit.name} class={`hp ${unit.side}`}>
        <b>{unit.name}</b>
        <span class="numeric">{hp} / {unit.max_hp}</span>
        <progress aria-label={unit.name} value={hp} max={unit.max_hp} />
      </div>
    );
  });
  return units.length === 0 ? null : <div class="columns"><div class="stack">{side("player")}</div><div class="stack">{side("enemy")}</div></div>;
}

function Player({ answer }: { answer: ReplayAnswer }) {
  const say = useWords(words);
  const [stepText, setStep] = useParam("step", "1");
  const last = answer.log.length;
  const step = Math.max(1, Math.min(last, Math.floor(Number(stepText)) || 1));
  const told = answer.log.slice(0, step);
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [step, answer]);
  const aside = <><Badge tone={answer.outcome === "win" ? "good" : "plain"}>{say.outcomes[answer.outcome]}</Badge><MethodBadge method="sampled" /></>;
  return (
    <Card title={`${say.trial} ${answer.trial}`} aside={aside}>
      <HpBars units={answer.units} told={told} />
      <div class="row">
        <Button disabled={step === 1} onClick={() => setStep(String(step - 1))}>{say.back}</Button>
        <Button kind="primary" disabled={step >= last} onClick={() => setStep(String(step + 1))}>{say.next}</Button>
        <Button disabled={step >= last} onClick={() => setStep(String(last))}>{say.end}</Button>
        <input type="range" aria-label={say.step} min={1} max={last} value={step} onInput={(event) => setStep(event.currentTarget.value)} />
        <span class="muted numeric">{step} / {last}</span>
      </div>
      <ol class="log" ref={list} tabIndex={0}>
        {told.slice(-linesShown).map((entry, at) => <li key={at}><span class="numeric">{entry.turn}</span>{entry.text}</li>)}
      </ol>
      {answer.truncated && <Notice tone="warn">{say.cut}</Notice>}
    </Card>
  );
}

export function Replay() {
  const say = useWords(words);
  const study = useStudy<ReplayAnswer>("replay", () => ({ trial: 0 }));
  const { find = "", trial = 0 } = study.question.value;
  const show = (choice: JsonObject) => {
    study.change({ find: undefined, trial: undefined, ...choice });
    setParams({ step: undefined });
  };
  const controls = (
    <>
      <Select label={say.find} value={plain(find)} options={[["", say.numbered], ...Object.entries(say.finds)]}
        onChange={(next) => show(next ? { find: next } : { trial: 0 })} />
      {!find && <NumberField label={say.trial} value={Number(trial)} onChange={(next) => show({ trial: next })} />}
    </>
  );
  return <StudyPage title={say.title} lead={say.lead} study={study} controls={controls} alwaysSampled>{(answer) => <Player answer={answer} />}</StudyPage>;
}
