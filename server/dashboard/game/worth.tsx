// What each of the party's actions is worth: how much worse the game goes without it.
import { useAnalysis } from "../desk/analysis";
import { useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { gap, signedGap, useMetricName } from "../study/metrics";
import { Button } from "../widgets/controls";
import { Card, Empty } from "../widgets/layout";
import { Badge, Figures, type Tone } from "../widgets/status";
import { LongTable } from "../workflow/parts";
import type { ActionWorth, Usefulness, Worth } from "./answers";
import { GamePage, Standing, useAsked, useStarted } from "./frame";
import { encounterNames, entryNames, isBattle } from "./game";
import { GroupSelect, useGroup } from "./group";
import { PlayControls, usePlay } from "./play";
import { fightLink } from "./survey";

const words = defineWords(
  {
    title: "Skill worth", lead: "Each skill is banned in turn. What the party then loses is its worth.", group: "Fights", run: "Measure", onlyBattles: "Only a battle has skills to ban.",
    slow: "The party learns every fight again without each skill, which takes a while. A small group of fights is quicker.",
    skill: "Skill", verdict: "Verdict", worth: (metric: string) => `Worth (${metric})`, interval: "95% interval", most: "Matters most in",
    verdicts: { unused: "Never used", harmful: "Harmful", essential: "Essential", useful: "Useful", minor: "Minor" },
  },
  {
    title: "スキルの価値", lead: "スキルを 1 つずつ禁止し、それで失う分を価値とします。", group: "対象の戦闘", run: "測定する", onlyBattles: "スキルを禁止できるのはバトルだけです。",
    slow: "スキルごとにすべての戦闘を学習し直すため、時間がかかります。対象の戦闘を絞ると速くなります。",
    skill: "スキル", verdict: "判定", worth: (metric) => `価値（${metric}）`, interval: "95%区間", most: "最も効く戦闘",
    verdicts: { unused: "未使用", harmful: "逆効果", essential: "必須", useful: "有用", minor: "影響小" },
  },
);

const tones: Record<Usefulness, Tone> = { unused: "warn", harmful: "bad", essential: "accent", useful: "good", minor: "plain" };

function Report({ worth: { metric, actions } }: { worth: Worth }) {
  const say = useWords(words);
  const { scenario } = useWork();
  const [actionName, fightName] = [entryNames(scenario, "actions"), encounterNames(scenario)];
  const most = ({ encounters }: ActionWorth) => {
    const [best] = encounters.toSorted((one, other) => Math.abs(other.worth ?? 0) - Math.abs(one.worth ?? 0));
    return best?.encounter && best.worth ? <><a href={fightLink(best.encounter)}>{fightName(best.encounter)}</a> <span class="muted">{signedGap(metric, best.worth)}</span></> : null;
  };
  return (
    <Card>
      <LongTable label={say.title} rows={actions} columns={[
        { title: say.skill, cell: ({ name }) => actionName(name) },
        { title: say.verdict, cell: ({ verdict }) => verdict && <Badge tone={tones[verdict]}>{say.verdicts[verdict]}</Badge> },
        { title: say.worth(useMetricName()(metric)), numeric: true, cell: ({ worth }) => <strong>{signedGap(metric, worth)}</strong> },
        ...(actions.some(({ interval }) => interval) ? [{ title: say.interval, numeric: true, cell: ({ interval }: ActionWorth) => interval?.map((end) => gap(metric, end)).join(" – ") }] : []),
        ...(scenario.encounters ? [{ title: say.most, cell: most }] : []),
      ]} />
    </Card>
  );
}

export function SkillWorth() {
  const say = useWords(words);
  const { scenario } = useWork();
  const [asked] = useAsked("worth");
  const { fields, isLearned } = usePlay();
  const group = useGroup("worth");
  const encounters = group.name === "all" ? undefined : group.members.map(({ id }) => id);
  const request = isBattle(scenario) ? { ...fields, encounters, without: asked.without, scenario } : null;
  const atOnce = useAnalysis<Worth>("worth", isLearned ? null : request);
  const { answer: onClick, start } = useStarted<Worth>("worth", isLearned ? request : null);
  const answer = isLearned ? onClick : atOnce;
  return (
    <GamePage title={say.title} lead={say.lead} asks={["worth", request]} asked={asked} takesOneFight>
      {!request ? <Empty>{say.onlyBattles}</Empty> : (
        <Card>
          <div class="row fields">
            {group.members.length > 0 && <GroupSelect label={say.group} group={group} />}
            <PlayControls />
            {isLearned && <Button kind="primary" disabled={answer.loading} onClick={start}>{say.run}</Button>}
          </div>
          {isLearned && <small class="muted">{say.slow}</small>}
        </Card>
      )}
      <Standing of={answer} />
      <Figures answer={answer}>{(worth) => <Report worth={worth} />}</Figures>
    </GamePage>
  );
}
