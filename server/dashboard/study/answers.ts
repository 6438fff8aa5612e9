// The answers of the analyses, as openapi.yaml gives them, as far as the views read them.
import type { Warning } from "../api";
import type { Method } from "../widgets/status";
import type { JsonObject } from "./json";

export type Figure = number | null;
export type Interval = [number, number] | null;
type Intervals = Record<string, Interval>;
type Side = "player" | "enemy";

export interface Common {
  warnings: Warning[];
  provenance: { request: JsonObject };
}

export interface Result {
  metrics: Record<string, Figure>;
  method: Method;
  trials?: number;
  intervals?: Intervals;
}

export interface Row extends Result {
  at: JsonObject;
}

export interface Standing {
  name?: string;
  seat?: number;
  matches: number;
  sole_first_rate: Figure;
  shared_first_rate: Figure;
  split_first_rate: Figure;
  avg_rank: Figure;
  intervals: Intervals;
}

export interface Check {
  job: string;
  event: string;
  resolution: number;
  type: string;
  open: boolean;
  success_rate: Figure;
  partial_rate: Figure;
  method: Method;
  trials?: number;
}

export interface Distribution {
  percentiles: Record<"p5" | "p50" | "p95", number>;
  histogram: { from: number; to: number; rate: number }[];
}

export interface Strategy {
  unit: string;
  summary: string[];
  actions: { action: string; title?: string; uses: number; use_rate: Figure; usable_rate: Figure; on: string | null }[];
}

export interface Evaluation extends Result, Common {
  strategy?: Strategy[];
  fair_share?: number;
  characters?: Standing[];
  seats?: Standing[];
  checks?: Check[];
  waves?: { cleared_rate: number; avg_hp_left: Figure }[];
  distributions?: { turns: Distribution; hp_left?: Distribution | null };
  units?: { name: string; side: Side; survival_rate: number; damage_dealt: number; damage_taken: number; healing_done: number }[];
  actions?: { name: string; side: Side; uses: number; hit_rate: Figure; damage: number; healing: number }[];
  detail_trials?: number;
}

export interface TableAnswer extends Common {
  metric: string;
  rows: Row[];
}

export interface Tuning extends Result {
  status: "tuned" | "cliff" | "unreachable";
  values: JsonObject;
  types: Record<string, "integer" | "float">;
  at?: JsonObject;
  neighbours: (Result & { values: JsonObject })[];
  indistinguishable?: Record<string, [number, number]>;
  verification?: Result;
  warnings: Warning[];
}

export type TuneAnswer = Common & { metric: string } & (Tuning | { rows: Tuning[] });

export interface Change {
  change: Figure;
  interval?: Interval;
  significant?: boolean;
}

type Move = Change & { value: number | string; capped: boolean };
export type Effect = { swing: Figure } & ({ path: string; value: number | string; up: Move; down: Move } | { name: string; rows: (Row & Change)[] });

export interface SensitivityAnswer extends Common {
  metric: string;
  base: Result;
  effects: Effect[];
}

export interface ConvergenceAnswer extends Common {
  metric: string;
  method: Method;
  rows: { trials: number; min: Figure; max: Figure; spread: Figure; stddev: Figure }[];
  exact?: Figure;
  trials_needed?: Figure;
}

export interface Comparison {
  at?: JsonObject;
  cases: (Result & Change & { name: string; band?: Intervals; in_band?: boolean; out_of_band?: string[]; out_of_order_with?: string[] })[];
  inversions: { earlier: string; later: string; gap: number }[];
  passed: boolean;
}

export type CompareAnswer = Common & { metric: string } & (Comparison | { rows: Comparison[] });

export interface MatchupsAnswer extends Common, Pick<Result, "method" | "trials"> {
  names: string[];
  against?: string[];
  win_rate: number[][];
  intervals?: { win_rate: Interval[][] };
  ranking?: { name: string; win_rate: number; intervals?: Intervals }[];
  cycles?: string[][];
  first_side_advantage?: number;
}

export interface ReplayAnswer extends Common {
  trial: number;
  outcome: "win" | "loss" | "draw" | "fled" | "timeout" | "finished";
  turns: number;
  units?: { name: string; side: Side; hp: number; max_hp: number; wave?: number; reserve?: boolean }[];
  log: { turn: number; event: string; text: string; wave?: number; target?: string; hp?: number; stat?: string; value?: number | string }[];
  truncated: boolean;
}
