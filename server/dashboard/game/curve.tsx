// The game's difficulty curve against its targets. Where the party must learn, a curve that needs no training shows first.
import { useAnalysis, type Analysis } from "../desk/analysis";
import { Progress } from "../desk/progress";
import { useQuestion, useWork } from "../desk/work";
import { plain } from "../format";
import { Fault } from "../forms/faults";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import type { JsonObject } from "../study/json";
import { Check, Select, toggled } from "../widgets/controls";
import { Card, type Column } from "../widgets/layout";
import { LongTable } from "../workflow/parts";
import type { Survey, SurveyRow } from "./answers";
import { CurveChart, type Line } from "./curve-chart";
import { GamePage, Standing, useAsked } from "./frame";
import { encounterNames, encountersOf, levelOf, levelPath, modesOf, quickFields, skillPath, takesSkill } from "./game";
import { useTicked } from "./group";
import { useLearnedSurvey } from "./learned";
import { PlayControls, skills, usePlay, usePlayNames } from "./play";
import { isAmiss, Measured, Tally, useSurveyColumns } from "./survey";
import { Targets } from "./targets";

const words = defineWords(
  {
    title: "Difficulty curve", lead: "Every fight in the order of play, against its target. Click one to go into it.", quick: "Attack only",
    beside: "Compare", besides: { "": "Nothing", modes: "Every mode", skills: "Every skill" }, fair: "Find the level needed", needed: "Level needed",
    fairs: { always: (level: string) => `${level} or less`, never: () => "none is enough", unknown: () => "–", found: (level: string) => level },
    fairAbout: "The level needed is the least at which a fight reaches its target, or else is won 70% of the time.",
    learning: "The party is learning each fight. The dashed line is a party that only attacks.", comparing: "Playing the other curves.",
    encounters: "Encounters", amiss: "Only those off target", tick: (name: string) => `Tick ${name}`, next: "Next: Balance",
  },
  {
    title: "難易度曲線", lead: "すべての戦闘をプレイ順に並べ、目標と比べます。クリックするとその戦闘を開きます。", quick: "通常攻撃のみ",
    beside: "比較", besides: { "": "なし", modes: "すべてのモード", skills: "すべての腕前" }, fair: "必要レベルを求める", needed: "必要レベル",
    fairs: { always: (level) => `${level} 以下`, never: () => "届かない", unknown: () => "–", found: (level) => level },
    fairAbout: "必要レベルは、目標（なければ勝率 70%）に届く最も低いレベルです。",
    learning: "パーティが各戦闘を学習しています。破線は通常攻撃だけのパーティです。", comparing: "比較する曲線を計算しています。",
    encounters: "エンカウント", amiss: "目標外だけ表示", tick: (name) => `${name} を選択`, next: "次へ：バランス調整",
  },
);

type Beside = keyof typeof words.en.besides;

// A slow survey is not started for each of several clicks in a row.
const delay = 300;
const usualFairRate = 0.7;

function rowsOf({ fresh, rows }: Analysis<Survey, SurveyRow>): SurveyRow[] {
  return fresh?.rows ?? rows;
}

/** The curves of the other modes, or of the other skills. */
function useOthers(beside: Beside) {
  const { scenario } = useWork();
  const { choice, fieldsOf } = usePlay();
  const names = usePlayNames();
  const modes = ["", ...modesOf(scenario)].filter((mode) => mode !== choice.mode);
  const mistakes = skills.filter((each) => each !== choice.mistakes);
  const requests: Record<Beside, JsonObject | null> = {
    "": null,
    modes: { ...fieldsOf({ mode: "", mistakes: null }), scenario, vary: { modes: modes.map((mode) => mode || null) } },
    skills: { ...fieldsOf({ ...choice, mistakes: null }), scenario, vary: { path: skillPath, values: mistakes } },
  };
  const answer = useAnalysis<Survey, SurveyRow>("survey", requests[beside], { delay });
  const rows = rowsOf(answer);
  const lines: Record<Beside, Line[]> = {
    "": [],
    modes: modes.map((mode) => ({ name: names.mode(mode), rows: rows.filter(({ at }) => (at.mode ?? "") === mode) })),
    skills: mistakes.map((each) => ({ name: names.skill(each), rows: rows.filter(({ at }) => at[skillPath] === each) })),
  };
  return { answer, lines: lines[beside] };
}

function byEncounter({ rows }: Pick<Line, "rows">): Map<string, SurveyRow> {
  return new Map(rows.map((row) => [row.at.encounter, row]));
}

