// From a designer's own sheet to a published value, in four steps. All that was chosen is in the address.
import { useAnswer } from "../../api";
import { defineWords, useWords } from "../../i18n";
import { useParam, useRoute } from "../../router";
import { Button } from "../../widgets/controls";
import { Page } from "../../widgets/layout";
import { submission } from "../job";
import { tuningsOf } from "../tuning";
import { Columns } from "./columns";
import { tuneRequest, useFight, useGoal } from "./fight";
import { useSheetFile } from "./file";
import { Matchups, matrixCall } from "./matchups";
import { useReading, type Imported } from "./reading";
import { Ship } from "./ship";
import { Source, useIntake } from "./source";
import { TuneAll, useChoice, useTuneJob } from "./tune";

const words = defineWords(
  {
    title: "Sheet", lead: "From your own spreadsheet to tuned values that your game can fetch.", label: "Steps",
    steps: ["Sheet", "Matchups", "Tune", "Publish"], next: (step: string) => `Next: ${step}`,
    inLink: "A link to this page holds the sheet itself.", notInLink: "This sheet is too large for a link, which holds only the settings.",
  },
  {
    title: "シート", lead: "手元のスプレッドシートから、ゲームが取得できる調整済みの値まで。", label: "手順",
    steps: ["シート", "対戦表", "調整", "公開"], next: (step) => `次へ：${step}`,
    inLink: "このページのリンクにはシートの内容が含まれます。", notInLink: "このシートは大きいため、リンクには設定だけが含まれます。",
  },
);

interface StepsProps {
  step: number;
  furthest: number;
  onChange: (step: number) => void;
}

function Steps({ step, furthest, onChange }: StepsProps) {
  const say = useWords(words);
  return (
    <div class="steps" role="group" aria-label={say.label}>
      {say.steps.map((name, at) => (
        <button key={at} type="button" disabled={at > furthest} aria-current={at === step ? "step" : undefined} onClick={() => onChange(at)}>
          <b>{at + 1}</b><span>{name}</span>
        </button>
      ))}
    </div>
  );
}

function Onward({ step, furthest, onChange }: StepsProps) {
  const say = useWords(words);
  const next = say.steps[step + 1];
  // The next step is drawn above this button, so the keyboard and the view go back to the top.
  const advance = () => {
    onChange(step + 1);
    document.querySelectorAll<HTMLElement>(".steps button")[step + 1]?.focus();
  };
  return (
    <div class="onward">
      <small class="muted grow">{useRoute().params.held ? say.notInLink : say.inLink}</small>
      {next && <Button kind="primary" disabled={step >= furthest} onClick={advance}>{say.next(next)}</Button>}
    </div>
  );
}

export function Sheet() {
  const say = useWords(words);
  const [file, intake, reading, goal] = [useSheetFile(), useIntake(), useReading(), useGoal()];
  const importCall = file ? { path: `/v1/import${reading.query && "?"}${reading.query}`, body: file } : null;
  const imported = useAnswer<Imported>(importCall);
  const sheet = file && !imported.loading && !imported.problem ? imported.value : undefined;
  const fight = useFight(sheet?.roster ?? []);
  const request = tuneRequest(fight, fight.enemies, goal, file?.name ?? "");
  const tune = useTuneJob("job", request);
  const { isChosen } = useChoice(tune.job);
  const rows = tune.answer ? tuningsOf(tune.answer) : [];
  const chosen = fight.enemies.filter((_, at) => rows[at] && isChosen(rows[at]));

  const [wanted, setWanted] = useParam("step", "0");
  const furthest = !sheet ? 0 : fight.enemies.length === 0 ? 1 : chosen.length === 0 ? 2 : 3;
  const step = Math.min(Number(wanted) || 0, furthest);
  const steps = { step, furthest, onChange: (next: number) => setWanted(String(next)) };
  return (
    <Page title={say.title} lead={say.lead} call={step === 0 ? importCall : step === 1 ? matrixCall(fight) : submission("tune", request)}>
      <Steps {...steps} />
      {!file && <Source {...intake} />}
      {file && step === 0 && <Columns file={file} answer={imported} reading={reading} />}
      {sheet && step === 1 && <Matchups fight={fight} roster={sheet.roster} />}
      {step === 2 && <TuneAll fight={fight} tune={tune} />}
      {file && sheet && step === 3 && (
        <Ship file={file} format={sheet.format} query={reading.query} tune={tune}
          some={chosen.length < rows.length ? tuneRequest(fight, chosen, goal, file.name) : undefined} />
      )}
      {file && <Onward {...steps} />}
    </Page>
  );
}
