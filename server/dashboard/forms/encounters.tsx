// What makes a scenario a whole game: its encounters and its modes.
import { useState } from "preact/hooks";
import { useQuestion } from "../desk/work";
import { plain } from "../format";
import { encounterNames, encountersOf, enemyUnits, entryNames, isBattle, modesOf, playerUnits } from "../game/game";
import { changeablesOf } from "../game/numbers";
import { defineWords, useWords } from "../i18n";
import { isObject, type Json, type JsonObject } from "../study/json";
import { freeName, listAt, objectAt, textsIn, valueAt, withValue, type Keys } from "../tree";
import { Button, NumberField, Select, TextField } from "../widgets/controls";
import { Changes } from "./changes";
import { Place, TextAt, useForm } from "./fields";
import { Adder, Entries, Remove, useShownPlace } from "./parts";

const words = defineWords(
  {
    encounter: "Encounter", add: "Add an encounter", id: "Name of the encounter", name: "Title", tags: "Tags, with commas between", changes: "In this encounter",
    party: "Party", enemies: "Enemies", wave: (number: number) => `Wave ${number}`, unit: "Unit", count: "How many", join: "Add a member", ownBlock: "Its own stats",
    mode: "Mode", addMode: "Add a mode", modeName: "Name of the mode",
  },
  {
    encounter: "エンカウント", add: "エンカウントを追加", id: "エンカウントの名前", name: "表示名", tags: "タグ（カンマ区切り）", changes: "このエンカウントでの変更",
    party: "パーティ", enemies: "敵", wave: (number) => `ウェーブ ${number}`, unit: "ユニット", count: "数", join: "メンバーを追加", ownBlock: "個別のステータス",
    mode: "モード", addMode: "モードを追加", modeName: "モードの名前",
  },
);

function Side({ keys, label }: { keys: Keys; label: string }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const [units, nameOf] = [Object.keys(objectAt(root, "units")), entryNames(root, "units")];
  const members = [valueAt(root, keys) ?? []].flat();
  const blockOf = (member: Json | undefined): JsonObject => (isObject(member) ? member : { $unit: member });
  const edit = (at: number, changes: JsonObject) => set(keys, members.with(at, { ...blockOf(members[at]), ...changes }));
  return (
    <fieldset class="part">
      <legend>{label}</legend>
      {members.map(blockOf).map(({ $unit, count = 1 }, at) => (
        <div key={at} class="row fields">
          {$unit === undefined ? <span class="grow">{say.ownBlock}</span>
            : <Select label={say.unit} value={plain($unit)} options={units.map((unit) => [unit, nameOf(unit)])} onChange={(unit) => edit(at, { $unit: unit })} />}
          <NumberField label={say.count} value={Number(count)} onChange={(next) => edit(at, { count: next })} />
          {members.length > 1 && <Remove what={nameOf(plain($unit ?? at + 1))} onClick={() => set(keys, members.toSpliced(at, 1))} />}
        </div>
      ))}
      <Place keys={keys} />
      <div><Button disabled={units.length === 0} onClick={() => set(keys, [...members, units.at(-1) ?? ""])}>{say.join}</Button></div>
    </fieldset>
  );
}

function EncounterForm({ keys }: { keys: Keys }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const [tags, setTags] = useState(textsIn(valueAt(root, [...keys, "tags"])).join(", "));
  const waves = listAt(root, ...keys, "waves");
  const typeTags = (text: string) => {
    setTags(text);
    set([...keys, "tags"], text.split(/[,、，]/).map((tag) => tag.trim()).filter(Boolean));
  };
  return (
    <>
      <div class="row fields"><TextAt keys={[...keys, "name"]} label={say.name} /><TextField label={say.tags} value={tags} onChange={typeTags} /></div>
      {isBattle(root) && waves.length === 0 && <Side keys={[...keys, "enemy"]} label={say.enemies} />}
      {waves.map((_, at) => <Side key={at} keys={[...keys, "waves", String(at)]} label={say.wave(at + 1)} />)}
      {isBattle(root) && <Side keys={valueAt(root, [...keys, "player"]) ? [...keys, "player"] : ["player"]} label={say.party} />}
      <fieldset class="part">
        <legend>{say.changes}</legend>
        <Changes changes={objectAt(root, ...keys, "set")} among={changeablesOf(root)} onChange={(changes) => set([...keys, "set"], changes)} />
      </fieldset>
      <Place keys={keys} />
    </>
  );
}

