// Gives a group of encounters its target, and the party's level there.
import { useState } from "preact/hooks";
import { changeScenario, useQuestion, useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { isObject, type Json } from "../study/json";
import { objectAt } from "../tree";
import { Button, NumberField } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { levelOf, levelPath, type Encounter } from "./game";
import { GroupSelect, useGroup } from "./group";

const words = defineWords(
  {
    title: "Targets", group: "Encounters", low: "Win rate from (%)", high: "Win rate up to (%)", set: "Set target", clear: "Remove target",
    level: "Party level", last: "Rising to level", setLevel: "Set level", same: "same",
    badBand: "Give two win rates from 0 to 100, the lower first.", badLevel: "A level is a whole number, from 1 up.",
    targetsSet: (count: number) => `Targets set: ${count}.`, targetsRemoved: (count: number) => `Targets removed: ${count}.`, levelsSet: (count: number) => `Levels set: ${count}.`,
  },
  {
    title: "目標", group: "エンカウント", low: "勝率の下限（%）", high: "勝率の上限（%）", set: "目標を設定", clear: "目標を外す",
    level: "パーティのレベル", last: "最後の戦闘でのレベル", setLevel: "レベルを設定", same: "同じ",
    badBand: "0〜100 の勝率を、下限、上限の順に入力してください。", badLevel: "レベルは 1 以上の整数です。",
    targetsSet: (count) => `${count} 件に目標を設定しました。`, targetsRemoved: (count) => `${count} 件の目標を外しました。`, levelsSet: (count) => `${count} 件にレベルを設定しました。`,
  },
);

interface Draft {
  low: number;
  high: number;
  level?: number | undefined;
  last?: number | undefined;
}

/** A target's other goals, such as the length of the fight, stay. */
function withWinRate(target: Json | undefined, winRate: Json): Json {
  return isObject(target) ? { ...target, win_rate: winRate } : winRate;
}

function withLevel(encounter: Encounter, level: number): Encounter {
  return { ...encounter, set: { ...objectAt(encounter, "set"), [levelPath]: level } };
}

export function Targets() {
  const say = useWords(words);
  const { scenario } = useWork();
  const group = useGroup("targets");
  const [draft, setDraft] = useQuestion<Draft>("targets", { low: 0.8, high: 0.95 });
  const [done, setDone] = useState<"targetsSet" | "targetsRemoved" | "levelsSet">();
  const edit = (changes: Partial<Draft>) => {
    setDraft({ ...draft, ...changes });
    setDone(undefined);
  };
  const change = (what: typeof done, changed: (encounter: Encounter, at: number) => Encounter) => {
    const next = new Map<Json, Json>(group.members.map((encounter, at) => [encounter, changed(encounter, at)]));
    changeScenario({ ...scenario, encounters: (scenario.encounters as Json[]).map((encounter) => next.get(encounter) ?? encounter) });
    setDone(what);
  };
  const { low, high, level = levelOf(scenario) ?? 1, last = level } = draft;
  const winRate = low === high ? low : [low, high];
  const levelAt = (at: number) => Math.round(level + ((last - level) * at) / Math.max(1, group.members.length - 1));
  const [isBand, isLevel] = [0 <= low && low <= high && high <= 1, [level, last].every((each) => Number.isInteger(each) && each >= 1)];
  return (
    <Card title={say.title}>
      <div class="row fields">
        <GroupSelect label={say.group} group={{ ...group, choose: (name) => (setDone(undefined), group.choose(name)) }} />
        <div class="row fields">
          <NumberField label={say.low} inPercent value={low} onChange={(next) => edit({ low: next })} />
          <NumberField label={say.high} inPercent value={high} onChange={(next) => edit({ high: next })} />
          <Button kind="primary" disabled={!isBand} onClick={() => change("targetsSet", (each) => ({ ...each, target: withWinRate(each.target, winRate) }))}>{say.set}</Button>
          <Button onClick={() => change("targetsRemoved", (each) => ({ ...each, target: undefined }))}>{say.clear}</Button>
        </div>
        {levelOf(scenario) !== undefined && (
          <div class="row fields">
            <NumberField label={say.level} value={level} onChange={(next) => edit({ level: next })} />
            <NumberField label={say.last} value={draft.last} placeholder={say.same} onChange={(next) => edit({ last: next })} onClear={() => edit({ last: undefined })} />
            <Button disabled={!isLevel} onClick={() => change("levelsSet", (each, at) => withLevel(each, levelAt(at)))}>{say.setLevel}</Button>
          </div>
        )}
      </div>
      {(!isBand || !isLevel) && <small class="unread" role="alert">{isBand ? say.badLevel : say.badBand}</small>}
      {done && <small class="muted" role="status">{say[done](group.members.length)}</small>}
    </Card>
  );
}
