// How a sheet was read, and the ways to correct that.
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Answer } from "../api";
import { decimal } from "../format";
import { defineWords, useWords } from "../i18n";
import { Button, Select, TextField } from "../widgets/controls";
import { Card, Table } from "../widgets/layout";
import { Badge, Notice, ProblemBox } from "../widgets/status";
import { LongTable } from "../workflow/parts";
import { offeredIn, referenceTo, splitMap, type Block, type Imported, type Reading, type SheetColumn } from "./reading";
import type { Option } from "./source";
import { useStatNames } from "./stat-names";

const words = defineWords(
  {
    columns: "Columns", column: "Column", first: "First cell", means: "Means", readAs: "Read as", leaveOut: "Leave out",
    units: (count: string) => `Units read: ${count}`, skipped: (count: string) => `Rows skipped: ${count}`, row: "Row", text: "Text", reason: "Reason",
    reading: "Reading the sheet…", advanced: "Reading options", automatic: "Automatic", tab: "Tab", encoding: "Encoding", delimiter: "Separator",
    decimal: "Decimal mark", header: "Header row", letters: "Column (header or letter)", assign: "Assign", undo: "Undo",
    kinds: { text: "Text", number: "Number", percent: "85% is 0.85", percent_points: "85 is 85%", mixed: "Numbers and text", empty: "Empty", ignored: "–" },
    percent: (column: string) => `${column}: 5 means 5%`, plain: (column: string) => `${column}: keep the numbers as written`,
    map: (column: string, stat: string) => (stat ? `Column ${column} is ${stat}` : `Leave out column ${column}`),
    marks: { comma: "Comma", semicolon: "Semicolon", tab: "Tab", point: "Point" } as Record<string, string>,
    decimalComma: "1,5 means one and a half", decimalPoint: "1,500 means fifteen hundred",
  },
  {
    columns: "列の対応", column: "列", first: "最初のセル", means: "意味", readAs: "読み方", leaveOut: "使わない",
    units: (count) => `${count} 体を読み込みました`, skipped: (count) => `読み飛ばした行：${count}`, row: "行", text: "内容", reason: "理由",
    reading: "シートを読み込み中…", advanced: "読み込みの設定", automatic: "自動", tab: "シート", encoding: "文字コード", delimiter: "区切り文字",
    decimal: "小数点", header: "見出しの行", letters: "列（見出しまたは列記号）", assign: "割り当てる", undo: "取り消す",
    kinds: { text: "文字列", number: "数値", percent: "85% は 0.85", percent_points: "85 は 85%", mixed: "数値と文字列", empty: "空", ignored: "–" },
    percent: (column) => `${column}：5 は 5% の意味`, plain: (column) => `${column}：数値をそのまま使う`,
    map: (column, stat) => (stat ? `${column} 列は${stat}` : `${column} 列を使わない`),
    marks: { comma: "カンマ", semicolon: "セミコロン", tab: "タブ", point: "ピリオド" },
    decimalComma: "1,5 は 1.5 の意味", decimalPoint: "1,500 は 1500 の意味",
  },
);

const usualStats = ["name", "hp", "atk", "def", "acc", "crit"];
const encodings = ["utf-8", "utf-16le", "utf-16be", "shift_jis", "windows-1252", "euc-jp", "gb18030"];
const previewRows = 50;

function OptionInWords({ option: [name, value], columns }: { option: Option; columns: SheetColumn[] }) {
  const say = useWords(words);
  const statName = useStatNames();
  const [column, stat] = splitMap(value);
  if (name === "percent" || name === "plain") return <>{say[name](statName(value))}</>;
  if (name === "map") return <>{say.map(columns.find((each) => each.column === column)?.header || column, statName(stat))}</>;
  if (name === "decimal") return <>{value === "comma" ? say.decimalComma : say.decimalPoint}</>;
  return <>{{ sheet: say.tab, encoding: say.encoding, delimiter: say.delimiter, header: say.header }[name] ?? name}: {name === "delimiter" ? (say.marks[value] ?? value) : value}</>;
}

interface QuestionProps {
  tone: "warn" | "bad";
  message: string;
  place?: string;
  columns: SheetColumn[];
  onSettle: (option: Option) => void;
}

/** A message of import, with a button for each way to settle it. */
export function Question({ tone, message, place, columns, onSettle }: QuestionProps) {
  const offers = offeredIn(message);
  return (
    <Notice tone={tone}>
      {place?.includes("!") && <code>{place}</code>} {message}
      {offers.length > 0 && (
        <div class="row fixes">
          {offers.map((option) => <Button key={option.join()} onClick={() => onSettle(option)}><OptionInWords option={option} columns={columns} /></Button>)}
        </div>
      )}
    </Notice>
  );
}

/** For when import fails, and so gives no columns to choose from. */
function ManualOptions({ reading, isNeeded }: { reading: Reading; isNeeded: boolean }) {
  // It must not close under the cursor when what is typed here mends the sheet.
  const wasNeeded = useRef(false);
  wasNeeded.current ||= isNeeded;
  const say = useWords(words);
  const statName = useStatNames();
  const [[column, stat], setMapping] = useState(["", "hp"]);
  const bound = (name: string) => ({ value: new Map(reading.options).get(name) ?? "", onChange: (value: string) => reading.add([name, value]) });
  const choices = (values: string[]) => [["", say.automatic] as const, ...values.map((value) => [value, say.marks[value] ?? value] as const)];
  return (
    <details class="more" open={wasNeeded.current}>
      <summary>{say.advanced}</summary>
      <div class="row fields">
        <Select label={say.encoding} {...bound("encoding")} options={choices(encodings)} />
        <Select label={say.delimiter} {...bound("delimiter")} options={choices(["comma", "semicolon", "tab"])} />
        <Select label={say.decimal} {...bound("decimal")} options={choices(["point", "comma"])} />
        <TextField label={say.header} {...bound("header")} placeholder={say.automatic} />
        <TextField label={say.tab} {...bound("sheet")} placeholder={say.automatic} />
      </div>
      <div class="row fields fixes">
        <TextField label={say.letters} value={column} onChange={(text) => setMapping([text, stat])} />
        <Select label={say.means} value={stat} onChange={(next) => setMapping([column, next])}
          options={[...usualStats.map((each) => [each, statName(each)] as const), ["", say.leaveOut]]} />
        <Button disabled={!column} onClick={() => reading.add(["map", `${column}:${stat}`])}>{say.assign}</Button>
      </div>
    </details>
  );
}

