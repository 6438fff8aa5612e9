// The forms that a scenario has, by its kind, and which of them holds a place.
import type { ComponentType } from "preact";
import { isBattle } from "../game/game";
import { defineWords } from "../i18n";
import type { JsonObject } from "../study/json";
import type { Keys } from "../tree";
import { Actions } from "./actions";
import { Encounters, Modes } from "./encounters";
import { Params, Rules } from "./rules";
import { Statuses } from "./statuses";
import { Units } from "./units";
import "./forms.css";

export const formTitles = defineWords(
  { units: "Units", actions: "Actions", statuses: "Statuses", rules: "Rules", params: "Parameters", encounters: "Encounters", modes: "Modes" },
  { units: "ユニット", actions: "行動", statuses: "ステート", rules: "ルール", params: "パラメーター", encounters: "エンカウント", modes: "モード" },
);

type FormName = keyof typeof formTitles.en;

export const forms: Record<FormName, ComponentType> = { units: Units, actions: Actions, statuses: Statuses, rules: Rules, params: Params, encounters: Encounters, modes: Modes };

export function formsOf(scenario: JsonObject): FormName[] {
  const game: FormName[] = scenario.encounters ? ["encounters", "modes"] : ["encounters"];
  if (isBattle(scenario)) return ["units", "actions", "statuses", "rules", ...game];
  return scenario.kind === "simulator" ? ["params", ...game] : ["params"];
}

export function formHolding(scenario: JsonObject, [root = ""]: Keys): FormName | undefined {
  const name = ["player", "enemy", "waves"].includes(root) ? "units" : root === "params" && isBattle(scenario) ? "rules" : root;
  return formsOf(scenario).find((each) => each === name);
}
