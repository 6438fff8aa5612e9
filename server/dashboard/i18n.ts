// Each view keeps its words beside it. The types hold the Japanese to the same names and arguments as the English.
import { savedStore, useStore } from "./store";

export const language = savedStore("localStorage", "tenbin.language", navigator.language.startsWith("ja") ? "ja" : "en");

interface Words<T> {
  en: T;
  ja: T;
}

export function defineWords<T>(en: T, ja: NoInfer<T>): Words<T> {
  return { en, ja };
}

export function useWords<T>(words: Words<T>): T {
  return useStore(language) === "ja" ? words.ja : words.en;
}
