// How a unit chooses: by rules in order, or by learning or solving the fight.
import { useQuestion, useWork } from "../desk/work";
import { entryNames } from "../game/game";
import { defineWords, useWords } from "../i18n";
import { isObject, type Json } from "../study/json";
import { isSame, listAt, objectAt, pathOf, valueAt, type Keys } from "../tree";
import { Button, Select } from "../widgets/controls";
import { actionsOf } from "./entries";
import { FormulaAt, NumberAt, Place, useForm } from "./fields";
import { Remove } from "./parts";

const words = defineWords(
  {
    title: "Policy", how: "Chooses", kinds: { rules: "By the first rule that applies", learned: "As a player who has learnt the fight", optimal: "Perfectly (small fights only)" },
    rule: (number: number) => `Rule ${number}`, choice: (number: number) => `Choice ${number}`, use: "Use", when: "Only when", always: "always",
    addRule: "Add a rule", addChoice: "Add a choice", up: "Move up", mistakes: "Mistakes (%)", among: (names: string) => `One of ${names}`,
  },
  {
    title: "行動方針", how: "選び方", kinds: { rules: "当てはまる最初のルール", learned: "戦闘を学習したプレイヤー", optimal: "最善手（小さな戦闘のみ）" },
    rule: (number) => `ルール ${number}`, choice: (number) => `選択肢 ${number}`, use: "使う行動", when: "条件", always: "常に",
    addRule: "ルールを追加", addChoice: "選択肢を追加", up: "上へ移動", mistakes: "ミス率（%）", among: (names) => `${names} のどれか`,
  },
);

type Kind = keyof typeof words.en.kinds;

function kindOf(policy: Json | undefined): Kind {
  return isObject(policy) ? (policy.optimal ? "optimal" : "learned") : "rules";
}

function rulesOf(policy: Json | undefined = ["attack"]): Json[] {
  return isObject(policy) ? listAt(policy, kindOf(policy)) : [policy].flat();
}

function policyOf(kind: Kind, rules: Json[]): Json {
  return kind === "rules" ? rules : { [kind]: [...new Set(rules.flatMap(actionsIn))] };
}

function actionsIn(rule: Json | undefined): string[] {
  if (typeof rule === "string") return [rule];
  if (Array.isArray(rule)) return rule.flatMap(actionsIn);
  const { use, action } = objectAt(rule);
  return isObject(use) ? Object.keys(use) : (use ?? action) === undefined ? [] : actionsIn(use ?? action);
}

/** A new rule goes first, or a rule that always applies would hide it. */
export function withRule(policy: Json | undefined, rule: Json): Json {
  return policyOf(kindOf(policy), [rule, ...rulesOf(policy)]);
}

export function withoutAction(policy: Json, action: string): Json {
  return policyOf(kindOf(policy), rulesOf(policy).filter((rule) => actionsIn(rule).some((other) => other !== action)));
}

export function PolicyForm({ unit }: { unit: Keys }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const { scenario } = useWork();
  const keys = [...unit, "policy"];
  const policy = valueAt(root, keys);
  const [kind, rules, nameOf] = [kindOf(policy), rulesOf(policy), entryNames(scenario, "actions")];
  const actions = actionsOf(scenario);
  const unused = actions.find((action) => !rules.flatMap(actionsIn).includes(action));
  const write = (next: Json[]) => set(keys, policyOf(kind, next));
  // A learner has only the names of its actions, so the rules' conditions are kept aside for the way back.
  const [written, keepWritten] = useQuestion<Json[]>(`rules of ${pathOf(unit)}`, []);
  const turnTo = (next: Kind) => {
    if (kind === "rules") keepWritten(rules);
    const isAsLeft = kind !== "rules" && isSame(policyOf(kind, written), policy);
    set(keys, policyOf(next, isAsLeft ? written : rules));
  };
  const edit = (at: number, field: string, value: Json | undefined) => {
    const rule = rules[at];
    const { use, ...rest } = { ...(isObject(rule) ? rule : { use: rule }), [field]: value };
    write(rules.with(at, typeof use === "string" && Object.values(rest).every((each) => each === undefined) ? use : { ...rest, use }));
  };
  return (
    <fieldset class="part">
      <legend>{say.title}</legend>
      <div class="row fields">
        <Select label={say.how} value={kind} options={(["rules", "learned", "optimal"] as const).map((each) => [each, say.kinds[each]])} onChange={turnTo} />
        <NumberAt keys={[...unit, "mistakes"]} label={say.mistakes} placeholder="0" inPercent />
      </div>
      {rules.map((rule, at) => {
        const [name, use] = [(kind === "rules" ? say.rule : say.choice)(at + 1), isObject(rule) ? rule.use : rule];
        return (
          <fieldset key={at} class="row fields">
            <legend>{name}</legend>
            {typeof use === "string"
              ? <Select label={say.use} value={use} options={actions.map((action) => [action, nameOf(action)])} onChange={(next) => edit(at, "use", next)} />
              : <span class="grow">{say.among(actionsIn(rule).map(nameOf).join(", "))}</span>}
            {kind === "rules" && at > 0 && <Button kind="quiet" label={say.up} onClick={() => write(rules.toSpliced(at, 1).toSpliced(at - 1, 0, rule))}>↑</Button>}
            <Remove what={name} onClick={() => write(rules.toSpliced(at, 1))} />
            {kind === "rules" && <FormulaAt keys={[...keys, String(at), "when"]} label={say.when} roles="choice" placeholder={say.always} onChange={(when) => edit(at, "when", when)} />}
            <Place keys={[...keys, String(at)]} />
          </fieldset>
        );
      })}
      <Place keys={keys} />
      <div><Button disabled={kind !== "rules" && !unused} onClick={() => set(keys, withRule(policy, unused ?? "attack"))}>{kind === "rules" ? say.addRule : say.addChoice}</Button></div>
    </fieldset>
  );
}