/** A lone fight's stat blocks become units, so that other encounters can field them and a balance can move them. */
function asWholeGame(scenario: JsonObject): JsonObject {
  const units = { ...objectAt(scenario, "units") };
  const lift = (side: Json | undefined, stem: string): Json | undefined => {
    if (Array.isArray(side)) return side.map((member) => lift(member, stem) ?? null);
    if (!isObject(side) || side.$unit) return side;
    const { count, ...block } = side;
    const name = freeName(plain(side.id ?? side.name ?? stem), Object.keys(units));
    units[name] = block;
    return count === undefined ? name : { $unit: name, count };
  };
  const { player, enemy, waves, ...rest } = scenario;
  return { ...rest, player: lift(player, "player"), enemy: lift(enemy, "enemy"), waves: lift(waves, "enemy"), units };
}

function withEncounter(scenario: JsonObject, id: string): JsonObject {
  const encounters = encountersOf(scenario);
  if (!isBattle(scenario)) return { ...scenario, encounters: [...encounters, { id }] };
  if (encounters.length > 0) {
    const [enemy = [...playerUnits(scenario)][0]] = enemyUnits(scenario, encounters.slice(-1));
    return { ...scenario, encounters: [...encounters, { id, enemy }] };
  }
  const { enemy, waves, ...game } = asWholeGame(scenario);
  return { ...game, encounters: [{ id, enemy, waves }] };
}

export function Encounters() {
  const say = useWords(words);
  const { root, change, set } = useForm();
  // The encounter in the form is the one whose answer stands beside it.
  const [chosen, choose] = useQuestion("encounter", "");
  const [ids, nameOf] = [encountersOf(root).map(({ id }) => id), encounterNames(root)];
  const add = (id: string) => {
    change(withEncounter(root, id));
    choose(id);
  };
  const placeOf = (id: string) => ["encounters", String(ids.indexOf(id))];
  const show = ([, at]: Keys) => choose(ids[Number(at)] ?? "");
  return (
    <>
      <Adder label={say.add} nameLabel={say.id} taken={ids} onAdd={add} />
      <Entries label={say.encounter} entries={ids.map((id) => [placeOf(id), nameOf(id)])} choice={[placeOf(chosen), show]}>
        {(keys, name) => (
          <>
            <EncounterForm key={ids[Number(keys[1])]} keys={keys} />
            {ids.length > 1 && <Remove what={name} isWorded onClick={() => set(keys, undefined)} />}
          </>
        )}
      </Entries>
    </>
  );
}

export function Modes() {
  const say = useWords(words);
  const { root, change, set } = useForm();
  const [, show] = useShownPlace();
  const add = (name: string) => {
    change(withValue(root, ["modes", name], {}));
    show(["modes", name]);
  };
  return (
    <>
      <Adder label={say.addMode} nameLabel={say.modeName} taken={modesOf(root)} onAdd={add} />
      <Entries label={say.mode} entries={modesOf(root).map((mode) => [["modes", mode], mode])}>
        {(keys, name) => (
          <>
            <Changes changes={objectAt(root, ...keys)} among={changeablesOf(root)} onChange={(changes) => set(keys, changes)} />
            <Place keys={keys} />
            <Remove what={name} isWorded onClick={() => set(keys, undefined)} />
          </>
        )}
      </Entries>
    </>
  );
}
