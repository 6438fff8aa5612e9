// A value that lives outside any component, and that components can follow.
import { useLayoutEffect, useState } from "preact/hooks";

interface Store<T> {
  get: () => T;
  set: (value: T) => void;
  follow: (listener: () => void) => () => void;
}

export function createStore<T>(value: T): Store<T> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    follow(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** Text that outlasts a reload. A browser may refuse storage, and then it lasts as long as the page. */
export function savedStore(area: "localStorage" | "sessionStorage", name: string, initial: string): Store<string> {
  const store = createStore(initial);
  try {
    const storage = window[area];
    store.set(storage.getItem(name) ?? initial);
    store.follow(() => storage.setItem(name, store.get()));
  } catch {
    return store;
  }
  return store;
}

export function useStore<T>(store: Store<T>): T {
  const [, redraw] = useState({});
  useLayoutEffect(() => store.follow(() => redraw({})), [store]);
  return store.get();
}
