// A survey of a party that learns takes seconds an encounter, and gives no row until it has them all. So it is asked a few
// encounters at a time, which gives the same figures, and without their targets, so that a new target needs no new training.
// The rows are then held to the bands of the quick survey, and spikes are marked, by the rules in docs/games.md.
import { useEffect, useMemo, useState } from "preact/hooks";
import { useAnalysis, type Analysis } from "../desk/analysis";
import { digest } from "../desk/ids";
import type { JsonObject } from "../study/json";
import type { Survey, SurveyRow } from "./answers";
import { encountersOf } from "./game";

const mostBatches = 12;
const spikeDrop = 0.2;
// Training is not started for each of several clicks in a row.
const firstDelay = 500;

function judged({ at, error, ...row }: SurveyRow, quick: SurveyRow | undefined): SurveyRow {
  const { metrics = {}, intervals, method, trials, stalemate } = row;
  const result = { at, metrics, intervals, method, trials };
  if (error ?? quick?.error?.path.includes(".target")) return { at, error: error ?? quick?.error };
  if (!quick?.band) return result;
  const bands = Object.entries(quick.band).map(([metric, [low, high]]) => ({ metric, low: low ?? -Infinity, high: high ?? Infinity }));
  const missed = bands.filter(({ metric, low, high }) => !((metrics[metric] ?? NaN) >= low && (metrics[metric] ?? NaN) <= high)).map(({ metric }) => metric);
  const uncertain = bands.some(({ metric, low, high }) => [low, high].some((end) => (intervals?.[metric]?.[0] ?? end) < end && end < (intervals?.[metric]?.[1] ?? end)));
  return { ...result, band: quick.band, out_of_band: missed, on_target: missed.length === 0 && !stalemate, stalemate, uncertain };
}

function withSpikes(rows: SurveyRow[]): SurveyRow[] {
  const played = rows.filter(({ error }) => !error);
  const rate = ({ metrics }: SurveyRow) => metrics?.win_rate ?? NaN;
  const end = (row: SurveyRow, at: 0 | 1) => row.intervals?.win_rate?.[at] ?? rate(row);
  const spikes = new Map(played.flatMap((row, at) => {
    const beside = [played[at - 1], played[at + 1]].filter((other) => other !== undefined);
    return beside.length > 0 && beside.every((other) => end(other, 0) - end(row, 1) >= spikeDrop) ? [[row, Math.min(...beside.map(rate)) - rate(row)] as const] : [];
  }));
  return rows.map((row) => ({ ...row, spike: spikes.get(row) }));
}

/** Null `fields` ask nothing. `quick` is a survey of the same game, with its targets. */
export function useLearnedSurvey(fields: JsonObject | null, game: JsonObject, quick: Survey | undefined): Analysis<Survey, SurveyRow> {
  const scenario = useMemo(() => ({ ...game, encounters: encountersOf(game).map((each) => ({ ...each, target: undefined })) }), [game]);
  const ids = scenario.encounters.map(({ id }) => id);
  const size = Math.ceil(ids.length / mostBatches);
  const question = digest(JSON.stringify([fields, scenario]));
  const [kept, keep] = useState({ question, batches: [] as Survey[] });
  const batches = kept.question === question ? kept.batches : [];
  const next = ids.slice(batches.length * size, (batches.length + 1) * size);
  // Any target makes the server say whether a fight is a stalemate.
  const request = fields && next.length > 0 ? { ...fields, encounters: next, target: [0, 1], scenario } : null;
  const batch = useAnalysis<Survey>("survey", request, { asJob: true, delay: batches.length === 0 ? firstDelay : 0 });
  useEffect(() => batch.fresh && keep({ question, batches: [...batches, batch.fresh] }), [batch.fresh]);
  const bands = new Map(quick?.rows.map((row) => [row.at.encounter, row]));
  const rows = [...new Map(batches.flatMap((each) => each.rows).map((row) => [row.at.encounter, judged(row, bands.get(row.at.encounter))])).values()];
  const warnings = [...new Map(batches.flatMap((each) => each.warnings).map((warning) => [warning.code + warning.path + JSON.stringify(warning.at), warning])).values()];
  const fresh = fields && !request && quick ? { rows: withSpikes(rows), warnings } : undefined;
  const progress = { done: (batches.length + (batch.progress?.progress.done ?? 0)) * size, total: Math.ceil(ids.length / size) * size };
  const isUnderWay = request !== null && !batch.problem && !batch.isCancelled;
  return {
    ...batch, value: fresh, fresh, rows, loading: isUnderWay,
    progress: isUnderWay ? { state: "running", paused: batch.progress?.paused ?? null, eta_seconds: null, progress } : undefined,
  };
}
