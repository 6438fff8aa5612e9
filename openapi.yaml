openapi: 3.1.0
info:
  title: Tenbin
  version: 1.0.0
  summary: Win rates, sensitivity and tuned values from a game's stat blocks.
  description: |
    Each analysis is a POST with a JSON body, whatever its Content-Type. Rates are fractions. A request gets 10 s of
    compute, and stops if its client leaves. Apart from `provenance`, one engine version always gives one request the
    same answer.

    The server answers only a loopback `Host`, and refuses another `Origin` unless `--allow-origin` lists it.
servers:
  - url: http://127.0.0.1:8080

paths:
  /v1/evaluate:
    post:
      operationId: evaluate
      summary: Work out a scenario's metrics
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/EvaluateRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/EvaluateAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/table:
    post:
      operationId: table
      summary: Evaluate every combination of some values
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/TableRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/TableAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/tune:
    post:
      operationId: tune
      summary: Find the value that brings a metric to a target
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/TuneRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/TuneAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/sensitivity:
    post:
      operationId: sensitivity
      summary: Rank stats by their effect on a metric
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/SensitivityRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/SensitivityAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/convergence:
    post:
      operationId: convergence
      summary: Show how sampled figures settle as trials grow
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ConvergenceRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/ConvergenceAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/examples:
    get:
      operationId: examples
      summary: Requests to start from
      responses:
        "200":
          description: The files of examples/.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Examples"}}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /healthz:
    get:
      operationId: health
      summary: Whether the server is running
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                additionalProperties: false
                properties:
                  status: {const: ok}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /openapi.yaml:
    get:
      operationId: describe
      summary: This description
      responses:
        "200":
          description: The file as it was when the server was built.
          content:
            application/yaml: {schema: {type: string}}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

