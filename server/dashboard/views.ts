// Every view, in the order of the menu. The first is the opening one.
import type { ComponentType } from "preact";

export interface View {
  /** Its place in the address: `#/name`. */
  name: string;
  /** The views of "study" share one scenario. */
  group: "study" | "workflow";
  title: { en: string; ja: string };
  component: ComponentType;
}

export const views: View[] = [
];
