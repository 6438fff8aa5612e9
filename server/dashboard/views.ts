// Every view, in the order of the menu.
import type { ComponentType } from "preact";
import { Examples } from "./desk/examples";
import { Open } from "./desk/open";
import type { Work } from "./desk/work";
import { Balancing } from "./game/balance";
import { Curve } from "./game/curve";
import { Fight } from "./game/fight";
import { PatchImpact } from "./game/impact";
import { Shipping } from "./game/review";
import { SkillWorth } from "./game/worth";
import { Project } from "./sources/project";
import { Sheet } from "./sources/sheet";
import { Convergence } from "./study/convergence";
import { Distributions } from "./study/distributions";
import { HeatMap } from "./study/heat-map";
import { Overview } from "./study/overview";
import { Replay } from "./study/replay";
import { Roster } from "./study/roster";
import { Sensitivity } from "./study/sensitivity";
import { Tiers } from "./study/tiers";
import { Tune } from "./study/tune";
import { Jobs } from "./workflow/jobs";
import { PublishedValues } from "./workflow/values";

export const groups = ["start", "game", "study", "workflow"] as const;

export interface View {
  /** Its place in the address: `#/name`. */
  name: string;
  /** The views of "game" and "study" show the open work. */
  group: (typeof groups)[number];
  title: { en: string; ja: string };
  component: ComponentType;
  /** Whether the menu has it, where that is not always so. */
  isListed?: (work: Work) => boolean;
}

export function isOfWork(view: View | undefined): boolean {
  return view?.group === "game" || view?.group === "study";
}

export const views: View[] = [
  { name: "open", group: "start", title: { en: "Open", ja: "開く" }, component: Open },
  { name: "examples", group: "start", title: { en: "Examples", ja: "サンプル" }, component: Examples },
  { name: "sheet", group: "start", title: { en: "Sheet", ja: "シート" }, component: Sheet },
  { name: "project", group: "start", title: { en: "RPG Maker", ja: "RPGツクール" }, component: Project, isListed: ({ intake }) => intake?.kind === "project" },
  { name: "curve", group: "game", title: { en: "Difficulty curve", ja: "難易度曲線" }, component: Curve },
  { name: "fight", group: "game", title: { en: "Fight", ja: "戦闘" }, component: Fight, isListed: () => false },
  { name: "balance", group: "game", title: { en: "Balance", ja: "バランス調整" }, component: Balancing },
  { name: "review", group: "game", title: { en: "Review and ship", ja: "確認と反映" }, component: Shipping },
  { name: "impact", group: "game", title: { en: "Patch impact", ja: "パッチの影響" }, component: PatchImpact },
  { name: "worth", group: "game", title: { en: "Skill worth", ja: "スキルの価値" }, component: SkillWorth },
  { name: "overview", group: "study", title: { en: "Overview", ja: "概要" }, component: Overview },
  { name: "tune", group: "study", title: { en: "Tune", ja: "調整" }, component: Tune },
  { name: "sensitivity", group: "study", title: { en: "Sensitivity", ja: "感度" }, component: Sensitivity },
  { name: "heat-map", group: "study", title: { en: "Heat map", ja: "ヒートマップ" }, component: HeatMap },
  { name: "tiers", group: "study", title: { en: "Tiers", ja: "難易度の段階" }, component: Tiers },
  { name: "distributions", group: "study", title: { en: "Distributions", ja: "分布" }, component: Distributions },
  { name: "convergence", group: "study", title: { en: "Convergence", ja: "収束" }, component: Convergence },
  { name: "replay", group: "study", title: { en: "Replay", ja: "リプレイ" }, component: Replay },
  { name: "roster", group: "study", title: { en: "Who beats whom", ja: "相性表" }, component: Roster, isListed: ({ questions, source }) => Boolean(questions.roster) || source?.kind === "sheet" },
  { name: "jobs", group: "workflow", title: { en: "Jobs", ja: "ジョブ" }, component: Jobs },
  { name: "values", group: "workflow", title: { en: "Values", ja: "公開値" }, component: PublishedValues },
];
