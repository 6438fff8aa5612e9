// A link holds a scenario and its view's question, so the server stores nothing. Following one opens it as new work.
import { getRoute, replaceParams, type Params } from "../router";
import { JsonFault, parseObject, type JsonObject } from "../study/json";
import { openWork, plainDuel } from "./work";

/** Kept with the work as the question "sampling". */
export interface Sampling {
  method?: string | undefined;
  trials?: number | undefined;
}

export function linkTo(scenario: JsonObject, question?: object, { method, trials }: Sampling = {}): Params {
  return { method, trials: trials?.toString(), ask: JSON.stringify(question), scenario: JSON.stringify(scenario) };
}

/** Moves what the address holds of a piece of work out of it. Text with a fault opens as it is, to be mended. */
export function adoptLink(view: string): void {
  const { scenario: typed, ask, method, trials, choices, over, ...rest } = getRoute().params;
  if ([typed, ask, method, trials, over].every((part) => part === undefined)) return;
  const scenario = typed === undefined ? plainDuel : parseObject(typed);
  const [question, chosen] = [ask === undefined ? undefined : parseObject(ask), parseObject(choices ?? "{}")];
  const questions = {
    ...(chosen instanceof JsonFault ? {} : chosen),
    over,
    sampling: { method, trials: trials === undefined ? undefined : Number(trials) },
    [view]: question instanceof JsonFault ? { typed: ask } : question && { whole: question },
  };
  replaceParams(rest, view);
  openWork({ title: "", questions, ...(scenario instanceof JsonFault ? { scenario: {}, typed } : { scenario }) });
}
