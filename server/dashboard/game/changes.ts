// How the work's numbers differ from those that it was opened with. The scenario is always just what would ship:
// a change that is unticked is taken out of it, and kept aside in case it is ticked again.
import { useMemo } from "preact/hooks";
import { changeWork, getWork, useWork, type Work } from "../desk/work";
import type { Balance } from "./answers";
import { changedNumbers, numbersOf, withNumbers, type NumberChange } from "./numbers";

/** Each by path. */
interface Ledger {
  withheld: Record<string, number>;
  /** The first values of numbers that were added after the work was opened. */
  earlier: Record<string, number>;
  types: Balance["types"];
  /** The balance that was last taken up. */
  job?: string | undefined;
}

export function ledgerOf({ questions }: Work): Ledger {
  return (questions.ledger as Ledger | undefined) ?? { withheld: {}, earlier: {}, types: {} };
}

function write(values: [path: string, value: number][], ledger: Ledger): void {
  const { scenario, questions } = getWork();
  changeWork({ scenario: withNumbers(scenario, new Map(values)), typed: undefined, questions: { ...questions, ledger } });
}

export interface Listed extends NumberChange {
  isTicked: boolean;
}

export function useChanges(): Listed[] {
  const work = useWork();
  const { original, scenario, questions } = work;
  return useMemo(() => {
    const { withheld, earlier } = ledgerOf(work);
    const ticked = new Map(changedNumbers(original, scenario, earlier).map((change) => [change.path, { ...change, isTicked: true }]));
    return numbersOf(scenario).flatMap((number) => {
      const value = withheld[number.path];
      return ticked.get(number.path) ?? (value === undefined || value === number.value ? [] : { ...number, before: number.value, value, isTicked: false });
    });
  }, [original, scenario, questions.ledger]);
}

/** A unit's HP and its maximum go together, since HP alone could be above the maximum. */
function subjectOf({ path }: NumberChange): string {
  return path.replace(/\.max_hp$/, ".hp");
}

export function tick(change: NumberChange, isOn: boolean, listed: NumberChange[]): void {
  const ledger = ledgerOf(getWork());
  const together = listed.filter((each) => subjectOf(each) === subjectOf(change));
  const withheld = new Map(Object.entries(ledger.withheld));
  for (const { path, value } of together) {
    if (isOn) withheld.delete(path);
    else withheld.set(path, value);
  }
  write(together.map(({ path, before, value }) => [path, isOn ? value : before]), { ...ledger, withheld: Object.fromEntries(withheld) });
}

/** Puts new values into the work, but for those that are `heldBack`. */
export function takeUp(changes: Balance["changes"], from: { job?: string | undefined; types?: Balance["types"] } = {}, heldBack = new Set<string>()): void {
  const { withheld, earlier, types, job } = ledgerOf(getWork());
  const afters = (isHeld: boolean) => changes.filter(({ path }) => heldBack.has(path) === isHeld).map(({ path, after }): [string, number] => [path, after]);
  write(afters(false), {
    withheld: { ...withheld, ...Object.fromEntries(afters(true)) },
    earlier: { ...Object.fromEntries(changes.map(({ path, before }) => [path, before])), ...earlier },
    types: { ...types, ...from.types },
    job: from.job ?? job,
  });
}
