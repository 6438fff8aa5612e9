// What the analysis views share: a scenario and a question, both kept in the address exactly as typed.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useAnswer, type Answer, type Call } from "../api";
import { useParam } from "../router";
import { JsonFault, parseObject, pretty, type JsonObject } from "./json";
import { levers, plainDuel, statsOf, type Stat } from "./scenario";

export interface Draft {
  text: string;
  setText: (text: string) => void;
  /** Empty while the text has a fault. */
  value: JsonObject;
  fault: JsonFault | undefined;
}

export function useDraft(name: string, initial: JsonObject): Draft {
  const [text, setText] = useParam(name, pretty(initial));
  const parsed = useMemo(() => parseObject(text), [text]);
  return parsed instanceof JsonFault ? { text, setText, value: {}, fault: parsed } : { text, setText, value: parsed, fault: undefined };
}

// How long an answer may be waited for once the question has moved on.
const patience = 250;

/** Lets a quick answer land before asking again, so that figures follow a slider while it moves. */
export function useLiveAnswer<T>(call: Call | null): Answer<T> {
  const [sent, setSent] = useState(call);
  const latest = useRef(call);
  latest.current = call;
  const answer = useAnswer<T>(sent);
  const behind = JSON.stringify(sent) !== JSON.stringify(call);
  useEffect(() => {
    if (!behind) return;
    const timer = setTimeout(() => setSent(latest.current), answer.loading ? patience : 0);
    return () => clearTimeout(timer);
  }, [behind, answer.loading, sent]);
  return behind ? { ...answer, loading: true, problem: undefined } : answer;
}

export interface Study<T> {
  scenario: Draft;
  question: Draft;
  /** The likeliest to be tuned come first. */
  stats: Stat[];
  /** The whole request. */
  body: JsonObject;
  call: Call | null;
  answer: Answer<T>;
  change: (changes: JsonObject) => void;
}

export function useStudy<T>(analysis: string, usualQuestion: (stats: Stat[], scenario: JsonObject) => JsonObject = () => ({})): Study<T> {
  const scenario = useDraft("scenario", plainDuel);
  const stats = useMemo(() => levers(statsOf(scenario.value)), [scenario.text]);
  const question = useDraft("ask", usualQuestion(stats, scenario.value));
  const [method] = useParam("method");
  const [trials] = useParam("trials");
  const sampling = choosesMethod(analysis) ? { ...(method && { method }), ...(trials && { trials: Number(trials) }) } : {};
  const body = { ...sampling, ...question.value, scenario: scenario.value };
  const call = (scenario.fault ?? question.fault) ? null : { path: `/v1/${analysis}`, body };
  const answer = useLiveAnswer<T>(call);
  const change = (changes: JsonObject) => question.fault ?? question.setText(pretty({ ...question.value, ...changes }));
  return { scenario, question, stats, body, call, answer, change };
}

/** These two are about sampling itself. */
export function choosesMethod(analysis: string): boolean {
  return analysis !== "convergence" && analysis !== "replay";
}
