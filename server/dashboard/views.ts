// Every view, in the order of the menu. The first is the opening one.
import type { ComponentType } from "preact";
import { Convergence } from "./study/convergence";
import { Distributions } from "./study/distributions";
import { Examples } from "./study/examples";
import { HeatMap } from "./study/heat-map";
import { Overview } from "./study/overview";
import { Replay } from "./study/replay";
import { Roster } from "./study/roster";
import { Sensitivity } from "./study/sensitivity";
import { Tiers } from "./study/tiers";
import { Tune } from "./study/tune";
import { Jobs } from "./workflow/jobs";
import { Sheet } from "./workflow/sheet/sheet";
import { PublishedValues } from "./workflow/values";

export interface View {
  /** Its place in the address: `#/name`. */
  name: string;
  /** The views of "game" and "study" show the open work. */
  group: "game" | "study" | "workflow";
  title: { en: string; ja: string };
  component: ComponentType;
  /** Reached by a link, and not from the menu. */
  unlisted?: boolean;
}

export function isOfWork(view: View | undefined): boolean {
  return view?.group === "game" || view?.group === "study";
}

export const views: View[] = [
  { name: "overview", group: "study", title: { en: "Overview", ja: "概要" }, component: Overview },
  { name: "tune", group: "study", title: { en: "Tune", ja: "調整" }, component: Tune },
  { name: "sensitivity", group: "study", title: { en: "Sensitivity", ja: "感度" }, component: Sensitivity },
  { name: "heat-map", group: "study", title: { en: "Heat map", ja: "ヒートマップ" }, component: HeatMap },
  { name: "tiers", group: "study", title: { en: "Tiers", ja: "難易度の段階" }, component: Tiers },
  { name: "distributions", group: "study", title: { en: "Distributions", ja: "分布" }, component: Distributions },
  { name: "convergence", group: "study", title: { en: "Convergence", ja: "収束" }, component: Convergence },
  { name: "replay", group: "study", title: { en: "Replay", ja: "リプレイ" }, component: Replay },
  { name: "roster", group: "study", title: { en: "Who beats whom", ja: "相性表" }, component: Roster, unlisted: true },
  { name: "examples", group: "study", title: { en: "Examples", ja: "サンプル" }, component: Examples },
  { name: "sheet", group: "workflow", title: { en: "Sheet", ja: "シート" }, component: Sheet },
  { name: "jobs", group: "workflow", title: { en: "Jobs", ja: "ジョブ" }, component: Jobs },
  { name: "values", group: "workflow", title: { en: "Values", ja: "公開値" }, component: PublishedValues },
];
