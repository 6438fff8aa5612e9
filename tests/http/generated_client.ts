// A program that uses Tenbin through a client generated from openapi.yaml. test_generated_client.py writes api.ts and
// examples.ts beside a copy of it, checks its types, and runs it with the server's address. It prints what it read.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.ts";
import { sendExamples } from "./examples.ts";

type Schemas = components["schemas"];
declare const process: { argv: string[] };

const client = createClient<paths, `application/${string}`>({ baseUrl: process.argv[2] });
const player = { hp: 100, atk: 12, acc: 0.9, crit: 0.1 };
const enemy = { hp: 140, atk: 9, acc: 0.85, crit: 0.05 };
const scenario = { player, enemy };

// Compiles only if the value has exactly that type, so neither `any`, `unknown` nor `never` passes.
type Same<A, B> = 0 extends 1 & B ? false : [A, B] extends [B, A] ? true : false;
const typed =
  <Wanted>() =>
  <Found>(value: Found, ...proof: Same<Wanted, Found> extends true ? [] : ["a different type"]) => (void proof, value);

function answer<T>(reply: { data?: T; error?: Schemas["Problem"] }): T {
  if (reply.data === undefined) throw new Error(JSON.stringify(reply));
  return reply.data;
}

export const wrongRequests = () => [
  // @ts-expect-error There is no scenario.
  client.POST("/v1/evaluate", { body: { trials: 10 } }),
  // @ts-expect-error Trials are a number.
  client.POST("/v1/evaluate", { body: { scenario, trials: "many" } }),
  // @ts-expect-error There is no such method.
  client.POST("/v1/evaluate", { body: { scenario, method: "guess" } }),
  // @ts-expect-error A battle needs an enemy or waves.
  client.POST("/v1/evaluate", { body: { scenario: { player } } }),
  // @ts-expect-error There is no such order.
  client.POST("/v1/evaluate", { body: { scenario: { ...scenario, rules: { order: "fastest" } } } }),
  // @ts-expect-error A stat cannot be null.
  client.POST("/v1/evaluate", { body: { scenario: { player: { hp: null }, enemy } } }),
  // @ts-expect-error A rule needs `use`.
  client.POST("/v1/evaluate", { body: { scenario: { player: { hp: 1, policy: [{ when: "true" }] }, enemy } } }),
  // @ts-expect-error There is no such format.
  client.POST("/v1/evaluate", { params: { query: { format: "xml" } }, body: { scenario } }),
  // @ts-expect-error A tune needs a target.
  client.POST("/v1/tune", { body: { scenario } }),
  // @ts-expect-error So does a tune in a job.
  client.POST("/v1/jobs", { body: { analysis: "tune", request: { scenario } } }),
  // @ts-expect-error An axis needs a path or cases.
  client.POST("/v1/table", { body: { scenario, vary: { values: [1, 2] } } }),
  // @ts-expect-error Nothing is published.
  client.PUT("/v1/values/{name}", { params: { path: { name: "live" } }, body: { note: "empty" } }),
  // @ts-expect-error The field is misspelt.
  { scenario, trails: 10 } satisfies Schemas["EvaluateRequest"],
  // @ts-expect-error A battle cannot have both an enemy and waves.
  { player, enemy, waves: [enemy] } satisfies Schemas["Battle"],
];

async function evaluate() {
  const exact = answer(await client.POST("/v1/evaluate", { body: { scenario, detail: true } }));
  const sampled = answer(await client.POST("/v1/evaluate", { body: { scenario, method: "sampled", trials: 500 } }));
  if (sampled.method !== "sampled") throw new Error("It was not sampled.");
  typed<number[] | null>()(sampled.intervals.win_rate);
  typed<number | undefined>()(exact.distributions?.turns.percentiles.p50);
  typed<number | null | undefined>()(exact.characters?.[0]?.avg_rank);
  typed<string>()(exact.provenance.engine.version);
  // A contest without a player has no win rate.
  return { win_rate: typed<number | null>()(exact.metrics.win_rate), trials: typed<number>()(sampled.trials) };
}

async function table() {
  const { rows } = answer(
    await client.POST("/v1/table", { body: { scenario, vary: { path: "enemy.hp", values: [140] } } }),
  );
  return rows.map((row) => [row.at["enemy.hp"], typed<number | null>()(row.metrics.win_rate)]);
}

async function tune() {
  const tuned = answer(await client.POST("/v1/tune", { body: { scenario, target: 0.7, set: { "enemy.hp": 120 } } }));
  if ("rows" in tuned) throw new Error("It has rows.");
  const hp = tuned.values["enemy.hp"];
  return [typed<"tuned" | "cliff" | "unreachable">()(tuned.status), typeof hp === "number" && typed<number>()(hp)];
}

async function importAndPlay() {
  const imported = answer(
    await client.POST("/v1/import", { body: "name,hp,atk\nOrc,30,5\nBat,10,2\n", bodySerializer: (text) => text }),
  );
  const roster = "roster" in imported ? imported.roster : [];
  const played = answer(await client.POST("/v1/matchups", { body: { scenario: {}, roster } }));
  typed<number[][]>()(played.win_rate);
  return [roster.map((unit) => typed<string>()(unit.name)), typed<string | undefined>()(played.ranking?.[0]?.name)];
}

async function publishFromAJob() {
  const { id } = answer(
    await client.POST("/v1/jobs", { body: { analysis: "tune", request: { scenario, target: 0.7 } } }),
  );
  const job = answer(await client.GET("/v1/jobs/{id}", { params: { path: { id }, query: { wait: 60 } } }));
  const result = answer(await client.GET("/v1/jobs/{id}/result", { params: { path: { id } } }));
  typed<string[]>()(result.warnings.map((warning) => warning.code));
  const params = { path: { name: "live" } };
  answer(await client.PUT("/v1/values/{name}", { params, body: { job: id } }));
  answer(await client.PUT("/v1/values/{name}", { params, body: { values: { gold: 5 }, merge: true } }));
  const live = answer(await client.GET("/v1/values/{name}", { params }));
  return [typed<Schemas["JobState"]>()(job.state), typed<number>()(live.version), live.values];
}

async function refusal() {
  const { error } = await client.POST("/v1/evaluate", { body: { scenario, trials: 0 } });
  return [typed<number | undefined>()(error?.status), typed<string | undefined>()(error?.path)];
}

console.log(
  JSON.stringify({
    examples: await sendExamples(client),
    evaluate: await evaluate(),
    table: await table(),
    tune: await tune(),
    roster: await importAndPlay(),
    published: await publishFromAJob(),
    refusal: await refusal(),
  }),
);
