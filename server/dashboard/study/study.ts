// What the analysis views share: the open work's scenario, and the view's question about it.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Call } from "../api";
import { useAnalysis, type Analysis } from "../desk/analysis";
import type { Sampling } from "../desk/link";
import { changeWork, useQuestion, useWork } from "../desk/work";
import { useRoute } from "../router";
import { JsonFault, parseObject, pretty, type JsonObject } from "./json";
import { levers, statsOf, type Stat } from "./scenario";

export interface Draft {
  text: string;
  setText: (text: string) => void;
  /** While the text has a fault, the last value that had none. */
  value: JsonObject;
  fault: JsonFault | undefined;
}

/** `typed` is the value's text, if it was typed. */
export function useDraft(value: JsonObject, typed: string | undefined, onType: (value: JsonObject, typed: string) => void): Draft {
  const text = useMemo(() => typed ?? pretty(value), [typed, value]);
  const parsed = useMemo(() => (typed === undefined ? undefined : parseObject(typed)), [typed]);
  function setText(next: string) {
    const read = parseObject(next);
    onType(read instanceof JsonFault ? value : read, next);
  }
  return { text, setText, value, fault: parsed instanceof JsonFault ? parsed : undefined };
}

// How long an answer may be waited for once the question has moved on.
const patience = 250;

/** Lets a quick answer land before asking again, so that figures follow a slider while it moves. */
export function useLiveAnswer<T>(analysis: string, request: JsonObject | null): Analysis<T> {
  const [sent, setSent] = useState(request);
  const latest = useRef(request);
  latest.current = request;
  const answer = useAnalysis<T>(analysis, sent);
  const behind = JSON.stringify(sent) !== JSON.stringify(request);
  useEffect(() => {
    if (!behind) return;
    const timer = setTimeout(() => setSent(latest.current), answer.loading ? patience : 0);
    return () => clearTimeout(timer);
  }, [behind, answer.loading, sent]);
  return behind ? { ...answer, loading: true, problem: undefined, fresh: undefined } : answer;
}

export interface Study<T> {
  scenario: Draft;
  question: Draft;
  /** The likeliest to be tuned come first. */
  stats: Stat[];
  /** The whole request. */
  body: JsonObject;
  call: Call | null;
  answer: Analysis<T>;
  change: (changes: JsonObject) => void;
}

export function useStudy<T>(analysis: string, usualQuestion: (stats: Stat[], scenario: JsonObject) => JsonObject = () => ({})): Study<T> {
  const work = useWork();
  const view = useRoute().view || "overview";
  const scenario = useDraft(work.scenario, work.typed, (value, typed) => changeWork({ scenario: value, typed }));
  const stats = useMemo(() => levers(statsOf(work.scenario)), [work.scenario]);
  const [asked, setAsked] = useQuestion(view, usualQuestion(stats, work.scenario));
  const [typed, setTyped] = useQuestion<string | undefined>(`${view}.typed`, undefined);
  function keepQuestion(value: JsonObject, text?: string) {
    setAsked(value);
    setTyped(text);
  }
  const question = useDraft(asked, typed, keepQuestion);
  const [sampling] = useQuestion<Sampling>("sampling", {});
  const body = { ...(choosesMethod(analysis) && sampling), ...question.value, scenario: scenario.value };
  const call = (scenario.fault ?? question.fault) ? null : { path: `/v1/${analysis}`, body };
  const answer = useLiveAnswer<T>(analysis, call && body);
  const change = (changes: JsonObject) => question.fault ?? keepQuestion({ ...question.value, ...changes });
  return { scenario, question, stats, body, call, answer, change };
}

/** These two are about sampling itself. */
export function choosesMethod(analysis: string): boolean {
  return analysis !== "convergence" && analysis !== "replay";
}
