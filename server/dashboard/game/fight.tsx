// One encounter of a whole game: its figures, how the party plays it, and a replay.
import { useAnalysis } from "../desk/analysis";
import { Progress } from "../desk/progress";
import { setQuestion, useQuestion, useWork } from "../desk/work";
import { Fault } from "../forms/faults";
import { defineWords, useWords } from "../i18n";
import { link, setParams, useParam } from "../router";
import type { Evaluation, ReplayAnswer } from "../study/answers";
import { Standings, Waves } from "../study/kinds";
import { Headline } from "../study/overview";
import { Player, replayWords } from "../study/replay";
import { Strategies } from "../study/strategy";
import { Select } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { Figures, Notice } from "../widgets/status";
import { GamePage, Standing } from "./frame";
import { encounterNames, encountersOf, isBattle } from "./game";
import { EncounterSelect, PlayControls, usePlay } from "./play";

const words = defineWords(
  { lead: "How this fight goes, and how the party plays it.", back: "Back to the curve", study: "Study or edit this fight", first: "The first trial", none: "No trial went that way." },
  { lead: "この戦闘の結果と、パーティの戦い方です。", back: "難易度曲線に戻る", study: "この戦闘を分析・編集", first: "最初の試行", none: "該当する試行はありません。" },
);

export function Fight() {
  const say = useWords(words);
  const replays = useWords(replayWords);
  const { scenario } = useWork();
  const [encounter] = useParam("encounter", encountersOf(scenario)[0]?.id);
  const [find, setFind] = useQuestion("fight.find", "");
  const { fields } = usePlay();
  const request = encounter ? { ...fields, encounter, scenario } : null;
  const evaluation = request && { ...request, strategy: isBattle(scenario) || undefined };
  const figures = useAnalysis<Evaluation>("evaluate", evaluation);
  const replay = useAnalysis<ReplayAnswer>("replay", request && { ...request, find: find || undefined });
  const show = (next: string) => {
    setFind(next);
    setParams({ step: undefined });
  };
  return (
    <GamePage title={encounterNames(scenario)(encounter)} lead={say.lead} asks={["evaluate", evaluation]}>
      <Card>
        <div class="row fields">
          <EncounterSelect value={encounter} onChange={(next) => setParams({ encounter: next, step: undefined })} />
          <PlayControls />
          <span class="grow" />
          <a class="button" href={link("curve")}>{say.back}</a>
          <a class="button" href={link("overview")} onClick={() => setQuestion("encounter", encounter)}>{say.study}</a>
        </div>
      </Card>
      <Standing of={figures} />
      <Figures answer={figures}>
        {(answer) => (
          <>
            <Headline result={answer} />
            {answer.waves && <Waves waves={answer.waves} result={answer} />}
            {answer.characters && <Standings standings={answer.characters} answer={answer} />}
            {answer.strategy && <div class="columns"><Strategies strategies={answer.strategy} /></div>}
          </>
        )}
      </Figures>
      <div class="inline"><Select label={replays.title} value={find} options={[["", say.first], ...Object.entries(replays.finds)]} onChange={show} /></div>
      <Progress of={replay} />
      {replay.problem?.code === "no_such_trial" ? <Notice>{say.none}</Notice> : !figures.problem && <Fault problem={replay.problem} retry={replay.reload} />}
      <Figures answer={replay}>{(answer) => <Player answer={answer} />}</Figures>
    </GamePage>
  );
}
