// One sampled trial, a step at a time.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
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

export const replayWords = defineWords(
  {
    title: "Replay", lead: "Step through one trial, blow by blow.", find: "Show", trial: "Trial", numbered: "The trial with this number",
    finds: { win: "The first win", loss: "The first loss", shortest: "The shortest", longest: "The longest" },
    outcomes: { win: "Win", loss: "Loss", draw: "Draw", fled: "Fled", timeout: "Timeout", finished: "Finished" },
    play: "Play", pause: "Pause", log: "Log", back: "Back", next: "Next", end: "To the end", step: "Step", cut: "The log stops short of the end.",
  },
  {
    title: "リプレイ", lead: "1回の試行を1手ずつ再生します。", find: "表示する試行", trial: "試行", numbered: "番号で指定",
    finds: { win: "最初の勝利", loss: "最初の敗北", shortest: "最短", longest: "最長" },
    outcomes: { win: "勝利", loss: "敗北", draw: "引き分け", fled: "逃走", timeout: "時間切れ", finished: "終了" },
    play: "再生", pause: "一時停止", log: "ログ", back: "戻る", next: "次へ", end: "最後へ", step: "ステップ", cut: "ログは途中で打ち切られています。",
  },
);

const linesAround = 100;
const beat = 350;

type Log = ReplayAnswer["log"];

function HpBars({ units = [], told }: { units: ReplayAnswer["units"]; told: Log }) {
  const wave = told.findLast((entry) => entry.wave)?.wave ?? 1;
  const present = units.filter((unit) => (unit.wave ?? wave) === wave && (!unit.reserve || told.some((entry) => entry.target === unit.name)));
  const side = (name: string) => present.filter((unit) => unit.side === name).map((unit) => {
    const own = told.filter((entry) => entry.target === unit.name);
    const most = Number(own.findLast((entry) => entry.event === "stat" && entry.stat === "max_hp")?.value ?? unit.max_hp);
    const hp = Math.min(most, own.findLast((entry) => entry.hp !== undefined)?.hp ?? unit.hp);
    return (
      <div key={unit.name} class={`hp ${unit.side} ${hp === 0 ? "muted" : ""}`}>
        <b>{unit.name}</b>
        <span class="numeric">{hp} / {most}</span>
        <progress aria-label={unit.name} value={hp} max={most} />
      </div>
    );
  });
  return units.length === 0 ? null : <div class="columns"><div class="stack">{side("player")}</div><div class="stack">{side("enemy")}</div></div>;
}

function Lines({ log, step, onPick }: { log: Log; step: number; onPick: (step: number) => void }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const line = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (line) list.current?.scrollTo(0, line.offsetTop - list.current.clientHeight / 2);
  }, [step, log]);
  const first = Math.max(0, step - linesAround);
  return (
    <ol class="log" ref={list} tabIndex={0} aria-label={useWords(replayWords).log}>
      {log.slice(first, step + linesAround).map((entry, at) => (
        <li key={first + at} aria-current={first + at + 1 === step ? "step" : undefined} onClick={() => onPick(first + at + 1)}>
          <span class="numeric">{entry.turn === log[first + at - 1]?.turn || entry.turn || ""}</span>{entry.text}
        </li>
      ))}
    </ol>
  );
}

export function Player({ answer }: { answer: ReplayAnswer }) {
  const say = useWords(replayWords);
  const [stepText, setStep] = useParam("step", "1");
  const [playing, setPlaying] = useState(false);
  const last = answer.log.length;
  const step = Math.max(1, Math.min(last, Math.floor(Number(stepText)) || 1));
  const told = answer.log.slice(0, step);
  useEffect(() => {
    if (step >= last) setPlaying(false);
    const timer = playing && step < last ? setTimeout(() => setStep(String(step + 1)), beat) : undefined;
    return () => clearTimeout(timer);
  }, [playing, step, last]);
  const aside = <><Badge tone={answer.outcome === "win" ? "good" : "plain"}>{say.outcomes[answer.outcome]}</Badge><MethodBadge method="sampled" /></>;
  return (
    <Card title={`${say.trial} ${answer.trial}`} aside={aside}>
      <div class="row">
        <Button repeats disabled={step === 1} onClick={() => setStep(String(step - 1))}>{say.back}</Button>
        <Button repeats kind="primary" disabled={step >= last} onClick={() => setStep(String(step + 1))}>{say.next}</Button>
        <Button disabled={step >= last} onClick={() => setPlaying(!playing)}>{playing ? say.pause : say.play}</Button>
        <Button disabled={step >= last} onClick={() => setStep(String(last))}>{say.end}</Button>
        <input type="range" aria-label={say.step} min={1} max={last} value={step} aria-valuetext={told.at(-1)?.text} onInput={(event) => setStep(event.currentTarget.value)} />
        <span class="muted numeric">{step} / {last}</span>
      </div>
      <HpBars units={answer.units} told={told} />
      <Lines log={answer.log} step={step} onPick={(picked) => setStep(String(picked))} />
      {answer.truncated && <Notice tone="warn">{say.cut}</Notice>}
    </Card>
  );
}

export function Replay() {
  const say = useWords(replayWords);
  const study = useStudy<ReplayAnswer>("replay", "replay", () => ({ trial: 0 }));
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
  return <StudyPage title={say.title} lead={say.lead} study={study} controls={controls}>{(answer) => <Player answer={answer} />}</StudyPage>;
}
