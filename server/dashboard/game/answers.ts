// The answers of the analyses of a whole game, as openapi.yaml gives them, as far as the views read them.
import type { Warning } from "../api";
import type { Figure, Interval, Result } from "../study/answers";
import type { Json } from "../study/json";
import type { Method } from "../widgets/status";

interface Failure {
  code: string;
  detail: string;
  path: string;
}

export interface SurveyRow extends Partial<Result> {
  at: { encounter: string } & Record<string, Json | undefined>;
  on_target?: boolean;
  band?: Record<string, [number | null, number | null]>;
  out_of_band?: string[];
  uncertain?: boolean;
  stalemate?: boolean;
  spike?: number;
  error?: Failure;
  fair?: Figure;
  fair_status?: "found" | "always" | "never" | "unknown";
  fair_uncertain?: boolean;
}

export interface Survey {
  rows: SurveyRow[];
  warnings: Warning[];
}

export interface Balance {
  status: "tuned" | "conflict";
  values: Record<string, number>;
  types: Record<string, "integer" | "float">;
  changes: { path: string; before: number; after: number }[];
  conflicts: string[][];
  rows: { encounter: string; target?: Json; on_target?: boolean; before?: Result & { on_target?: boolean }; after?: Result }[];
  warnings: Warning[];
}

export interface ImpactRow {
  at?: { encounter?: string; mode?: string | null };
  status: "changed" | "untouched" | "added" | "removed" | "broken" | "repaired";
  before?: Figure;
  after?: Figure;
  change?: Figure;
  interval?: Interval;
  method?: Method;
  check?: string;
  error?: Failure;
}

export interface Impact {
  metric: string;
  passed?: boolean;
  untouched: number;
  unchecked_modes: string[];
  rows: ImpactRow[];
  warnings: Warning[];
}

export type Usefulness = "unused" | "harmful" | "essential" | "useful" | "minor";

export interface ActionWorth {
  name: string;
  kind: "action" | "case";
  worth: Figure;
  interval?: Interval;
  verdict: Usefulness | null;
  encounters: { encounter?: string; worth: Figure; verdict: Usefulness | null; with: Figure; without: Figure }[];
}

export interface Worth {
  metric: string;
  actions: ActionWorth[];
  warnings: Warning[];
}
