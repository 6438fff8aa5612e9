// What holds for a whole battle, and the params of any kind of game.
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { listAt, objectAt, valueAt } from "../tree";
import { Select } from "../widgets/controls";
import { FormulaAt, NumberAt, Place, useForm } from "./fields";
import { NamedValues } from "./named-values";
import { Remove } from "./parts";

const words = defineWords(
  {
    order: "Turn order", formula: "Worked out as", maxTurns: "Most turns", defaults: "For units that lack a stat", addDefault: "Add a default", statName: "Name of the stat",
    orders: { player_first: "Player first", enemy_first: "Enemy first", coin: "By a coin", simultaneous: "All at once", by: "Highest first", delay: "Shortest delay first", gauge: "Fullest gauge first" },
    ignored: "Meant to do nothing", params: "Parameters", addParam: "Add a parameter", paramName: "Name of the parameter",
    nested: "What your program gets as its params. A name with a dot, such as enemy.hp, puts hp inside enemy.",
  },
  {
    order: "行動順", formula: "計算式", maxTurns: "最大ターン数", defaults: "ステータスがない場合の既定値", addDefault: "既定値を追加", statName: "ステータスの名前",
    orders: { player_first: "味方が先", enemy_first: "敵が先", coin: "コイントス", simultaneous: "同時", by: "値が高い順", delay: "待ち時間が短い順", gauge: "ゲージが溜まった順" },
    ignored: "影響しなくてよいもの", params: "パラメーター", addParam: "パラメーターを追加", paramName: "パラメーターの名前",
    nested: "プログラムに params として渡される値です。enemy.hp のようにドットで区切ると、enemy の中の hp になります。",
  },
);

const orderFormulas = new Map([["by", "a.spd"], ["delay", "10000 / a.spd"], ["gauge", "a.spd / 1000"]]);

export function Params() {
  const say = useWords(words);
  const isNested = useForm().root.kind === "simulator";
  return (
    <fieldset class="part">
      <legend>{say.params}</legend>
      {isNested && <small class="muted">{say.nested}</small>}
      <NamedValues keys={["params"]} kind={isNested ? "nested" : "plain"} addLabel={say.addParam} nameLabel={say.paramName} />
      <Place keys={["params"]} />
    </fieldset>
  );
}

export function Rules() {
  const say = useWords(words);
  const { root, set } = useForm();
  const keys = ["rules", "order"];
  const by = Object.keys(objectAt(root, ...keys)).find((key) => orderFormulas.has(key));
  const ignored = listAt(root, "rules", "ignore");
  return (
    <>
      <div class="row fields">
        <Select label={say.order} value={by ?? plain(valueAt(root, keys) ?? "player_first")} options={Object.entries(say.orders)}
          onChange={(order) => set(keys, orderFormulas.has(order) ? { [order]: orderFormulas.get(order) } : order)} />
        <NumberAt keys={["rules", "max_turns"]} label={say.maxTurns} placeholder="∞" />
        {by && <FormulaAt keys={[...keys, by]} label={say.formula} roles="own" onChange={(formula) => set([...keys, by], formula ?? "")} />}
      </div>
      <Place keys={["rules"]} />
      <Params />
      <fieldset class="part">
        <legend>{say.defaults}</legend>
        <NamedValues keys={["rules", "defaults"]} kind="stat" addLabel={say.addDefault} nameLabel={say.statName} />
      </fieldset>
      {ignored.length > 0 && (
        <fieldset class="row">
          <legend>{say.ignored}</legend>
          {ignored.map((name, at) => <span key={at}>{plain(name)}<Remove what={plain(name)} onClick={() => set(["rules", "ignore", String(at)], undefined)} /></span>)}
        </fieldset>
      )}
    </>
  );
}
