// The statuses of a battle.
import { useState } from "preact/hooks";
import { entryNames } from "../game/game";
import { defineWords, useWords } from "../i18n";
import type { JsonObject } from "../study/json";
import { freeName, objectAt, valueAt, withValue, type Keys } from "../tree";
import { Select } from "../widgets/controls";
import { actionsOf } from "./entries";
import { FormulaAt, NumberAt, Place, useForm } from "./fields";
import { reading } from "./formula-names";
import { Adder, Entries, Remove, useShownPlace } from "./parts";

const words = defineWords(
  {
    status: "Status", add: "Add a status", name: "Name of the status", kind: "Kind", by: "Applied by", nothing: "Nothing yet",
    kinds: { poison: "Poison: loses HP each turn", stun: "Stun: may lose its turn", weaken: "Weakness: less attack", blank: "Blank" },
    stems: { poison: "poison", stun: "stun", weaken: "weakness", blank: "status" },
    start: "As its turn starts", end: "As its turn ends", struck: "When it takes damage", skip: "Loses its turn if", none: "nothing", never: "never",
    stacks: "Most stacks", becomes: (stat: string) => `${stat} becomes`, modify: "Change a stat", stat: "Stat to change",
  },
  {
    status: "ステート", add: "ステートを追加", name: "ステートの名前", kind: "種類", by: "付与する行動", nothing: "まだなし",
    kinds: { poison: "毒：毎ターン HP が減る", stun: "麻痺：行動できないことがある", weaken: "弱体：攻撃力が下がる", blank: "空のステート" },
    stems: { poison: "毒", stun: "麻痺", weaken: "弱体", blank: "ステート" },
    start: "ターン開始時", end: "ターン終了時", struck: "ダメージを受けたとき", skip: "行動できない条件", none: "何もしない", never: "なし",
    stacks: "最大スタック数", becomes: (stat) => `${stat} の値`, modify: "ステータスを変える", stat: "変えるステータス",
  },
);

const kinds = { poison: { on_turn_start: "a.hp -= 3" }, stun: { skip: "chance(0.5)" }, weaken: { modify: { atk: "a.atk * 0.75" } }, blank: {} };

function withApplied(scenario: JsonObject, action: string, change: (applied: JsonObject[]) => JsonObject[]): JsonObject {
  const keys = ["actions", action, "apply"];
  const applied = change([valueAt(scenario, keys) ?? []].flat() as JsonObject[]);
  return withValue(scenario, keys, applied.length > 1 ? applied : applied[0]);
}

function StatusForm({ keys }: { keys: Keys }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const modified = Object.keys(objectAt(root, ...keys, "modify"));
  return (
    <>
      <FormulaAt keys={[...keys, "on_turn_start"]} label={say.start} roles="holder" placeholder={say.none} />
      <FormulaAt keys={[...keys, "on_turn_end"]} label={say.end} roles="holder" placeholder={say.none} />
      <FormulaAt keys={[...keys, "on_damage"]} label={say.struck} roles="struck" placeholder={say.none} />
      <FormulaAt keys={[...keys, "skip"]} label={say.skip} roles="holder" placeholder={say.never} />
      {modified.map((stat) => (
        <div key={stat} class="named-value long">
          <FormulaAt keys={[...keys, "modify", stat]} label={say.becomes(stat)} roles="holder" onChange={(formula) => set([...keys, "modify", stat], formula ?? "")} />
          <Remove what={stat} onClick={() => set([...keys, "modify", stat], undefined)} />
        </div>
      ))}
      <Adder label={say.modify} nameLabel={say.stat} taken={modified} onAdd={(stat) => set([...keys, "modify", stat], reading("a", stat))} />
      <div class="row fields"><NumberAt keys={[...keys, "max_stacks"]} label={say.stacks} placeholder="1" /></div>
      <Place keys={keys} />
    </>
  );
}

export function Statuses() {
  const say = useWords(words);
  const { root, change } = useForm();
  const [, show] = useShownPlace();
  const [kind, setKind] = useState<keyof typeof kinds>("poison");
  const [action, setAction] = useState("attack");
  const [statuses, nameOf, actionName] = [Object.keys(objectAt(root, "statuses")), entryNames(root, "statuses"), entryNames(root, "actions")];
  const add = (status: string) => {
    const added = withValue(root, ["statuses", status], kinds[kind]);
    change(action ? withApplied(added, action, (applied) => [...applied, { status, chance: 0.3, turns: 3 }]) : added);
    show(["statuses", status]);
  };
  const remove = (keys: Keys) => {
    const others = (applied: JsonObject[]) => applied.filter(({ status }) => status !== keys[1]);
    change(actionsOf(root).reduce((tree, each) => withApplied(tree, each, others), withValue(root, keys, undefined)));
  };
  return (
    <>
      <Adder label={say.add} nameLabel={say.name} suggestion={freeName(say.stems[kind], statuses)} taken={statuses} onAdd={add}>
        <Select label={say.kind} value={kind} options={(["poison", "stun", "weaken", "blank"] as const).map((each) => [each, say.kinds[each]])} onChange={setKind} />
        <Select label={say.by} value={action} options={[...actionsOf(root).map((each) => [each, actionName(each)] as const), ["", say.nothing]]} onChange={setAction} />
      </Adder>
      <Entries label={say.status} entries={statuses.map((status) => [["statuses", status], nameOf(status)])}>
        {(keys, name) => <><StatusForm keys={keys} /><Remove what={name} isWorded onClick={() => remove(keys)} /></>}
      </Entries>
    </>
  );
}
