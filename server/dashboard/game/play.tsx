// How the game is played and measured. One choice holds for every view of the game, so their figures agree.
import { useQuestion, useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import type { JsonObject } from "../study/json";
import { Select } from "../widgets/controls";
import { encounterNames, encountersOf, isLearned, modesOf, playFields, takesSkill, type Play } from "./game";

const words = defineWords(
  {
    encounter: "Encounter", mode: "Mode", skill: "Player skill", care: "Precision", noMode: "No mode", learned: "Learned play", ownSkill: "As in the game",
    modes: { attack_only: "Attack only" }, studiedSkill: "Here the player is as skilled as in the game, whatever was chosen on the curve.",
    skills: { 0: "Expert: no mistakes", 0.15: "Average: 15% mistakes", 0.4: "Beginner: 40% mistakes" } as Record<number, string>,
    cares: { rough: "Rough (fast)", normal: "Normal", fine: "Fine (slow)" },
  },
  {
    encounter: "エンカウント", mode: "モード", skill: "プレイヤーの腕前", care: "精度", noMode: "モードなし", learned: "学習したプレイ", ownSkill: "ゲームの設定どおり",
    modes: { attack_only: "通常攻撃のみ" }, studiedSkill: "この画面では、難易度曲線での選択にかかわらず、腕前はゲームの設定どおりです。",
    skills: { 0: "上級：ミスなし", 0.15: "中級：ミス 15%", 0.4: "初級：ミス 40%" },
    cares: { rough: "粗い（速い）", normal: "標準", fine: "細かい（遅い）" },
  },
);

export const skills = [0, 0.15, 0.4];

const cares = { rough: { trials: 1000, learning: 0.1 }, normal: undefined, fine: { trials: 50_000, learning: 3 } };

interface Choice extends Play {
  care: keyof typeof cares;
}

export function usePlay() {
  const { scenario } = useWork();
  const [kept, setChoice] = useQuestion<Choice>("play", { mode: "", mistakes: null, care: "normal" });
  const mode = modesOf(scenario).includes(kept.mode) ? kept.mode : "";
  const choice = { ...kept, mode, mistakes: takesSkill(scenario, mode) ? kept.mistakes : null };
  const care = cares[choice.care];
  const sampling: JsonObject = care ? { trials: care.trials } : {};
  const fieldsOf = (play: Play): JsonObject => ({ ...playFields(play), ...sampling, ...(care && isLearned(scenario, play.mode) && { learning: care.learning }) });
  return { choice, setChoice, sampling, fieldsOf, fields: fieldsOf(choice), isLearned: isLearned(scenario, mode) };
}

export function usePlayNames() {
  const say = useWords(words);
  const { scenario } = useWork();
  const mode = (name: string) => (name === "attack_only" ? say.modes[name] : name || (isLearned(scenario, "") ? say.learned : say.noMode));
  const skill = (mistakes: number) => say.skills[mistakes] ?? "";
  return { mode, skill, play: (play: Play) => (play.mistakes === null ? mode(play.mode) : `${mode(play.mode)} · ${skill(play.mistakes)}`) };
}

function ModeSelect() {
  const say = useWords(words);
  const names = usePlayNames();
  const modes = modesOf(useWork().scenario);
  const { choice, setChoice } = usePlay();
  if (modes.length === 0) return null;
  return <Select label={say.mode} value={choice.mode} options={["", ...modes].map((mode) => [mode, names.mode(mode)])} onChange={(mode) => setChoice({ ...choice, mode })} />;
}

export function EncounterSelect({ value, onChange }: { value: string; onChange: (id: string) => void }) {
  const { scenario } = useWork();
  const nameOf = encounterNames(scenario);
  return <Select label={useWords(words).encounter} value={value} options={encountersOf(scenario).map(({ id }) => [id, nameOf(id)])} onChange={onChange} />;
}

/** The fields that pick one fight of a whole game for the views of Study. Other scenarios need none. */
export function useFight(): { encounter?: string; mode?: string } {
  const ids = encountersOf(useWork().scenario).map(({ id }) => id);
  const [chosen] = useQuestion("encounter", "");
  const { mode } = usePlay().choice;
  const encounter = ids.includes(chosen) ? chosen : ids[0];
  return encounter === undefined ? {} : { encounter, ...(mode && { mode }) };
}

/** What a typed `question` says for itself overrules a control, which is then left out. */
export function FightControls({ question }: { question: JsonObject }) {
  const say = useWords(words);
  const [, choose] = useQuestion("encounter", "");
  const { encounter = "" } = useFight();
  const { mistakes } = usePlay().choice;
  return (
    <>
      {question.encounter === undefined && <EncounterSelect value={encounter} onChange={choose} />}
      {question.mode === undefined && <ModeSelect />}
      {mistakes !== null && <small class="muted">{say.studiedSkill}</small>}
    </>
  );
}

export function PlayControls() {
  const say = useWords(words);
  const names = usePlayNames();
  const { scenario } = useWork();
  const { choice, setChoice } = usePlay();
  return (
    <>
      <ModeSelect />
      {takesSkill(scenario, choice.mode) && (
        <Select label={say.skill} value={String(choice.mistakes ?? "")} options={[["", say.ownSkill], ...skills.map((each) => [String(each), names.skill(each)] as const)]}
          onChange={(text) => setChoice({ ...choice, mistakes: text === "" ? null : Number(text) })} />
      )}
      <Select label={say.care} value={choice.care} options={(["rough", "normal", "fine"] as const).map((care) => [care, say.cares[care]])}
        onChange={(care) => setChoice({ ...choice, care })} />
    </>
  );
}
