// What a formula may name, for completion: the scenario's own names, and the language's.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { defineWords } from "../i18n";

export interface Names {
  /** Read after `a.` and `b.` */
  stats: string[];
  /** By what comes before the dot, such as `params` or `team`. */
  members?: Record<string, string[]>;
  /** The scenario's reusable formulas, as `vary(x)`. */
  formulas?: string[];
  /** Statuses, actions and units, which are named in quotes. */
  texts?: string[];
}

export const meanings = defineWords(
  {
    "turn": "the round, from 1", "wave": "the wave, from 1", "allies": "those standing on a's side", "foes": "those standing against a",
    "chance(p)": "yes with probability p", "uniform(low, high)": "any number in the range", "randint(low, high)": "a whole number in the range",
    "roll(count, sides)": "dice, also written 2d6", "max(x, y)": "the greater", "min(x, y)": "the lesser", "clamp(x, low, high)": "held in the range",
    "floor(x)": "rounded down", "ceil(x)": "rounded up", "round(x)": "to the nearest", "abs(x)": "without its sign", "sqrt(x)": "square root",
    "pow(x, y)": "x to the power y", "has(unit, 'status')": "whether it holds the status", "apply(unit, 'status', turns)": "gives a status",
    "cure(unit, 'status')": "removes a status", "unit('name')": "the unit of that name", "count(side, test)": "how many pass, each as it",
    "sum(side, value)": "the total, each as it", "tagged('tag')": "whether the action has the tag",
  },
  {
    "turn": "ターン数（1から）", "wave": "ウェーブ数（1から）", "allies": "a の側の生存者", "foes": "a の相手側の生存者",
    "chance(p)": "確率 p で成立", "uniform(low, high)": "範囲内の乱数", "randint(low, high)": "範囲内の整数の乱数",
    "roll(count, sides)": "ダイス（2d6 とも書けます）", "max(x, y)": "大きい方", "min(x, y)": "小さい方", "clamp(x, low, high)": "範囲内に収める",
    "floor(x)": "切り捨て", "ceil(x)": "切り上げ", "round(x)": "四捨五入", "abs(x)": "絶対値", "sqrt(x)": "平方根",
    "pow(x, y)": "x の y 乗", "has(unit, 'status')": "そのステートかどうか", "apply(unit, 'status', turns)": "ステートを付与",
    "cure(unit, 'status')": "ステートを解除", "unit('name')": "その名前のユニット", "count(side, test)": "条件を満たす数（各ユニットは it）",
    "sum(side, value)": "合計（各ユニットは it）", "tagged('tag')": "行動にそのタグがあるか",
  },
);

const plainName = /^[\p{L}_][\p{L}\p{N}_]*$/u;

/** How a formula reads this member of `owner`. */
export function reading(owner: string, name: string): string {
  return plainName.test(name) ? `${owner}.${name}` : `${owner}[${JSON.stringify(name)}]`;
}

function call(signature: string, detail?: string): Completion {
  const [name = signature, rest] = signature.split("(");
  return { label: name, displayLabel: signature, apply: rest === undefined ? name : `${name}(`, detail };
}

/** `roles` says who `a` and `b` are, where the formula has them. */
export function complete(context: CompletionContext, names: Names, roles: Record<string, string>, known: Record<string, string>): CompletionResult | null {
  const before = context.state.sliceDoc(0, context.pos);
  if (before.split("'").length % 2 === 0) {
    return { from: before.lastIndexOf("'") + 1, options: (names.texts ?? []).map((label) => ({ label, apply: `${label}'` })) };
  }
  const [typed = "", owner] = /(?<![\p{L}\p{N}_.])(?:([\p{L}_][\p{L}\p{N}_]*)\.)?(?:[\p{L}_][\p{L}\p{N}_]*)?$/u.exec(before) ?? [];
  if (!typed && !context.explicit) return null;
  const members = new Map([...Object.keys(roles).map((role) => [role, names.stats] as const), ...Object.entries(names.members ?? {})]);
  const membersOf = (of: string, list: string[] = []) => list.map((name) => ({ label: `${of}.${name}`, apply: reading(of, name), detail: roles[of] }));
  const options = owner === undefined
    ? [
        ...[...members].flatMap(([of, list]) => membersOf(of, list)),
        ...(names.formulas ?? []).map((signature) => call(signature)),
        ...Object.entries(known).map(([signature, meaning]) => call(signature, meaning)),
      ]
    : membersOf(owner, owner === "it" ? names.stats : members.get(owner));
  return { from: context.pos - typed.length, options };
}