function Mapping({ columns, reading }: { columns: SheetColumn[]; reading: Reading }) {
  const say = useWords(words);
  const statName = useStatNames();
  const nameOf = ({ header, column }: SheetColumn) => header || column;
  function assign(column: SheetColumn, stat: string) {
    const displaced = columns.filter((each) => each !== column && each.stat === stat).map((each): Option => ["map", `${referenceTo(each, columns)}:`]);
    reading.add(...displaced, ["map", `${referenceTo(column, columns)}:${stat}`]);
  }
  const meanings = ({ stat }: SheetColumn) => [...new Set([...usualStats, stat ?? "", ""])].map((each) => [each, each ? statName(each) : say.leaveOut] as const);
  const hasScale = ({ read_as: kind, stat }: SheetColumn) => (kind === "number" || kind === "percent_points") && stat !== "hp" && stat !== "name";
  return (
    <Table label={say.columns} rows={columns} columns={[
      { title: say.column, cell: ({ column, header }) => <span class="brief" title={header}><span class="muted">{column}</span> <strong>{header}</strong></span> },
      { title: say.first, cell: ({ example }) => <span class="brief muted" title={example}>{example}</span> },
      { title: say.means, cell: (each) => <Select label={`${say.means}: ${nameOf(each)}`} value={each.stat ?? ""} options={meanings(each)} onChange={(stat) => assign(each, stat)} /> },
      { title: say.readAs, cell: (each) => !hasScale(each) ? say.kinds[each.read_as] : (
        <Select label={`${say.readAs}: ${nameOf(each)}`} value={each.read_as === "number" ? "plain" : "percent"}
          options={[["plain", say.kinds.number], ["percent", say.kinds.percent_points]]} onChange={(scale) => reading.add([scale, each.stat ?? ""])} />
      ) },
    ]} />
  );
}

function Preview({ sheet: { roster, skipped } }: { sheet: Imported }) {
  const say = useWords(words);
  const statName = useStatNames();
  const rows = roster.slice(0, previewRows);
  const title = say.units(decimal(roster.length));
  return (
    <Card title={title}>
      <Table<Block> label={title} rows={rows} columns={usualStats.filter((stat) => rows.some((unit) => stat in unit)).map((stat) => (
        { title: statName(stat), numeric: stat !== "name", cell: (unit) => (stat === "name" ? <span class="brief" title={unit.name}>{unit.name}</span> : unit[stat]) }
      ))} />
      {skipped.length > 0 && (
        <details class="more" open={skipped.length <= 3}>
          <summary>{say.skipped(decimal(skipped.length))}</summary>
          <LongTable label={say.reason} rows={skipped} columns={[
            { title: say.row, cell: ({ row }) => row }, { title: say.text, cell: ({ text }) => text }, { title: say.reason, cell: ({ reason }) => reason },
          ]} />
        </details>
      )}
    </Card>
  );
}

export function Columns({ name, answer, reading, buttons }: { name: string; answer: Answer<Imported>; reading: Reading; buttons: ComponentChildren }) {
  const say = useWords(words);
  const { problem, loading } = answer;
  const sheet = problem ? undefined : answer.value;
  const columns = sheet?.columns ?? [];
  const aside = <>{sheet && <Badge>{sheet.format.toUpperCase()} · {sheet.encoding}</Badge>}{buttons}</>;
  return (
    <div class="stack answer" aria-busy={loading}>
      <Card title={name} aside={aside}>
        {problem?.status === 422 ? <Question tone="bad" message={problem.detail} columns={columns} onSettle={reading.add} /> : <ProblemBox problem={problem} retry={answer.reload} />}
        {sheet?.warnings.map(({ message }, at) => <Question key={at} tone="warn" message={message} columns={columns} onSettle={reading.add} />)}
        {!sheet && loading && <p class="muted">{say.reading}</p>}
        {sheet?.sheets && sheet.sheets.length > 1 && (
          <div class="row"><Select label={say.tab} value={sheet.sheet ?? ""} options={sheet.sheets.map((tab) => [tab, tab])} onChange={(tab) => reading.add(["sheet", tab])} /></div>
        )}
        {reading.options.length > 0 && (
          <div class="row fixes">
            {reading.options.map((option) => (
              <Button key={option.join()} onClick={() => reading.remove(option)}><span class="unseen">{say.undo} </span><OptionInWords option={option} columns={columns} />&ensp;×</Button>
            ))}
          </div>
        )}
        <ManualOptions reading={reading} isNeeded={problem?.status === 422} />
      </Card>
      {sheet && (
        <div class="master-detail mapping">
          <Card title={say.columns}><Mapping columns={columns} reading={reading} /></Card>
          <Preview sheet={sheet} />
        </div>
      )}
    </div>
  );
}
