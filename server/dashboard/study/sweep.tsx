// The curve of a metric over one stat, with the present value marked on it.
import { useRef } from "preact/hooks";
import type { ComponentChildren } from "preact";
import { Progress } from "../desk/progress";
import { Fault } from "../forms/faults";
import { objectAt, withValue } from "../tree";
import { Card } from "../widgets/layout";
import { Figures } from "../widgets/status";
import type { Result, TableAnswer } from "./answers";
import type { JsonObject } from "./json";
import { Methods } from "./metrics";
import { Curve } from "./plots";
import { valuesAround, type Stat } from "./scenario";
import { useLiveAnswer } from "./study";

interface SweepProps {
  title: string;
  /** The request that `result` answers, and the stat as it stood in that. */
  request: JsonObject;
  stat: Stat;
  result: Result;
  metric: string;
  targets?: number[];
  /** Values that the curve must pass through, so that a cliff is drawn as steep as it is. */
  also?: number[];
  aside?: ComponentChildren;
}

export function Sweep({ title, request, stat, result, metric, targets = [], also = [], aside }: SweepProps) {
  // The axis holds still while the stat moves along it, so that its own slider needs no new curve.
  const axis = useRef<{ path: string; values: number[] }>();
  const kept = axis.current?.path === stat.path && !stat.limits ? axis.current.values : [];
  if (stat.value < Math.min(...kept) || stat.value > Math.max(...kept)) {
    const values = valuesAround(stat, result.method === "exact" ? 32 : 16, 0.6);
    axis.current = { path: stat.path, values: [...values, stat.value] };
  }
  const values = [...new Set([...(axis.current?.values ?? []), ...also])].sort((a, b) => a - b);
  const { trials, seed, learning, set, encounter, mode } = request;
  // With the stat at one fixed value, moving it leaves the request as it was. HP with a maximum must stay as it is written.
  const written = objectAt(request, "scenario");
  const scenario = stat.limits ? written : withValue(written, stat.keys, values[0] ?? stat.value);
  const method = result.method === "exact" ? undefined : result.method;
  const body = { scenario, encounter, mode, set, metric, method, trials, seed, learning, vary: { path: stat.path, values } };
  const curve = useLiveAnswer<TableAnswer>("table", body);
  return (
    <Card title={title} aside={<>{aside}<Methods results={curve.value?.rows ?? []} /></>}>
      <Progress of={curve} />
      <Fault problem={curve.problem} retry={curve.reload} />
      <Figures answer={curve}>
        {(table) => {
          const [path = ""] = Object.keys(table.rows[0]?.at ?? {});
          const here = path === stat.path && table.metric === metric ? { value: stat.value, result } : undefined;
          return <Curve rows={table.rows} path={path} metric={table.metric} here={here} targets={targets} />;
        }}
      </Figures>
    </Card>
  );
}