function Listing({ main, others, hasFair }: { main: Line; others: Line[]; hasFair: boolean }) {
  const say = useWords(words);
  const { scenario } = useWork();
  const [ticked, setTicked] = useTicked();
  const [onlyAmiss, setOnlyAmiss] = useQuestion("curve.amiss", false);
  const [measured, nameOf] = [byEncounter(main), encounterNames(scenario)];
  const rows = encountersOf(scenario).map(({ id }) => measured.get(id) ?? { at: { encounter: id } }).filter((row) => !onlyAmiss || isAmiss(row));
  const tick: Column<SurveyRow> = { title: "", cell: ({ at: { encounter: id } }) => (
    <Check checked={ticked.includes(id)} onChange={(on) => setTicked(toggled(ticked, id, on))}><span class="unseen">{say.tick(nameOf(id))}</span></Check>
  ) };
  const fair: Column<SurveyRow> = { title: say.needed, numeric: true, cell: (row) => row.fair_status && say.fairs[row.fair_status](plain(row.fair)) };
  const beside = others.map((line): Column<SurveyRow> => {
    const own = byEncounter(line);
    return { title: line.name, numeric: true, cell: ({ at }) => <Measured result={own.get(at.encounter)} isBrief /> };
  });
  return (
    <Card title={say.encounters} aside={<Check checked={onlyAmiss} onChange={setOnlyAmiss}>{say.amiss}</Check>}>
      <LongTable label={say.encounters} rows={rows} columns={[tick, ...useSurveyColumns(), ...(hasFair ? [fair] : []), ...beside]} />
      {hasFair && <small class="muted">{say.fairAbout}</small>}
    </Card>
  );
}

export function Curve() {
  const say = useWords(words);
  const { scenario } = useWork();
  const [asked, ask] = useAsked("curve");
  const { choice, fields, sampling, isLearned } = usePlay();
  const encounters = encountersOf(scenario);
  const besides = (["", "modes", "skills"] as const).filter((each) => !each || (each === "modes" ? modesOf(scenario).length > 0 : takesSkill(scenario, choice.mode)));
  const [wanted, setBeside] = useQuestion<Beside>("curve.beside", "");
  const beside = besides.includes(wanted) ? wanted : "";
  const fair = asked.fair && { path: levelPath, target: encounters.every(({ target }) => target !== undefined) ? undefined : usualFairRate };
  const request = encounters.length > 0 ? { ...fields, fair, scenario } : null;
  const quick = useAnalysis<Survey, SurveyRow>("survey", request && isLearned ? { ...quickFields(scenario, choice.mode), ...sampling, scenario } : null);
  const fillsIn = isLearned && !fair;
  const whole = useAnalysis<Survey, SurveyRow>("survey", fillsIn ? null : request, { asJob: isLearned, delay: isLearned ? delay : 0 });
  const learned = useLearnedSurvey(request && fillsIn ? fields : null, scenario, quick.fresh);
  const survey = fillsIn ? learned : whole;
  const compared = useOthers(beside);
  const main = { name: usePlayNames().play(choice), rows: rowsOf(survey) };
  const hasQuick = isLearned && !(beside === "modes" && modesOf(scenario).includes("attack_only") && compared.answer.fresh);
  const others = [...(hasQuick ? [{ name: say.quick, rows: rowsOf(quick) }] : []), ...compared.lines];
  return (
    <GamePage title={say.title} lead={say.lead} asks={["survey", request]} asked={asked}>
      <Card>
        <div class="row fields">
          <PlayControls />
          {besides.length > 1 && <Select label={say.beside} value={beside} options={besides.map((each) => [each, say.besides[each]])} onChange={setBeside} />}
          {levelOf(scenario) !== undefined && <Check checked={Boolean(fair)} onChange={(on) => ask({ fair: on ? { path: levelPath } : undefined })}>{say.fair}</Check>}
        </div>
        <Standing of={survey} label={isLearned ? say.learning : undefined} />
        <Progress of={compared.answer} label={say.comparing} />
        {!survey.problem && <Fault problem={compared.answer.problem ?? quick.problem} />}
        {survey.fresh && <Tally rows={main.rows} />}
        <div aria-busy={survey.loading}><CurveChart ids={encounters.map(({ id }) => id)} name={encounterNames(scenario)} main={main} others={others} /></div>
      </Card>
      <Targets />
      <Listing main={main} others={others} hasFair={Boolean(fair)} />
      <div class="onward"><a class="button primary" href={link("balance")}>{say.next}</a></div>
    </GamePage>
  );
}
