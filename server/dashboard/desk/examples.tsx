// The server's examples, each a link that opens it as new work in the view that answers it.
import { useAnswer } from "../api";
import { defineWords, useWords } from "../i18n";
import { link, useParam } from "../router";
import { isObject, type Json, type JsonObject } from "../study/json";
import { listAt, objectAt } from "../tree";
import { Tabs } from "../widgets/controls";
import { Page } from "../widgets/layout";
import { Answered, Badge } from "../widgets/status";
import { useAnalysisNames } from "../workflow/job";
import { linkTo, type Sampling } from "./link";

const words = defineWords(
  {
    title: "Examples", lead: "Open one, then make it your own. What you were working on stays among the drafts.", kind: "Kind of game",
    kinds: { all: "All", battle: "Battle", adventure: "Adventure", contest: "Contest" },
  },
  {
    title: "サンプル", lead: "開いて、自分のゲームに合わせて書き換えられます。作業中の内容は下書きに残ります。", kind: "ゲームの種類",
    kinds: { all: "すべて", battle: "バトル", adventure: "アドベンチャー", contest: "コンテスト" },
  },
);

interface Example {
  name: string;
  analysis: string;
  title: string;
  description: string;
  request: JsonObject;
}

type Kind = "battle" | "adventure" | "contest";

const viewOf: Record<string, string> = {
  evaluate: "overview", survey: "curve", balance: "balance", impact: "impact", worth: "worth", table: "heat-map", tune: "tune",
  sensitivity: "sensitivity", convergence: "convergence", compare: "tiers", replay: "replay", matchups: "roster",
};

function kindOf({ request: { scenario } }: Example): Kind {
  return isObject(scenario) && scenario.kind ? (scenario.kind as Kind) : "battle";
}

function simplestFirst(one: Example, other: Example): number {
  const place = ({ analysis }: Example) => Object.keys(viewOf).indexOf(analysis);
  const size = ({ request }: Example) => JSON.stringify(request).length;
  return place(one) - place(other) || size(one) - size(other);
}

/** A roster's scenario has only rules. The other views get its first pair to study. */
function firstPair(question: JsonObject): JsonObject {
  const [player, second] = listAt(question, "roster");
  const side = (entry: Json | undefined) => objectAt(entry).units ?? entry;
  return player ? { player: side(player), enemy: side(listAt(question, "against")[0] ?? second) } : {};
}

function hrefOf({ analysis, request, title, description }: Example): string {
  const { scenario, method, trials, ...question } = request;
  const whole = { ...objectAt(scenario), ...firstPair(question), name: title, description };
  return link(question.detail ? "distributions" : (viewOf[analysis] ?? ""), linkTo(whole, question, { method, trials } as Sampling));
}

export function Examples() {
  const say = useWords(words);
  const analysisName = useAnalysisNames();
  const [kind, setKind] = useParam("kind", "all");
  const call = { path: "/v1/examples" };
  const answer = useAnswer<{ examples: Example[] }>(call);
  const shown = (example: Example) => example.analysis in viewOf && (kind === "all" || kind === kindOf(example));
  return (
    <Page title={say.title} lead={say.lead} call={call}>
      <Tabs label={say.kind} value={kind} onChange={setKind} options={Object.entries(say.kinds)} />
      <Answered answer={answer}>
        {({ examples }) => (
          <div class="gallery">
            {examples.filter(shown).sort(simplestFirst).map((example) => (
              <a key={`${example.name}.${example.analysis}`} class="card" href={hrefOf(example)}>
                <h2>{example.title}</h2>
                <p class="muted">{example.description}</p>
                <div class="row"><Badge tone="accent">{say.kinds[kindOf(example)]}</Badge><Badge>{analysisName(example.analysis)}</Badge></div>
              </a>
            ))}
          </div>
        )}
      </Answered>
    </Page>
  );
}
