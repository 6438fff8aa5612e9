// What the analysis views share: the open work's scenario, and the view's question about it.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Call } from "../api";
import { useAnalysis, type Analysis } from "../desk/analysis";
import { linkTo, type Sampling } from "../desk/link";
import { changeWork, useQuestion, useWork } from "../desk/work";
import { useDraft, type Draft } from "../forms/json-editor";
import { useFight } from "../game/play";
import type { Params } from "../router";
import { isSame } from "../tree";
import { buildsOn } from "../workflow/builds-on";
import { follow, namedIn, type Known } from "./follow";
import { JsonFault, parseObject, type Json, type JsonObject } from "./json";
import { levers, statsOf, type Stat } from "./scenario";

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
  return behind ? { ...answer, loading: request !== null, problem: undefined, fresh: undefined } : answer;
}

/** A view's question, as the work keeps it. What the designer has not chosen is left to the usual question, and so follows the scenario. */
interface Kept {
  /** In place of the usual question: one that was typed, or came with a link. */
  whole?: JsonObject | undefined;
  /** Made with the controls. */
  changes?: JsonObject | undefined;
  typed?: string | undefined;
  /** The kind of game that it was asked of, and the stats that it names. Absent if it came with the work. */
  of?: { kind: Json | undefined; stats: Known[] };
}

type Usual = (stats: Stat[], scenario: JsonObject) => JsonObject;

function useFollowingQuestion(view: string, stats: Stat[], usual: JsonObject, encounter: Json | undefined) {
  const { scenario, original } = useWork();
  const [kept, keep] = useQuestion<Kept>(view, {});
  const of = kept.of ?? { kind: original.kind, stats: kept.whole ? namedIn(kept.whole, statsOf(original, encounter)) : [] };
  const { whole, changes, typed }: Kept = (of.kind ?? "battle") === (scenario.kind ?? "battle") ? kept : {};
  const now = { whole: whole && follow(whole, of.stats, stats, usual), changes: changes && follow(changes, of.stats, stats, usual) };
  const value = { ...(now.whole ?? usual), ...now.changes };
  const write = (next: Kept) => keep({ ...next, of: { kind: scenario.kind, stats: namedIn({ ...next.whole, ...next.changes }, stats) } });
  const isAsTyped = typed !== undefined && [parseObject(typed)].every((read) => read instanceof JsonFault || isSame(read, value));
  const draft = useDraft(value, isAsTyped ? typed : undefined, (read, text) => write({ whole: read, typed: text }));
  return { draft, change: (more: JsonObject) => draft.fault ?? write({ whole: now.whole, changes: { ...now.changes, ...more } }) };
}

export interface Study<T> {
  analysis: string;
  scenario: Draft;
  question: Draft;
  /** The likeliest to be tuned come first. */
  stats: Stat[];
  /** The whole request. */
  body: JsonObject;
  call: Call | null;
  share: () => Params;
  answer: Analysis<T>;
  change: (changes: JsonObject) => void;
}

/** `complete` fills in what the view lets a question leave out. */
export function useStudy<T>(view: string, analysis: string, usual: Usual = () => ({}), complete?: (question: JsonObject, stats: Stat[]) => JsonObject): Study<T> {
  const work = useWork();
  const scenario = useDraft(work.scenario, work.typed, (value, typed) => changeWork({ scenario: value, typed }));
  const fight = useFight();
  const stats = useMemo(() => levers(statsOf(work.scenario, fight.encounter)), [work.scenario, fight.encounter]);
  const { draft: question, change } = useFollowingQuestion(view, stats, usual(stats, work.scenario), fight.encounter);
  const [sampling] = useQuestion<Sampling>("sampling", {});
  const asked = complete?.(question.value, stats) ?? question.value;
  const body = {
    ...(choosesMethod(analysis) && sampling),
    ...(analysis !== "matchups" && fight),
    ...(analysis === "tune" && buildsOn(work)),
    ...asked,
    scenario: scenario.value,
  };
  const call = (scenario.fault ?? question.fault) ? null : { path: `/v1/${analysis}`, body };
  const answer = useLiveAnswer<T>(analysis, call && body);
  const share = () => ({
    ...linkTo(scenario.value, asked, sampling),
    over: work.questions.over as string | undefined,
    choices: fight.encounter && JSON.stringify({ encounter: fight.encounter, play: work.questions.play }),
  });
  return { analysis, scenario, question, stats, body, call, share, answer, change };
}

/** These two are about sampling itself. */
export function choosesMethod(analysis: string): boolean {
  return analysis !== "convergence" && analysis !== "replay";
}
