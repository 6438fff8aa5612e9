// Publishing the reviewed numbers into a value set. A game plays with the whole set, so where that already holds other
// numbers of this game, it is the merged game that is measured.
import { useState } from "preact/hooks";
import { useAnalysis } from "../desk/analysis";
import { useQuestion, useWork } from "../desk/work";
import { firstFew } from "../format";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import { isSame } from "../tree";
import { asFloat, numberIn } from "../typed-json";
import { Button, Check, TextField } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { Notice } from "../widgets/status";
import { isUnfinished, jobPath, usePolled, type Job } from "../workflow/job";
import { Publishing, useBase } from "../workflow/review";
import { changesNumberType, inTypesOf, merged, setPath, valuesOf, type Values, type Version } from "../workflow/value-set";
import type { Survey } from "./answers";
import { ledgerOf, takeUp } from "./changes";
import { Standing } from "./frame";
import { encounterNames } from "./game";
import { numbersOf, withNumbers, type GameNumber, type NumberChange } from "./numbers";
import { usePlay } from "./play";
import { isAmiss, SurveyTable } from "./survey";

const words = defineWords(
  {
    title: "Publish", name: "Publish to the value set", merged: "The game with the set’s other numbers",
    inherited: (set: string, list: string) => `“${set}” already holds other numbers for this game, which it would play with too: ${list}`,
    replace: "Replace them with the reviewed numbers", adopt: "Take them into this work", measuring: "Measuring the game with the set’s other numbers.",
    accept: (names: string) => `Publish although these miss their targets: ${names}`,
    fractional: (keys: string) => `${keys} is published as an integer, and a game that asks for one would not take a fraction. Balance it in steps of 1, or change its type under Values.`,
    published: (name: string, version: number) => `Published “${name}” version ${version}.`, fetch: "Your game can fetch it now from", history: "History and rollback",
  },
  {
    title: "公開", name: "公開先のセット", merged: "セット内の他の値も入れたゲーム",
    inherited: (set, list) => `「${set}」にはこのゲームの別の値がすでにあり、ゲームはそれも使います：${list}`,
    replace: "確認した値で置き換える", adopt: "この作業に取り込む", measuring: "セット内の他の値も入れたゲームを測定しています。",
    accept: (names) => `次の戦闘は目標外ですが、公開する：${names}`,
    fractional: (keys) => `${keys} は整数として公開されており、整数を求めるゲームは小数を受け取れません。刻みを 1 にして調整するか、「公開値」で型を変更してください。`,
    published: (name, version) => `「${name}」のバージョン ${version} を公開しました。`, fetch: "ゲームは次の URL から取得できます：", history: "履歴とロールバック",
  },
);

function Published({ set: { name, version } }: { set: Version }) {
  const say = useWords(words);
  return (
    <Notice tone="good">
      <strong>{say.published(name, version)}</strong> {say.fetch} <code>{location.origin}{setPath(name)}</code> <a href={link("values", { set: name })}>{say.history}</a>
    </Notice>
  );
}

export function Publish({ changes, measured }: { changes: NumberChange[]; measured: Survey | undefined }) {
  const say = useWords(words);
  const work = useWork();
  const { scenario } = work;
  const { types, job } = ledgerOf(work);
  const { fields, isLearned } = usePlay();
  const [name, setName] = useQuestion("set", "staging");
  const [replaces, setReplaces] = useState(false);
  const [accepted, setAccepted] = useState("");
  const [published, setPublished] = useState<Version>();
  const base = useBase(name);
  const present = valuesOf(base.set);
  const changed = new Set(changes.map(({ path }) => path));
  const inherited = numbersOf(scenario).flatMap((number) => {
    const after = numberIn(present.get(number.key));
    return changed.has(number.path) || after === undefined || after === number.value ? [] : [{ ...number, before: number.value, after }];
  });
  const inherits = inherited.length > 0 && !replaces;
  const mergedGame = inherits && withNumbers(scenario, new Map(inherited.map(({ path, after }) => [path, after])));
  const withInherited = useAnalysis<Survey>("survey", mergedGame ? { ...fields, scenario: mergedGame } : null, { asJob: isLearned });
  const asShipped = inherits ? withInherited.fresh : measured;
  const misses = firstFew(asShipped?.rows.filter(isAmiss).map(({ at }) => at.encounter).map(encounterNames(scenario)) ?? []);
  const typed = ({ key, path, value, before }: GameNumber & { before: number }) =>
    inTypesOf(present.get(key), types[path] === "float" || !Number.isInteger(before) ? asFloat(value) : value);
  const reviewed = replaces ? [...changes, ...inherited] : changes;
  // A key that is not sent again keeps its evidence.
  const values: Values = new Map(reviewed.map((each) => [each.key, typed(each)] as const).filter(([key, value]) => !isSame(value, present.get(key))));
  const fractional = [...values].filter(([key, value]) => changesNumberType(present.get(key), value)).map(([key]) => key);
  // A tune's job may still be running, and any job may have been deleted.
  const evidence = usePolled<Job>(job ? { path: jobPath(job, "?wait=1") } : null, (each) => (isUnfinished(each) ? 0 : null));
  const awaitsEvidence = evidence.loading || (evidence.fresh !== undefined && isUnfinished(evidence.fresh));
  const body = { values: Object.fromEntries(values), merge: true, evidence: evidence.fresh?.state === "succeeded" ? job : undefined };
  const agreed = JSON.stringify([name, misses, body.values, inherits]);
  return (
    <Card title={say.title}>
      <div class="row"><TextField label={say.name} value={name} onChange={setName} /></div>
      {published?.name === name && values.size === 0 && <Published set={published} />}
      {inherited.length > 0 && (
        <Notice tone="warn">
          <p>{say.inherited(name, firstFew(inherited.map(({ key, after }) => `${key} ${after}`)))}</p>
          <div class="row"><Check checked={replaces} onChange={setReplaces}>{say.replace}</Check><Button onClick={() => takeUp(inherited)}>{say.adopt}</Button></div>
        </Notice>
      )}
      {inherits && <><h3>{say.merged}</h3><Standing of={withInherited} label={say.measuring} />{asShipped && <SurveyTable label={say.merged} rows={asShipped.rows} />}</>}
      {fractional.length > 0 && <Notice tone="warn">{say.fractional(firstFew(fractional))}</Notice>}
      {misses && values.size > 0 && <Notice tone="warn"><Check checked={accepted === agreed} onChange={(on) => setAccepted(on ? agreed : "")}>{say.accept(misses)}</Check></Notice>}
      <Publishing base={base} body={body} after={merged(present, values)} onPublished={setPublished}
        disabled={!asShipped || awaitsEvidence || values.size === 0 || fractional.length > 0 || (misses !== "" && accepted !== agreed)} />
    </Card>
  );
}
