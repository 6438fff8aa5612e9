// The units of a battle: their stats and policies, and new ones for either side.
import { entryNames, titleOf } from "../game/game";
import { defineWords, useWords } from "../i18n";
import { isObject, type JsonObject } from "../study/json";
import { freeName, listAt, objectAt, startsWith, valueAt, withValue, type Keys } from "../tree";
import { Button } from "../widgets/controls";
import { blocksUnder, unitFields, unitsOf } from "./entries";
import { NumberAt, Place, SelectAt, TextAt, useForm } from "./fields";
import { NamedValues } from "./named-values";
import { Adder, Entries, Remove, useShownPlace } from "./parts";
import { PolicyForm } from "./policy";

const words = defineWords(
  {
    unit: "Unit", player: "Player", enemy: "Enemy", name: "Name", count: "How many", target: "Aims at", addStat: "Add a stat", statName: "Name of the stat",
    addEnemy: "Add an enemy", addAlly: "Add an ally", addUnit: "Add a unit", unitName: "Name of the unit",
    targets: { "": "The first foe", random_foe: "A random foe", weakest_foe: "The weakest foe" },
  },
  {
    unit: "ユニット", player: "味方", enemy: "敵", name: "名前", count: "数", target: "狙う相手", addStat: "ステータスを追加", statName: "ステータスの名前",
    addEnemy: "敵を追加", addAlly: "味方を追加", addUnit: "ユニットを追加", unitName: "ユニットの名前",
    targets: { "": "先頭の相手", random_foe: "ランダムな相手", weakest_foe: "HP が最も低い相手" },
  },
);

export function useUnitEntries(scenario: JsonObject): [Keys, string][] {
  const say = useWords(words);
  const named = entryNames(scenario, "units");
  return unitsOf(scenario).map((keys) => {
    const [side, ...rest] = keys;
    const { id } = objectAt(scenario, ...keys);
    const otherwise = typeof id === "string" ? id : `${side === "player" ? say.player : say.enemy} ${rest.map((at) => Number(at) + 1).join("-")}`.trim();
    return [keys, side === "units" ? named(rest[0] ?? "") : titleOf(valueAt(scenario, keys), otherwise)];
  });
}

export function UnitForm({ keys }: { keys: Keys }) {
  const say = useWords(words);
  return (
    <>
      <div class="row fields">
        <TextAt keys={[...keys, "name"]} label={say.name} />
        <NumberAt keys={[...keys, "count"]} label={say.count} placeholder="1" />
        <SelectAt keys={[...keys, "target"]} label={say.target} options={Object.entries(say.targets)} />
      </div>
      <Place keys={keys} />
      <NamedValues keys={keys} kind="stat" except={unitFields} addLabel={say.addStat} nameLabel={say.statName} />
      <PolicyForm unit={keys} />
    </>
  );
}

/** A copy has every stat that the formulas need. */
export function copyOf(unit: JsonObject, name: string | undefined): JsonObject {
  const own = ["id", "name", "description", "count", "reserve"];
  return { ...(name && { name }), ...Object.fromEntries(Object.entries({ hp: 100, ...unit }).filter(([key]) => !own.includes(key))) };
}

export function Units() {
  const say = useWords(words);
  const { root, change, set } = useForm();
  const [place, show] = useShownPlace();
  const entries = useUnitEntries(root);
  const names = entries.map(([, name]) => name);
  const join = (side: Keys, stem: string) => {
    const members = [valueAt(root, side) ?? []].flat().map((unit) => (isObject(unit) && !(unit.name ?? unit.id ?? unit.$unit) ? { name: stem, ...unit } : unit));
    const last = blocksUnder(root, side).at(-1);
    const unit = copyOf(last ? objectAt(root, ...last) : { atk: 10 }, freeName(stem, [stem, ...names]));
    change(withValue(root, side, [...members, unit]));
    show([...side, String(members.length)]);
  };
  const enter = (name: string) => {
    const [keys] = entries.find(([each]) => startsWith(place, each)) ?? entries.at(-1) ?? [];
    set(["units", name], copyOf(keys ? objectAt(root, ...keys) : { atk: 10 }, undefined));
    show(["units", name]);
  };
  const waves = listAt(root, "waves").length;
  return (
    <>
      <div class="row">
        {!root.encounters && <Button onClick={() => join(waves ? ["waves", String(waves - 1)] : ["enemy"], say.enemy)}>{say.addEnemy}</Button>}
        {!root.encounters && <Button onClick={() => join(["player"], say.player)}>{say.addAlly}</Button>}
        {root.encounters && <Adder label={say.addUnit} nameLabel={say.unitName} taken={Object.keys(objectAt(root, "units"))} onAdd={enter} />}
      </div>
      <Entries label={say.unit} entries={entries}>
        {(keys, name) => (
          <>
            <UnitForm keys={keys} />
            {Object.keys(valueAt(root, keys.slice(0, -1)) ?? {}).length > 1 && keys.length > 1 && <Remove what={name} isWorded onClick={() => set(keys, undefined)} />}
          </>
        )}
      </Entries>
    </>
  );
}
