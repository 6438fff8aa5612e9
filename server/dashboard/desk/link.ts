// A link holds a scenario and its view's question, so the server stores nothing. Following one opens it as new work.
import { getRoute, link, replaceParams } from "../router";
import { createStore } from "../store";
import { JsonFault, parseObject } from "../study/json";
import { plainDuel } from "../study/scenario";
import { getWork, openWork } from "./work";

/** Kept with the work as the question "sampling". */
export interface Sampling {
  method?: string | undefined;
  trials?: number | undefined;
}

/** Whether the view on the screen shows the open work. */
export const showsWork = createStore(false);

export function shareableLink(): string {
  const { view, params } = getRoute();
  const { scenario, questions } = getWork();
  const { method, trials } = (questions.sampling ?? {}) as Sampling;
  const work = { method, trials: trials?.toString(), ask: JSON.stringify(questions[view]), scenario: JSON.stringify(scenario) };
  return new URL(link(view, { ...params, ...(showsWork.get() && work) }), location.href).href;
}

/** Moves what the address holds of a piece of work out of it. Text with a fault opens as it is, to be mended. */
export function adoptLink(view: string): void {
  const { scenario: typed, ask, method, trials, ...rest } = getRoute().params;
  if ([typed, ask, method, trials].every((part) => part === undefined)) return;
  const scenario = typed === undefined ? plainDuel : parseObject(typed);
  const question = ask === undefined ? undefined : parseObject(ask);
  const questions = {
    sampling: { method, trials: trials === undefined ? undefined : Number(trials) },
    ...(question instanceof JsonFault ? { [`${view}.typed`]: ask } : { [view]: question }),
  };
  replaceParams(rest);
  openWork({ title: "", questions, ...(scenario instanceof JsonFault ? { scenario: {}, typed } : { scenario }) });
}
