// An analysis for a view to show, however long it takes.
import { useEffect, useRef, useState } from "preact/hooks";
import { apiKey, ask, asProblem, useRetry, type Answer, type Problem } from "../api";
import { language } from "../i18n";
import { getRoute } from "../router";
import { useStore } from "../store";
import { isUnfinished, jobPath, type Advance } from "../workflow/job";
import { abandon, answer, type News } from "./asking";
import { digest } from "./ids";
import { dropTicket } from "./tickets";

export interface Analysis<T, Row = unknown> extends Answer<T> {
  /** The id of the present request's job, if it has one. */
  job: string | undefined;
  /** That job, while it is unfinished. */
  progress: Advance | undefined;
  /** The rows that it has finished so far. Use the answer's own once that has come. */
  rows: Row[];
  isWaiting: boolean;
  /** `reload` starts it again. */
  isCancelled: boolean;
  cancel: () => void;
}

interface AnalysisOptions {
  /** Milliseconds of quiet before asking. */
  delay?: number;
  /** For what is known to be slow, or is to be published. */
  asJob?: boolean;
}

interface State<T> extends News {
  asked?: string;
  value?: T | undefined;
  problem?: Problem;
  isOver?: boolean;
}

const claimingTime = 2000;

/** By view and analysis: questions whose view was left. Their jobs run on, until that view has another question. */
const leftBehind = new Map<string, Set<string>>();

function useOnlyWantedJob(analysis: string, question: string | undefined): void {
  const last = useRef(question);
  const place = useRef(`${getRoute().view} ${analysis}`).current;
  useEffect(() => {
    if (last.current !== undefined && last.current !== question) abandon(last.current);
    last.current = question;
    if (question === undefined) return;
    leftBehind.get(place)?.delete(question);
    // The view's other questions claim their jobs first.
    const timer = setTimeout(() => {
      leftBehind.get(place)?.forEach(abandon);
      leftBehind.delete(place);
    }, claimingTime);
    return () => clearTimeout(timer);
  }, [question]);
  useEffect(() => () => {
    if (last.current !== undefined) leftBehind.set(place, new Set(leftBehind.get(place)).add(last.current));
  }, []);
}

/** Like useAnswer. A slow question becomes a job, which is found again after a reload. A null request asks nothing. */
export function useAnalysis<T, Row = unknown>(analysis: string, request: object | null, { delay = 0, asJob = false }: AnalysisOptions = {}): Analysis<T, Row> {
  const [round, setRound] = useState(0);
  const [last, setLast] = useState<State<T>>({});
  const text = JSON.stringify([analysis, request]);
  const id = digest(text);
  const asked = JSON.stringify([useStore(apiKey), useStore(language), asJob, round]) + text;
  useOnlyWantedJob(analysis, request ? id : undefined);
  useEffect(() => {
    if (!request) return;
    const controller = new AbortController();
    const { signal } = controller;
    const tell = (news: State<T>) => signal.aborted || setLast((old) => ({ ...(old.asked === asked ? old : { value: old.value }), ...news, asked }));
    const timer = setTimeout(() => {
      answer<T>({ analysis, request, id, asJob }, tell, signal).then(
        (value) => tell({ value, isOver: true, isWaiting: false }),
        (error: unknown) => tell({ problem: asProblem(error), isOver: true, isWaiting: false }),
      );
    }, delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [asked]);
  const { job, rows = [], problem, isOver = false, isWaiting = false }: State<T> = last.asked === asked ? last : {};
  const isCancelled = job?.state === "cancelled";
  const askAgain = () => setRound((count) => count + 1);
  useRetry(problem, askAgain);
  return {
    value: last.value,
    fresh: isOver && !problem ? last.value : undefined,
    problem,
    loading: request !== null && !isOver,
    job: job?.id,
    progress: job && isUnfinished(job) && !isOver ? job : undefined,
    rows: rows as Row[],
    isWaiting,
    isCancelled,
    cancel: () => void (job && ask({ path: jobPath(job.id, "/cancel"), method: "POST" }).catch(() => undefined)),
    reload() {
      // A job that has ended is run again. After a fault, the one that may still be running is looked for.
      if (isOver && !problem) dropTicket(id);
      askAgain();
    },
  };
}
