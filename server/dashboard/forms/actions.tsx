// The actions of a battle. A new one comes with what it takes to be used: a rule for its user, and a stock if it is an item.
import { useState } from "preact/hooks";
import { entryNames } from "../game/game";
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import type { Json, JsonObject } from "../study/json";
import { freeName, keysOf, objectAt, pathOf, valueAt, withValue, type Keys } from "../tree";
import { Select } from "../widgets/controls";
import { builtInDamage, DamageRule } from "./damage";
import { actionsOf, unitsOf } from "./entries";
import { FormulaAt, NumberAt, Place, SelectAt, useForm } from "./fields";
import { NamedValues } from "./named-values";
import { Adder, Entries, Remove, useShownPlace } from "./parts";
import { withoutAction, withRule } from "./policy";
import { useUnitEntries } from "./units";

const words = defineWords(
  {
    action: "Action", add: "Add an action", name: "Name of the action", kind: "Kind", user: "Used by", nobody: "Nobody yet",
    kinds: { potion: "Potion: heals, 3 in stock", skill: "Skill: a stronger blow", blank: "Blank" }, stems: { potion: "potion", skill: "skill", blank: "action" },
    damage: "Damage", heal: "Healing", hit: "Hits if", when: "Only when", effect: "Other effect", always: "always", none: "none", target: "Target",
    targets: {
      "": "Its foe, or itself if it only heals", self: "Itself", first_foe: "The first foe", random_foe: "A random foe", weakest_foe: "The weakest foe", all_foes: "All foes",
      weakest_ally: "The weakest ally", random_ally: "A random ally", all_allies: "All allies",
    },
    cooldown: "Cooldown", repeat: "Strikes", cost: "Cost", addCost: "Add a cost", costName: "Stat that pays",
    apply: "Applies", chance: "Chance (%)", turns: "Turns", cure: "Cures", nothing: "Nothing",
  },
  {
    action: "行動", add: "行動を追加", name: "行動の名前", kind: "種類", user: "使うユニット", nobody: "まだ誰も使わない",
    kinds: { potion: "回復薬：3 個所持", skill: "スキル：強い一撃", blank: "空の行動" }, stems: { potion: "回復薬", skill: "スキル", blank: "行動" },
    damage: "ダメージ", heal: "回復量", hit: "命中条件", when: "条件", effect: "その他の効果", always: "常に", none: "なし", target: "対象",
    targets: {
      "": "相手（回復だけなら自分）", self: "自分", first_foe: "先頭の相手", random_foe: "ランダムな相手", weakest_foe: "HP が最も低い相手", all_foes: "相手全体",
      weakest_ally: "HP が最も低い味方", random_ally: "ランダムな味方", all_allies: "味方全体",
    },
    cooldown: "クールダウン", repeat: "攻撃回数", cost: "コスト", addCost: "コストを追加", costName: "消費するステータス",
    apply: "付与するステート", chance: "確率（%）", turns: "ターン数", cure: "解除するステート", nothing: "なし",
  },
);

type Kind = keyof typeof words.en.kinds;

function stockOf(action: string): string {
  return `${action.replace(/[^\p{L}\p{N}]+/gu, "_")}_left`;
}

function withAction(scenario: JsonObject, name: string, kind: Kind, user: Keys | undefined): JsonObject {
  const stock = stockOf(name);
  const { hit = "chance(a.acc)", damage = builtInDamage } = objectAt(scenario, "actions", "attack");
  const blow = plain(damage).replace(/[^;]*$/, "2 * ($&)");
  const action = { potion: { heal: 30, ...(user && { cost: { [stock]: 1 } }) }, skill: { hit, damage: blow, cooldown: 2 }, blank: {} }[kind];
  const added = withValue(scenario, ["actions", name], action);
  if (!user) return added;
  const rule: Json = kind === "potion" ? { when: "a.hp < a.max_hp / 3", use: name } : name;
  const ruled = withValue(added, [...user, "policy"], withRule(valueAt(added, [...user, "policy"]), rule));
  return kind === "potion" ? withValue(ruled, [...user, stock], 3) : ruled;
}

function withoutRulesFor(scenario: JsonObject, action: string): JsonObject {
  return unitsOf(scenario).reduce((tree, unit) => {
    const policy = valueAt(tree, [...unit, "policy"]);
    return policy === undefined ? tree : withValue(tree, [...unit, "policy"], withoutAction(policy, action));
  }, scenario);
}

/** Its stock goes with it, unless something else reads that. */
function withActionRemoved(scenario: JsonObject, action: string): JsonObject {
  const rest = withoutRulesFor(withValue(scenario, ["actions", action], undefined), action);
  const unstocked = unitsOf(rest).reduce((tree, unit) => withValue(tree, [...unit, stockOf(action)], undefined), rest);
  return JSON.stringify(unstocked).includes(stockOf(action)) ? rest : unstocked;
}

