// What an import could not translate, and the designer's word that a piece of it does not matter.
import { changeScenario, useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { isObject } from "../study/json";
import { textsIn } from "../tree";
import { Button, Check } from "../widgets/controls";
import { Notice } from "../widgets/status";
import { LongTable } from "../workflow/parts";

const words = defineWords(
  {
    title: "Not translated", count: (all: number, waived: number) => `Not translated: ${all}${waived ? ` (${waived} waived)` : ""}`,
    meaning: "A fight that needs one of these gets no figure. Waive what you know does not matter, and the figures are those of the game without it.",
    waive: "Waive", what: "What", where: "Where in the editor", touches: "Stops", everywhere: "Every fight", ifReached: "A fight that gets there", some: "The fights that use it",
    waiveGroup: (group: string) => `Waive all ${group}`, restoreGroup: (group: string) => `Stop waiving ${group}`,
    groups: { plugins: "plugins", formulas: "formulas", scripts: "scripts", commands: "commands", states: "states", skills: "skills" } as Record<string, string>,
  },
  {
    title: "変換できなかったもの", count: (all, waived) => `変換できなかったもの：${all} 件${waived ? `（${waived} 件を無視）` : ""}`,
    meaning: "これらを必要とする戦闘には数値が出ません。影響がないとわかっているものを無視すると、それを除いたゲームの数値になります。",
    waive: "無視する", what: "内容", where: "エディター上の場所", touches: "計算できない戦闘", everywhere: "すべての戦闘", ifReached: "そこに到達した戦闘", some: "それを使う戦闘",
    waiveGroup: (group) => `${group}をすべて無視`, restoreGroup: (group) => `${group}の無視をやめる`,
    groups: { plugins: "プラグイン", formulas: "計算式", scripts: "スクリプト", commands: "イベントコマンド", states: "ステート", skills: "スキル" },
  },
);

interface Entry {
  id: string;
  what?: string;
  where?: string;
  group?: string;
  everywhere?: boolean;
  if_reached?: boolean;
}

export function Untranslated() {
  const say = useWords(words);
  const { scenario } = useWork();
  const entries = (Array.isArray(scenario.not_translated) ? scenario.not_translated.filter(isObject) : []) as unknown as Entry[];
  if (entries.length === 0) return null;
  const waivers = textsIn(scenario.waived);
  const isWaived = ({ id, group = "" }: Entry) => waivers.includes(id) || waivers.includes(group);
  const write = (waived: string[]) => changeScenario({ ...scenario, waived: waived.length > 0 ? waived : undefined });
  const idsOf = (group: string | undefined) => entries.filter((entry) => entry.group === group).map(({ id }) => id);
  const outside = (group: string) => waivers.filter((waiver) => waiver !== group && !idsOf(group).includes(waiver));
  const restore = ({ id, group = "" }: Entry) => write((waivers.includes(group) ? [...outside(group), ...idsOf(group)] : waivers).filter((waiver) => waiver !== id));
  const groups = [...new Set(entries.flatMap(({ group }) => group ?? []))];
  return (
    <Notice tone="warn">
      <details class="untranslated" open={entries.some((entry) => !entry.if_reached)}>
        <summary>{say.count(entries.length, entries.filter(isWaived).length)}</summary>
        <p>{say.meaning}</p>
        <LongTable label={say.title} rows={entries} columns={[
          { title: say.what, cell: ({ what, id }) => what ?? id },
          { title: say.where, cell: ({ where }) => where },
          { title: say.touches, cell: (entry) => (entry.everywhere ? say.everywhere : entry.if_reached ? say.ifReached : say.some) },
          { title: say.waive, cell: (entry) => (
            <Check checked={isWaived(entry)} onChange={(on) => (on ? write([...waivers, entry.id]) : restore(entry))}>
              {say.waive}<span class="unseen"> {entry.where ?? entry.id}</span>
            </Check>
          ) },
        ]} />
        <div class="row">
          {groups.map((group) => (
            <Button key={group} onClick={() => write(waivers.includes(group) ? outside(group) : [...outside(group), group])}>
              {(waivers.includes(group) ? say.restoreGroup : say.waiveGroup)(say.groups[group] ?? group)}
            </Button>
          ))}
        </div>
      </details>
    </Notice>
  );
}