components:
  parameters:
    Format:
      name: format
      in: query
      description: The form of the answer. Without it, `Accept` decides, and JSON is the default.
      schema: {enum: [json, csv, text]}

  responses:
    NotJson:
      description: The body is not JSON, or repeats a key. `detail` gives the line and column.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Forbidden:
      description: The `Host` is not loopback, or the `Origin` is not allowed.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    TooLarge:
      description: The body is over 4 MiB, 64 levels or 200,000 values.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    WrongContent:
      description: Something in the request is wrong, or it would take more than 10 s (`use_a_job`).
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    TooMany:
      description: Too many requests are waiting. Try again after `Retry-After`.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Unavailable:
      description: The server is short of memory, time or connections, or is shutting down.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Problem:
      description: Any other error, such as an unknown route (404) or method (405).
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}

  schemas:
    # Scenarios

    Scenario:
      description: A game's rules and numbers. docs/battles.md gives their meaning.
      type: object
      required: [player, enemy]
      additionalProperties: false
      properties:
        kind: {enum: [battle], default: battle}
        version: {const: 1}
        name: {type: string}
        description: {type: string}
        params:
          description: Named numbers, which formulas read as `params.x`.
          type: object
          additionalProperties: {type: [number, string, boolean]}
        tables:
          description: Nested objects and lists, which formulas read as `tables.chart[a.type][b.type]`.
          type: object
        formulas:
          description: 'Reusable formulas, such as `{"vary(x)": "x * uniform(0.9, 1.1)"}`.'
          type: object
          additionalProperties: {$ref: "#/components/schemas/Formula"}
        player: {$ref: "#/components/schemas/Side"}
        enemy: {$ref: "#/components/schemas/Side"}
        actions:
          type: object
          additionalProperties: {$ref: "#/components/schemas/Action"}
        rules: {$ref: "#/components/schemas/Rules"}
      examples:
        - player: {hp: 100, atk: 12, acc: 0.9, crit: 0.1}
          enemy: {hp: 140, atk: 9, acc: 0.85, crit: 0.05}

    Side:
      oneOf:
        - $ref: "#/components/schemas/Unit"
        - {type: array, minItems: 1, items: {$ref: "#/components/schemas/Unit"}}

    Unit:
      description: A stat block. It needs `hp`; every key not listed here is a stat, in any letter case.
      type: object
      properties:
        id: {type: [string, number]}
        name: {type: [string, number]}
        description: {type: string}
        policy:
          description: What the unit does on its turn. With an empty list it never acts.
          type: array
          default: [attack]
      additionalProperties: {$ref: "#/components/schemas/Stat"}

    Stat:
      description: A number, text that spells one ("140", "90%"), a formula after "=", or other text.
      type: [number, string, boolean]

    Formula:
      description: An expression in the language of docs/formulas.md, or a constant.
      type: [string, number, boolean]
      maxLength: 4096

    Action:
      description: Fields given under `attack` replace the built-in ones.
      type: object
      additionalProperties: false
      properties:
        hit: {$ref: "#/components/schemas/Formula"}
        damage: {$ref: "#/components/schemas/Formula"}

    Rules:
      type: object
      additionalProperties: false
      properties:
        order: {enum: [player_first, enemy_first, coin, simultaneous], default: player_first}
        max_turns:
          description: A fight still going after this many rounds is a timeout.
          type: integer
          minimum: 1
          maximum: 100000
          default: 200
        defaults:
          description: Stats for the blocks that lack them. Built in are acc 1, crit 0, variance 0.2 and crit_mult 2.
          type: object
          additionalProperties: {$ref: "#/components/schemas/Stat"}

    # Requests

    Request:
      description: The fields of every analysis.
      type: object
      required: [scenario]
      properties:
        scenario: {$ref: "#/components/schemas/Scenario"}
        set: {$ref: "#/components/schemas/Changes"}
        labels: {$ref: "#/components/schemas/Labels"}
        method:
          description: "`auto` is exact where that fits a fixed budget of work, and otherwise sampled."
          enum: [auto, exact, sampled, classic]
          default: auto
        trials: {type: integer, minimum: 1, maximum: 10000000000, default: 10000}
        seed: {$ref: "#/components/schemas/Seed"}
        precision:
          description: Instead of `trials`, as many as bring the 95% interval of `metric` within plus or minus this.
          type: number
          exclusiveMinimum: 0
        metric: {type: string, default: win_rate}

    Path:
      description: Dotted, picking from a list by id, name or index. A dot inside a name is written `\.`.
      type: string
      examples: [enemy.hp, params.heal_at]

    Changes:
      description: New values by path, put into the scenario first. Paths may not overlap.
      type: object
      examples: [{enemy.hp: 120}]

    Labels:
      description: The caller's own strings, returned in `provenance`.
      type: object
      additionalProperties: {type: string}

    Seed:
      type: [integer, string]
      minimum: 0
      maximum: 9007199254740991
      default: 1

    Axis:
      oneOf:
        - title: Listed values
          type: object
          required: [path, values]
          additionalProperties: false
          properties:
            path: {$ref: "#/components/schemas/Path"}
            values: {type: array, minItems: 1}
        - title: A range
          description: Both ends are included. Only `tune` and `sensitivity` may leave them out.
          type: object
          required: [path]
          additionalProperties: false
          properties:
            path: {$ref: "#/components/schemas/Path"}
            from: {type: number}
            to: {type: number}
            step: {type: number}
        - title: Named cases
          type: object
          required: [name, cases]
          additionalProperties: false
          properties:
            name: {type: string}
            cases:
              type: array
              minItems: 1
              items:
                type: object
                required: [name]
                additionalProperties: false
                properties:
                  name: {type: string}
                  set: {$ref: "#/components/schemas/Changes"}

    PathsOrAxes:
      oneOf:
        - $ref: "#/components/schemas/Path"
        - $ref: "#/components/schemas/Axis"
        - type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/Path"
              - $ref: "#/components/schemas/Axis"

    EvaluateRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      properties:
        detail: {type: boolean, default: false}

    TableRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      required: [vary]
      properties:
        vary:
          description: Several axes are crossed, up to 100,000 cells.
          oneOf:
            - $ref: "#/components/schemas/Axis"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/Axis"}}

    TuneRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      required: [target]
      properties:
        target:
          description: The value that `metric` should have, or an object that names the metric itself.
          oneOf:
            - $ref: "#/components/schemas/Goal"
            - {type: object, minProperties: 1, maxProperties: 1, additionalProperties: {$ref: "#/components/schemas/Goal"}}
        vary: {$ref: "#/components/schemas/PathsOrAxes", description: What to tune; by default enemy.hp.}
        pick:
          description: The value whose metric is nearest to the target, or the nearest on one side of it.
          enum: [nearest, at_least, at_most]
          default: nearest
        tolerance:
          description: How near counts as `tuned`. By default 0.02 for a rate, and otherwise 5% of the target.
          type: [number, object]
          minimum: 0
          additionalProperties: {type: number, minimum: 0}

    Goal:
      description: A number, or text that spells one, such as "70%".
      type: [number, string]

    SensitivityRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      properties:
        vary:
          $ref: "#/components/schemas/PathsOrAxes"
          description: Each is taken alone. By default, every non-zero stat and param that the scenario gives and reads.
        by:
          description: The fraction by which a path moves each way.
          type: [number, string]
          exclusiveMinimum: 0
          maximum: 1
          default: 0.1
        step: {description: "Instead of `by`, an amount.", type: number, exclusiveMinimum: 0}

    ConvergenceRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      properties:
        sizes:
          type: array
          minItems: 1
          maxItems: 100
          items: {type: integer, minimum: 1}
          default: [100, 1000, 10000]
        seeds:
          description: By default, the first twenty multiples of 7919.
          type: array
          minItems: 1
          maxItems: 10000
          items: {$ref: "#/components/schemas/Seed"}

    # Answers

    Metric: {description: The name of the metric that the analysis was about., type: string}

    Rate: {type: number, minimum: 0, maximum: 1}

    Metrics:
      description: The five rates sum to 1.
      type: object
      required: [win_rate, loss_rate, draw_rate, fled_rate, timeout_rate, avg_turns, avg_hp_left, avg_deaths]
      additionalProperties: false
      properties:
        win_rate: {$ref: "#/components/schemas/Rate"}
        loss_rate: {$ref: "#/components/schemas/Rate"}
        draw_rate: {$ref: "#/components/schemas/Rate"}
        fled_rate: {$ref: "#/components/schemas/Rate"}
        timeout_rate: {$ref: "#/components/schemas/Rate"}
        avg_turns: {type: number, minimum: 0}
        avg_hp_left: {description: "The player's, over wins; null without any.", type: [number, "null"], minimum: 0}
        avg_deaths: {description: Player units down at the end., type: number, minimum: 0}

    Method:
      description: "`exact` means within 1e-9 times the larger of 1 and the value."
      enum: [exact, sampled, classic]

    Trials: {type: integer, minimum: 1}

    Interval:
      description: The low and high ends of a 95% interval, or null where the trials cannot give one.
      type: [array, "null"]
      minItems: 2
      maxItems: 2
      items: {type: number}

    Intervals:
      description: One for each metric. Those of rates are Wilson's.
      type: object
      required: [win_rate]
      additionalProperties: {$ref: "#/components/schemas/Interval"}

    ResultRules:
      description: What holds of every result. A sampled one says how sure it is, and an exact one has no need to.
      required: [metrics, method]
      oneOf:
        - properties: {method: {const: exact}, trials: false, intervals: false}
        - properties: {method: {const: sampled}}
          required: [trials, intervals]
        - properties: {method: {const: classic}}
          required: [trials]

    Result:
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      additionalProperties: false
      properties:
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}

    Position: {description: The value or case name on each axis., type: object, minProperties: 1}

    Row:
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [at]
      additionalProperties: false
      properties:
        at: {$ref: "#/components/schemas/Position"}
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}

    EvaluateAnswer:
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [warnings, provenance]
      additionalProperties: false
      properties:
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    TableAnswer:
      type: object
      required: [metric, rows, warnings, provenance]
      additionalProperties: false
      properties:
        metric: {$ref: "#/components/schemas/Metric"}
        rows: {description: The last axis moves fastest., type: array, minItems: 1, items: {$ref: "#/components/schemas/Row"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    TuneAnswer:
      description: The result at the chosen values.
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [metric, status, values, evaluations, exhaustive, monotone, neighbours, warnings, provenance]
      additionalProperties: false
      properties:
        metric: {$ref: "#/components/schemas/Metric"}
        status:
          description: |
            `tuned`: within the tolerance. `cliff`: the metric jumps across the target between two steps.
            `unreachable`: no point seen comes near, and `values` is the closest.
          enum: [tuned, cliff, unreachable]
        values: {$ref: "#/components/schemas/TunedValues"}
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}
        evaluations: {type: integer, minimum: 1}
        exhaustive: {description: Whether every point of the range was tried., type: boolean}
        monotone: {description: Whether the metric kept to one direction over the points seen., type: boolean}
        neighbours: {description: The results one step either side., type: array, items: {$ref: "#/components/schemas/Neighbour"}}
        verification: {$ref: "#/components/schemas/Result", description: A sampled answer measured again on a fresh seed.}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    TunedValues:
      description: The value for each path that was tuned.
      type: object
      minProperties: 1

    Neighbour:
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [values]
      additionalProperties: false
      properties:
        values: {$ref: "#/components/schemas/TunedValues"}
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}

    SensitivityAnswer:
      type: object
      required: [metric, base, effects, warnings, provenance]
      additionalProperties: false
      properties:
        metric: {$ref: "#/components/schemas/Metric"}
        base: {$ref: "#/components/schemas/Result"}
        effects:
          description: Largest swing first.
          type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/PathEffect"
              - $ref: "#/components/schemas/AxisEffect"
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    PathEffect:
      type: object
      required: [path, value, up, down, swing]
      additionalProperties: false
      properties:
        path: {$ref: "#/components/schemas/Path"}
        value: {type: number}
        up: {$ref: "#/components/schemas/Move"}
        down: {$ref: "#/components/schemas/Move"}
        swing: {$ref: "#/components/schemas/Swing"}

    AxisEffect:
      type: object
      required: [name, rows, swing]
      additionalProperties: false
      properties:
        name: {type: string}
        rows: {type: array, minItems: 1, items: {$ref: "#/components/schemas/AxisEffectRow"}}
        swing: {$ref: "#/components/schemas/Swing"}

    AxisEffectRow:
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [at, change]
      additionalProperties: false
      properties:
        at: {$ref: "#/components/schemas/Position"}
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}
        change: {$ref: "#/components/schemas/Change"}
        interval: {$ref: "#/components/schemas/Interval"}
        significant: {$ref: "#/components/schemas/Significant"}

    Change:
      description: Of the metric, from `base`. If sampled, both runs had the same luck, and `interval` goes with it.
      type: [number, "null"]

    Significant: {description: Whether the interval of a sampled change leaves out 0., type: boolean}

    Swing:
      description: The highest value of the metric less the lowest.
      type: [number, "null"]
      minimum: 0

    Move:
      type: object
      required: [value, change, capped]
      additionalProperties: false
      dependentRequired: {significant: [interval]}
      properties:
        value: {description: What the stat became., type: number}
        change: {$ref: "#/components/schemas/Change"}
        capped: {description: Whether the stat stopped at the end of its range., type: boolean}
        interval: {$ref: "#/components/schemas/Interval"}
        significant: {$ref: "#/components/schemas/Significant"}

    ConvergenceAnswer:
      type: object
      required: [metric, method, rows, warnings, provenance]
      additionalProperties: false
      properties:
        metric: {$ref: "#/components/schemas/Metric"}
        method: {enum: [sampled, classic]}
        rows:
          description: The metric over the seeds, for each size.
          type: array
          minItems: 1
          items:
            type: object
            required: [trials, min, max, spread, stddev]
            additionalProperties: false
            properties:
              trials: {$ref: "#/components/schemas/Trials"}
              min: {type: [number, "null"]}
              max: {type: [number, "null"]}
              spread: {type: [number, "null"], minimum: 0}
              stddev: {type: [number, "null"], minimum: 0}
        exact: {description: "The metric's exact value, where it is known.", type: [number, "null"]}
        trials_needed: {description: To reach `precision`., type: [integer, "null"], minimum: 0}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    Warnings:
      type: array
      items:
        type: object
        required: [code, message, path]
        additionalProperties: false
        properties:
          code: {type: string, pattern: "^[a-z_]+$", examples: [unused_stat, not_monotone]}
          message: {type: string, minLength: 1}
          path: {type: string}

    Provenance:
      type: object
      required: [engine, sampler, request, labels, kernel, platform]
      additionalProperties: false
      properties:
        engine:
          type: object
          required: [version, commit]
          additionalProperties: false
          properties:
            version: {type: string}
            commit: {type: string}
        sampler: {description: Rises when a release changes the figures that a seed gives., type: integer, minimum: 1}
        request: {description: Enough to run the analysis again., type: object, required: [scenario]}
        labels: {$ref: "#/components/schemas/Labels"}
        kernel: {enum: [scalar, baseline, avx2]}
        platform: {type: string}

    Examples:
      type: object
      required: [examples]
      additionalProperties: false
      properties:
        examples:
          type: array
          items:
            type: object
            required: [name, analysis, title, description, request]
            additionalProperties: false
            properties:
              name: {description: Unique together with `analysis`., type: string}
              analysis: {description: The request is for /v1/ANALYSIS., type: string}
              title: {type: string}
              description: {type: string}
              request: {type: object}

    Sheet:
      description: RFC 4180, with a heading line. Text that would start a spreadsheet formula has an apostrophe put first.
      type: string
      minLength: 1

    Text:
      description: Aligned tables with bars, for people. The layout may change between releases.
      type: string
      minLength: 1

    Problem:
      description: RFC 9457.
      type: object
      required: [type, title, status, code, detail, path]
      additionalProperties: false
      properties:
        type: {const: "about:blank"}
        title: {type: string}
        status: {type: integer, minimum: 400, maximum: 599}
        code: {type: string, pattern: "^[a-z_]+$", examples: [invalid_value, unknown_name, use_a_job]}
        detail: {description: What is wrong and what would work., type: string, minLength: 1}
        path: {description: "Dotted, from the root of the request; empty for the request as a whole.", type: string}