function StatusFields({ action }: { action: Keys }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const nameOf = entryNames(root, "statuses");
  const options = [["", say.nothing] as const, ...Object.keys(objectAt(root, "statuses")).map((status) => [status, nameOf(status)] as const)];
  const { apply, cure = [] } = objectAt(root, ...action);
  const applied = Array.isArray(apply) ? apply.map((_, at) => [...action, "apply", String(at)]) : [[...action, "apply"]];
  const cured = [cure].flat().map(plain);
  const setCured = (list: string[]) => set([...action, "cure"], list.some(Boolean) ? list.filter(Boolean) : undefined);
  if (options.length === 1 && !apply) return null;
  return (
    <>
      {applied.map((keys) => (
        <div key={pathOf(keys)} class="row fields">
          <Select label={say.apply} options={options} value={plain(valueAt(root, [...keys, "status"]) ?? valueAt(root, keys) ?? "")}
            onChange={(status) => set(keys, status ? { turns: 3, ...objectAt(root, ...keys), status } : undefined)} />
          {valueAt(root, [...keys, "status"]) && (
            <>
              <NumberAt keys={[...keys, "chance"]} label={say.chance} placeholder="100" inPercent />
              <NumberAt keys={[...keys, "turns"]} label={say.turns} placeholder="∞" />
            </>
          )}
          <Place keys={keys} />
        </div>
      ))}
      <div class="row fields">{[...cured, ""].map((status, at) => <Select key={at} label={say.cure} options={options} value={status} onChange={(next) => setCured([...cured, ""].with(at, next))} />)}</div>
    </>
  );
}

function ActionForm({ keys }: { keys: Keys }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const at = (field: string) => [...keys, field];
  const isAttack = keys[1] === "attack";
  return (
    <>
      {isAttack && <DamageRule formula={plain(valueAt(root, at("damage")) ?? builtInDamage)} onChange={(formula) => set(at("damage"), formula === builtInDamage ? undefined : formula)} />}
      <FormulaAt keys={at("damage")} label={say.damage} placeholder={isAttack ? builtInDamage : say.none} />
      <FormulaAt keys={at("heal")} label={say.heal} placeholder={say.none} />
      <FormulaAt keys={at("hit")} label={say.hit} placeholder={isAttack ? "chance(a.acc)" : say.always} />
      <FormulaAt keys={at("when")} label={say.when} placeholder={say.always} roles="choice" />
      <FormulaAt keys={at("effect")} label={say.effect} placeholder={say.none} />
      <div class="row fields">
        <SelectAt keys={at("target")} label={say.target} options={Object.entries(say.targets)} />
        <NumberAt keys={at("cooldown")} label={say.cooldown} placeholder="0" />
        <NumberAt keys={at("repeat")} label={say.repeat} placeholder="1" />
      </div>
      <StatusFields action={keys} />
      <fieldset class="part"><legend>{say.cost}</legend><NamedValues keys={at("cost")} addLabel={say.addCost} nameLabel={say.costName} /></fieldset>
      <Place keys={keys} />
    </>
  );
}

export function Actions() {
  const say = useWords(words);
  const { root, change } = useForm();
  const [, show] = useShownPlace();
  const users = useUnitEntries(root).map(([keys, name]) => [pathOf(keys), name] as const);
  const [kind, setKind] = useState<Kind>("potion");
  const [user = users[0]?.[0] ?? "", setUser] = useState<string>();
  const [actions, nameOf] = [actionsOf(root), entryNames(root, "actions")];
  const add = (name: string) => {
    change(withAction(root, name, kind, user ? keysOf(root, user) : undefined));
    show(["actions", name]);
  };
  return (
    <>
      <Adder label={say.add} nameLabel={say.name} suggestion={freeName(say.stems[kind], actions)} taken={actions} onAdd={add}>
        <Select label={say.kind} value={kind} options={(["potion", "skill", "blank"] as const).map((each) => [each, say.kinds[each]])} onChange={setKind} />
        <Select label={say.user} value={user} options={[...users, ["", say.nobody]]} onChange={setUser} />
      </Adder>
      <Entries label={say.action} entries={actions.map((action) => [["actions", action], nameOf(action)])}>
        {(keys, name) => (
          <>
            <ActionForm keys={keys} />
            {keys[1] !== "attack" && <Remove what={name} isWorded onClick={() => change(withActionRemoved(root, keys[1] ?? ""))} />}
          </>
        )}
      </Entries>
    </>
  );
}
