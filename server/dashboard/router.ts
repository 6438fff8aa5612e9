// Which view is on the screen, and where in it, is in the hash, as `#/view?name=value`.
import { createStore, useStore } from "./store";

export type Params = Record<string, string | undefined>;

export interface Route {
  view: string;
  params: Params;
}

// Browsers refuse more than about ten changes of address a second, and a slider makes many more.
const addressDelay = 150;

function readAddress(): Route {
  const [, view = "", query = ""] = /^#\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

const route = createStore(readAddress());
let pending: number | undefined;

addEventListener("popstate", () => {
  clearTimeout(pending);
  route.set(readAddress());
});

export function link(view: string, params: Params = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) if (value !== undefined) query.set(name, value);
  const text = query.toString();
  return `#/${view}${text && "?"}${text}`;
}

function writeAddress(): void {
  clearTimeout(pending);
  pending = undefined;
  history.replaceState(history.state, "", link(route.get().view, route.get().params));
}

// The Back button must find the last change, even one made just before a link was followed.
addEventListener("click", () => pending !== undefined && writeAddress(), { capture: true });

/** Opens another view, as a new step in the history. */
export function go(view: string, params: Params = {}): void {
  writeAddress();
  history.pushState(history.state, "", link(view, params));
  route.set(readAddress());
}

export function replaceParams(params: Params, view = route.get().view): void {
  route.set({ view, params });
  writeAddress();
}

/** Changes this view's state in place. `undefined` removes a name. */
export function setParams(changes: Params): void {
  route.set({ view: route.get().view, params: { ...route.get().params, ...changes } });
  clearTimeout(pending);
  pending = window.setTimeout(writeAddress, addressDelay);
}

export const followRoute = route.follow;

export function getRoute(): Route {
  return route.get();
}

export function useRoute(): Route {
  return useStore(route);
}

/** Like useState, for text kept in the address. */
export function useParam(name: string, initial = ""): [string, (value: string) => void] {
  const value = useRoute().params[name] ?? initial;
  return [value, (next) => setParams({ [name]: next === initial ? undefined : next })];
}
