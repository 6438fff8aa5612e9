openapi: 3.1.0
info:
  title: Tenbin
  version: 1.1.0
  summary: Win rates, sensitivity and tuned values from a game's stat blocks.
  description: |
    Each analysis is a POST with a JSON body, whatever its Content-Type. Rates are fractions. A request gets 10 s of
    compute, and stops if its client leaves. Apart from `provenance`, one engine version always gives one request the
    same answer.

    Without `--keys` the server needs no key and answers only a loopback `Host`. It refuses another `Origin` unless
    `--allow-origin` lists it.

    On every route `Accept-Language` chooses English (the default) or Japanese for errors, warnings, replay lines, text
    tables and the examples' descriptions, and `Content-Language` names the choice. Codes, paths and field names never
    change. A job's messages are in the language of whoever reads them.
servers:
  - url: http://127.0.0.1:8080
security: [{key: []}, {}]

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
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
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
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/tune:
    post:
      operationId: tune
      summary: Find the values that bring metrics to their targets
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
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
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
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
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
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/compare:
    post:
      operationId: compare
      summary: Hold patches or tiers to bands and to an order
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/CompareRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/CompareAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/survey:
    post:
      operationId: survey
      summary: Hold every encounter of a game to its target
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/SurveyRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/SurveyAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/impact:
    post:
      operationId: impact
      summary: Find what a patch moves, and hold it to a limit
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ImpactRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/ImpactAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/worth:
    post:
      operationId: worth
      summary: Price each action by banning it
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/WorthRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/WorthAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/balance:
    post:
      operationId: balance
      summary: Find one value for each stat, so that every encounter meets its target
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/BalanceRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/BalanceAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/matchups:
    post:
      operationId: matchups
      summary: Play a roster against enemies, or against itself
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/MatchupsRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/MatchupsAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/replay:
    post:
      operationId: replay
      summary: Tell one sampled fight, blow by blow
      parameters: [{$ref: "#/components/parameters/Format"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ReplayRequest"}}
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/ReplayAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/records:
    post:
      operationId: records
      summary: A contest's statistics, for matches played elsewhere
      parameters:
        - {$ref: "#/components/parameters/Format"}
        - {$ref: "#/components/parameters/SheetEncoding"}
        - {$ref: "#/components/parameters/SheetTab"}
        - {$ref: "#/components/parameters/SheetDelimiter"}
        - {$ref: "#/components/parameters/SheetDecimal"}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/RecordsRequest"}}
          multipart/form-data: {schema: {$ref: "#/components/schemas/SheetUpload"}}
          text/csv:
            schema:
              description: >-
                Up to 32 MiB, with the columns match, name, rank or score, and group. A row above the header may say
                `match_ids=global` or `match_ids=per_group`, and another `spelling=exact` or `spelling=loose`.
              type: string
      responses:
        "200":
          description: The answer.
          content:
            application/json: {schema: {$ref: "#/components/schemas/RecordsAnswer"}}
            text/csv: {schema: {$ref: "#/components/schemas/Sheet"}}
            text/plain: {schema: {$ref: "#/components/schemas/Text"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/import:
    post:
      operationId: importSheet
      summary: Read a roster from a designer's own sheet, or a whole game from an RPG Maker project
      parameters:
        - {$ref: "#/components/parameters/SheetEncoding"}
        - {$ref: "#/components/parameters/SheetTab"}
        - {$ref: "#/components/parameters/SheetDelimiter"}
        - {$ref: "#/components/parameters/SheetHeader"}
        - {$ref: "#/components/parameters/SheetDecimal"}
        - {$ref: "#/components/parameters/SheetMap"}
        - {$ref: "#/components/parameters/SheetPercent"}
        - {$ref: "#/components/parameters/SheetPlain"}
        - {name: player, in: query, description: "The player's unit of the roster, or a party: `Hero, Mage`. This and each option below ask for a whole game.", schema: {type: string}}
        - {name: growth, in: query, description: "What a level adds to the player: `hp:12`, `hp:10%` or `hp:=FORMULA`. May be repeated.", schema: {type: array, items: {type: string}}}
        - {name: damage, in: query, description: "The attack's formula, such as `max(1, a.atk - b.def)`.", schema: {type: string}}
        - {name: hit, in: query, description: The attack's test to hit., schema: {type: string}}
        - {name: order, in: query, description: "A formula such as `a.speed`, or a word of `rules.order`.", schema: {type: string}}
        - {name: mode, in: query, description: "A change of a mode, such as `hard:enemy.*.hp*1.2`. May be repeated.", schema: {type: array, items: {type: string}}}
        - {name: encounters_sheet, in: query, description: The workbook's sheet of encounters., schema: {type: string}}
        - {name: encounters_encoding, in: query, schema: {type: string}}
        - {name: encounters_delimiter, in: query, schema: {enum: [comma, semicolon, tab]}}
        - {name: encounters_header, in: query, schema: {type: integer, minimum: 1}}
        - {name: encounters_map, in: query, description: "`COLUMN:FIELD`, or `COLUMN:` to leave it out. May be repeated.", schema: {type: array, items: {type: string}}}
        - {name: party, in: query, description: "The ids of the actors who fight: `1,2,4`. This and the options below are for a project, and those above are not.", schema: {type: string}}
        - {name: items, in: query, description: "The bag, as items' ids with counts: `7:3,8:1`.", schema: {type: string}}
        - {name: switches, in: query, description: "The ids of those that are on as a fight starts: `3,12`.", schema: {type: string}}
        - {name: variables, in: query, description: "Those that are set as a fight starts: `5:10,6:-1`.", schema: {type: string}}
        - {name: waive, in: query, description: "Ids or groups of what was not translated, to give figures without: `plugins`.", schema: {type: string}}
        - {$ref: "#/components/parameters/Format"}
      requestBody:
        required: true
        description: >-
          The bytes of a CSV, TSV, .xlsx or JSON file, or of a zip of an RPG Maker MV or MZ project, up to 32 MiB. A
          `charset` in the Content-Type names a sheet's encoding, unless `encoding` or a byte order mark does.
        content:
          application/octet-stream: {schema: {type: string}}
          multipart/form-data: {schema: {$ref: "#/components/schemas/SheetUpload"}}
      responses:
        "200":
          description: The roster and how it was read, or the project's game. Text and CSV list what a project's game lacks.
          content:
            application/json:
              schema: {oneOf: [{$ref: "#/components/schemas/ImportAnswer"}, {$ref: "#/components/schemas/ProjectAnswer"}]}
            text/plain: {schema: {type: string}}
            text/csv: {schema: {type: string}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/export:
    post:
      operationId: exportSheet
      summary: Write values into a sheet or Enemies.json, changing no other byte
      parameters:
        - {name: values, in: query, description: "A value set whose keys are `UNIT.STAT`. Without it, the form must have `values`.", schema: {type: string}}
        - {name: accept, in: query, description: "The status of the answer in the form's `values`, to write it though it is not `tuned`.", schema: {enum: [conflict, cliff, unreachable]}}
        - {name: version, in: query, description: The newest by default., schema: {type: integer, minimum: 1}}
        - name: unmatched
          in: query
          description: What to do about keys that match no cell.
          schema: {enum: [refuse, skip], default: refuse}
        - {$ref: "#/components/parameters/SheetEncoding"}
        - {$ref: "#/components/parameters/SheetTab"}
        - {$ref: "#/components/parameters/SheetDelimiter"}
        - {$ref: "#/components/parameters/SheetHeader"}
        - {$ref: "#/components/parameters/SheetDecimal"}
        - {$ref: "#/components/parameters/SheetMap"}
        - {$ref: "#/components/parameters/SheetPercent"}
        - {$ref: "#/components/parameters/SheetPlain"}
      requestBody:
        required: true
        description: The bytes of a CSV, a TSV or an RPG Maker project's Enemies.json, up to 32 MiB.
        content:
          application/octet-stream: {schema: {type: string}}
          multipart/form-data: {schema: {$ref: "#/components/schemas/SheetUpload"}}
      responses:
        "200":
          description: The same file, in its own encoding, with the new values.
          headers:
            Tenbin-Changed-Cells: {schema: {type: integer}}
            Tenbin-Unmatched-Keys: {description: How many keys were skipped., schema: {type: integer}}
          content:
            text/csv: {schema: {type: string}}
            text/tab-separated-values: {schema: {type: string}}
            application/json: {schema: {type: array, items: {type: [object, "null"]}}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/jobs:
    post:
      operationId: submitJob
      summary: Run an analysis in the background, with no time limit
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/JobSubmission"}}
      responses:
        "202":
          description: The job, which is now on disk.
          headers:
            Location: {schema: {type: string}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Job"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "500": {$ref: "#/components/responses/StoreRefused"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/DiskFull"}
    get:
      operationId: listJobs
      summary: List jobs, newest first
      parameters:
        - {name: state, in: query, schema: {$ref: "#/components/schemas/JobState"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
        - {name: before, in: query, description: The `next` of the page before., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: A page, which is shorter than `limit` if its requests are large.
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobList"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/jobs/{id}:
    get:
      operationId: getJob
      summary: Look at a job, or wait for its end
      parameters:
        - {$ref: "#/components/parameters/JobId"}
        - name: wait
          in: query
          description: Hold the reply until the job ends, for at most this many seconds.
          schema: {type: number, minimum: 0, maximum: 300, default: 0}
      responses:
        "200":
          description: The job.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Job"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteJob
      summary: Stop a job, and remove it and its result
      parameters: [{$ref: "#/components/parameters/JobId"}]
      responses:
        "204": {description: It is gone.}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "500": {$ref: "#/components/responses/StoreRefused"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /v1/jobs/{id}/result:
    get:
      operationId: getJobResult
      summary: Download what the direct call would answer
      description: |
        A failed job answers with its error, and an unfinished or cancelled one with 409. With `offset` or `limit`, any
        of them gives the rows that it has finished, and says `partial`.
      parameters:
        - {$ref: "#/components/parameters/JobId"}
        - {$ref: "#/components/parameters/Format"}
        - {name: offset, in: query, description: The rows to skip., schema: {type: integer, minimum: 0}}
        - {name: limit, in: query, description: The most rows to give., schema: {type: integer, minimum: 0}}
      responses:
        "200":
          description: The answer, streamed.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/EvaluateAnswer"
                  - $ref: "#/components/schemas/TableAnswer"
                  - $ref: "#/components/schemas/TuneAnswer"
                  - $ref: "#/components/schemas/SensitivityAnswer"
                  - $ref: "#/components/schemas/ConvergenceAnswer"
                  - $ref: "#/components/schemas/CompareAnswer"
                  - $ref: "#/components/schemas/SurveyAnswer"
                  - $ref: "#/components/schemas/ImpactAnswer"
                  - $ref: "#/components/schemas/WorthAnswer"
                  - $ref: "#/components/schemas/BalanceAnswer"
                  - $ref: "#/components/schemas/MatchupsAnswer"
                  - $ref: "#/components/schemas/ReplayAnswer"
                  - $ref: "#/components/schemas/RecordsAnswer"
                  - $ref: "#/components/schemas/PageOfRows"
            text/csv: {schema: {type: string}}
            text/plain: {schema: {type: string}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "406": {$ref: "#/components/responses/NotAcceptable"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/jobs/{id}/events:
    get:
      operationId: followJob
      summary: Follow a job as server-sent events
      parameters: [{$ref: "#/components/parameters/JobId"}]
      responses:
        "200":
          description: "`progress` events and then `done`, each with the job less its request; or, at the end, `deleted`."
          content:
            text/event-stream: {schema: {type: string}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/jobs/{id}/cancel:
    post:
      operationId: cancelJob
      summary: Stop a job, and keep its finished rows
      parameters: [{$ref: "#/components/parameters/JobId"}]
      responses:
        "200":
          description: The job. One that had already ended is unchanged.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Job"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "500": {$ref: "#/components/responses/StoreRefused"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /v1/jobs/{id}/rerun:
    post:
      operationId: rerunJob
      summary: Run a job's stored request again, as a new job
      parameters: [{$ref: "#/components/parameters/JobId"}, {$ref: "#/components/parameters/IdempotencyKey"}]
      responses:
        "202":
          description: The job, which is now on disk.
          headers:
            Location: {schema: {type: string}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Job"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "500": {$ref: "#/components/responses/StoreRefused"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /v1/scenarios:
    get:
      operationId: listScenarios
      summary: List the scenarios
      responses:
        "200":
          description: The newest version of each, by name.
          content:
            application/json: {schema: {$ref: "#/components/schemas/ScenarioList"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/scenarios/{name}:
    get:
      operationId: getScenario
      summary: Fetch a scenario, or wait for its next version
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - $ref: "#/components/parameters/DocumentVersion"
        - $ref: "#/components/parameters/AfterVersion"
        - $ref: "#/components/parameters/WaitForVersion"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The version.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ScenarioVersion"}}
        "304":
          description: The client has this version already.
          headers: {ETag: {schema: {type: string}}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putScenario
      summary: Add a version of a scenario
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ScenarioChange"}}
      responses:
        "200":
          description: A later version.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ScenarioVersion"}}
        "201":
          description: The first version.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ScenarioVersion"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/StaleVersion"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "500": {$ref: "#/components/responses/StoreRefused"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /v1/scenarios/{name}/versions:
    get:
      operationId: listScenarioVersions
      summary: List a scenario's versions
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: A page of them, newest first.
          content:
            application/json: {schema: {$ref: "#/components/schemas/VersionList"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/scenarios/{name}/rollback:
    post:
      operationId: rollBackScenario
      summary: Publish an earlier version of a scenario again
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Rollback"}}
      responses:
        "200":
          description: The new version.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ScenarioVersion"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/StaleVersion"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "500": {$ref: "#/components/responses/StoreRefused"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /v1/values:
    get:
      operationId: listValueSets
      summary: List the value sets
      responses:
        "200":
          description: The newest version of each, by name.
          content:
            application/json: {schema: {$ref: "#/components/schemas/ValueSetList"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/values/{name}:
    get:
      operationId: getValueSet
      summary: Fetch a value set, or wait for its next version
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - $ref: "#/components/parameters/DocumentVersion"
        - $ref: "#/components/parameters/AfterVersion"
        - $ref: "#/components/parameters/WaitForVersion"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The version.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ValueSetVersion"}}
        "304":
          description: The client has this version already.
          headers: {ETag: {schema: {type: string}}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: putValueSet
      summary: Add a version of a value set
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ValueSetChange"}}
      responses:
        "200":
          description: A later version.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ValueSetVersion"}}
        "201":
          description: The first version.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ValueSetVersion"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/StaleVersion"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "500": {$ref: "#/components/responses/StoreRefused"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /v1/values/{name}/versions:
    get:
      operationId: listValueSetVersions
      summary: List a value set's versions
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: A page of them, newest first.
          content:
            application/json: {schema: {$ref: "#/components/schemas/VersionList"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/values/{name}/rollback:
    post:
      operationId: rollBackValueSet
      summary: Publish an earlier version of a value set again
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Rollback"}}
      responses:
        "200":
          description: The new version.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ValueSetVersion"}}
        "400": {$ref: "#/components/responses/NotJson"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/StaleVersion"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "500": {$ref: "#/components/responses/StoreRefused"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /v1/values/{name}/evidence:
    get:
      operationId: getEvidence
      summary: Show the tunes behind a value set
      parameters:
        - $ref: "#/components/parameters/DocumentName"
        - $ref: "#/components/parameters/DocumentVersion"
      responses:
        "200":
          description: The version with its evidence.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Evidence"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/WrongContent"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /ofrep/v1/evaluate/flags:
    post:
      operationId: evaluateFlags
      summary: Read every published value, for OpenFeature
      parameters:
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        required: false
        content:
          application/json: {schema: {$ref: "#/components/schemas/FlagRequest"}}
      responses:
        "200":
          description: The newest values of every set.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Flags"}}
        "304":
          description: The client has this version already.
          headers: {ETag: {schema: {type: string}}}
        "400":
          description: The body is not JSON, or its context is no object.
          content:
            application/json: {schema: {$ref: "#/components/schemas/FlagFailure"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /ofrep/v1/evaluate/flags/{key}:
    post:
      operationId: evaluateFlag
      summary: Read one published value, for OpenFeature
      parameters:
        - {name: key, in: path, required: true, description: "`NAME.key`.", schema: {type: string}}
      requestBody:
        required: false
        content:
          application/json: {schema: {$ref: "#/components/schemas/FlagRequest"}}
      responses:
        "200":
          description: Its newest value.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Flag"}}
        "400":
          description: The body is not JSON, or its context is no object.
          content:
            application/json: {schema: {$ref: "#/components/schemas/FlagFailure"}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404":
          description: No such set or key.
          content:
            application/json: {schema: {$ref: "#/components/schemas/FlagFailure"}}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/simulators:
    get:
      operationId: simulators
      summary: The simulators that the operator has registered
      responses:
        "200":
          description: Their names.
          content:
            application/json:
              schema:
                type: object
                required: [simulators]
                additionalProperties: false
                properties:
                  simulators:
                    type: array
                    items: {type: object, required: [name], additionalProperties: false, properties: {name: {type: string}}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/examples:
    get:
      operationId: examples
      security: []
      summary: Requests to start from
      responses:
        "200":
          description: The files of examples/.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Examples"}}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /:
    get:
      operationId: dashboard
      security: []
      summary: The dashboard, unless the server was built without it
      responses:
        "200":
          description: The file, under a strict Content-Security-Policy.
          headers: {ETag: {schema: {type: string}}}
          content:
            text/html: {schema: {type: string}}
        "304": {description: "`If-None-Match` has its `ETag`."}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /main.js:
    get:
      operationId: dashboardScript
      security: []
      summary: The dashboard's script
      responses:
        "200":
          description: The file, under a strict Content-Security-Policy.
          headers: {ETag: {schema: {type: string}}}
          content:
            text/javascript: {schema: {type: string}}
        "304": {description: "`If-None-Match` has its `ETag`."}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /main.css:
    get:
      operationId: dashboardStyles
      security: []
      summary: The dashboard's styles
      responses:
        "200":
          description: The file, under a strict Content-Security-Policy.
          headers: {ETag: {schema: {type: string}}}
          content:
            text/css: {schema: {type: string}}
        "304": {description: "`If-None-Match` has its `ETag`."}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /licenses.txt:
    get:
      operationId: dashboardLicenses
      security: []
      summary: The licences of the dashboard's libraries
      responses:
        "200":
          description: The file, under a strict Content-Security-Policy.
          headers: {ETag: {schema: {type: string}}}
          content:
            text/plain: {schema: {type: string}}
        "304": {description: "`If-None-Match` has its `ETag`."}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /healthz:
    get:
      operationId: health
      security: []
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

  /readyz:
    get:
      operationId: readiness
      security: []
      summary: Whether the server can reach all that it depends on, and has room for jobs
      responses:
        "200":
          description: It can.
          content:
            application/json: {schema: {type: object, required: [status], properties: {status: {const: ok}}}}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /metrics:
    get:
      operationId: metrics
      summary: Figures for Prometheus
      responses:
        "200":
          description: In the text format.
          content:
            text/plain: {schema: {type: string}}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /openapi.yaml:
    get:
      operationId: describe
      security: []
      summary: This description
      responses:
        "200":
          description: The file as it was when the server was built.
          content:
            application/yaml: {schema: {type: string}}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: A key from the server's `--keys` file. `read` fetches values, `design` also computes, `publish` does all.

  parameters:
    SheetEncoding:
      name: encoding
      in: query
      schema: {type: string, examples: [utf-8, utf-16le, utf-16be, shift_jis, windows-1252, euc-jp, gb18030]}
    SheetTab:
      name: sheet
      in: query
      description: A workbook's sheet, by name or by number from 1; or the key of a JSON file's list.
      schema: {type: string}
    SheetDelimiter: {name: delimiter, in: query, schema: {enum: [comma, semicolon, tab]}}
    SheetHeader: {name: header, in: query, description: The row that names the columns., schema: {type: integer, minimum: 1}}
    SheetDecimal: {name: decimal, in: query, description: The mark before a fraction., schema: {enum: [point, comma]}}
    SheetMap:
      name: map
      in: query
      description: "`COLUMN:STAT`, or `COLUMN:` to leave it out. A column is a header or else its letters. May be repeated."
      schema: {type: array, items: {type: string}}
    SheetPercent:
      name: percent
      in: query
      description: A column (or its stat) in which 85 means 85%. May be repeated.
      schema: {type: array, items: {type: string}}
    SheetPlain:
      name: plain
      in: query
      description: A column (or its stat) in which 85 means 85. May be repeated.
      schema: {type: array, items: {type: string}}
    DocumentName: {name: name, in: path, required: true, schema: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$"}}
    DocumentVersion: {name: version, in: query, description: The newest by default., schema: {type: integer, minimum: 1}}
    AfterVersion: {name: after, in: query, description: The version that the client has., schema: {type: integer, minimum: 0}}
    WaitForVersion:
      name: wait
      in: query
      description: Seconds to wait for a version past `after`. When they are up, the answer is that of a plain fetch.
      schema: {type: number, minimum: 0, maximum: 300}
    IfMatch: {name: If-Match, in: header, description: The `ETag` that must still be the newest., schema: {type: string}}
    IfNoneMatch:
      name: If-None-Match
      in: header
      description: An `ETag` that the client has. On a write, `*` refuses a name that exists.
      schema: {type: string}
    JobId: {name: id, in: path, required: true, schema: {type: string}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: The same key and request give the same job, for as long as it is kept. With another request it is a 422.
      schema: {type: string, pattern: "^[ -~]{1,255}$"}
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
    NoKey:
      description: The server has keys, and the request has none of them.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    NotFound:
      description: Nothing has that name, id or version.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    NotAcceptable:
      description: "`Accept` rules out JSON with `q=0`, and takes neither CSV nor text."
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Conflict:
      description: What is stored is not in a state that allows this.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    StaleVersion:
      description: "`If-Match` or `If-None-Match` does not hold, so nothing was changed."
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    StoreRefused:
      description: The database will not take the data, and trying again cannot help.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    DiskFull:
      description: Nothing was saved, and nothing stored was lost.
      content:
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Forbidden:
      description: The key's role is too low, the `Host` is not loopback, or the `Origin` is not allowed.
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
    # These are written so that generators of clients keep their types, which tests/http/test_generated_client.py checks:
    # - A property's default is in its description, since `default` would make it required.
    # - An object that is open says so with `additionalProperties`.
    # - Each branch of a `oneOf` or `anyOf` gives the type of whatever it requires.

    # Sheets

    SheetUpload:
      description: One file, under any field name. Other fields may give the reading options that the query takes.
      type: object
      required: [file]
      additionalProperties: {type: string}
      properties:
        file: {type: string, contentMediaType: application/octet-stream}
        encounters: {description: "For an import, a second file, of encounters.", type: string, contentMediaType: application/octet-stream}
        values:
          description: >-
            For an export, values that need not be published, as JSON: a balance's or a tune's answer, a value set, or an
            object such as `{"units.enemy3.hp": 120}`.
          type: string

    ProjectAnswer:
      type: object
      required: [engine, version, data, warnings, coverage, scenario]
      additionalProperties: false
      properties:
        engine: {enum: [MV, MZ]}
        version: {description: "Of the engine's files, or null if they were not sent.", type: [string, "null"]}
        data: {description: The folder of the zip in which the database was found., type: string}
        warnings: {$ref: "#/components/schemas/Warnings"}
        coverage: {description: "What was translated, and what was not.", type: object, additionalProperties: true}
        scenario: {description: The whole game., type: object, additionalProperties: true}

    ImportAnswer:
      type: object
      required: [format, encoding, columns, roster, rows, skipped, warnings]
      additionalProperties: false
      properties:
        format: {enum: [csv, tsv, xlsx, json]}
        encoding: {type: string}
        delimiter: {enum: [comma, semicolon, tab]}
        sheet: {description: The workbook's sheet that was read., type: string}
        sheets: {description: All of the workbook's sheets., type: array, items: {type: string}}
        header_row: {type: integer, minimum: 1}
        scenario: {description: "The whole game, if there are encounters.", type: object, additionalProperties: true}
        encounters:
          description: How the sheet of encounters was read. Its warnings are among the others.
          type: object
          required: [encoding, columns, rows, skipped]
          additionalProperties: false
          properties:
            encoding: {type: string}
            sheet: {type: string}
            columns:
              type: array
              items:
                type: object
                required: [column, header, field]
                additionalProperties: false
                properties: {column: {type: string}, header: {type: string}, field: {type: [string, "null"]}}
            rows: {description: The row of each encounter., type: array, items: {type: integer}}
            skipped:
              type: array
              items:
                type: object
                required: [row, reason, text]
                additionalProperties: false
                properties: {row: {type: integer}, reason: {type: string}, text: {type: string}}
        columns:
          type: array
          items:
            type: object
            required: [column, header, stat, read_as, example]
            additionalProperties: false
            properties:
              column: {description: "Its letters: A, B, ...", type: string}
              header: {type: string}
              stat: {description: Null if the column was left out., type: [string, "null"]}
              read_as:
                description: "`percent`: 85% is 0.85. `percent_points`: a bare 85 is 0.85. `mixed`: numbers and text."
                enum: [text, number, percent, percent_points, mixed, empty, ignored]
              example: {description: "Its first cell, as written.", type: string}
        roster:
          description: Stat blocks, each with a `name` of its own and an `hp`. A blank cell gives no stat.
          type: array
          items:
            type: object
            required: [name, hp]
            additionalProperties: {type: [number, string, boolean]}
            properties:
              name: {type: string}
              hp: {type: [number, string]}
        rows: {description: "The row of each stat block; in JSON, its place from 1.", type: array, items: {type: integer}}
        skipped:
          type: array
          items:
            type: object
            required: [row, reason, text]
            additionalProperties: false
            properties:
              row: {type: integer, minimum: 1}
              reason: {type: string}
              text: {description: "The row's name, or else its first cell.", type: string}
        warnings:
          type: array
          items:
            type: object
            required: [code, message, path, row]
            additionalProperties: false
            properties:
              code: {description: docs/sheets.md explains each., type: string, pattern: "^[a-z_]+$"}
              message: {type: string, minLength: 1}
              path: {description: "The cell, such as `C4`; empty if it is about no one cell.", type: string}
              row: {type: integer, minimum: 1}

    # Scenarios

    Scenario:
      description: A game's rules and numbers.
      oneOf:
        - $ref: "#/components/schemas/Battle"
        - $ref: "#/components/schemas/Adventure"
        - {$ref: "#/components/schemas/Contest"}
        - {$ref: "#/components/schemas/Simulator"}

    Battle:
      description: docs/battles.md gives the meaning of each field.
      allOf: [{$ref: "#/components/schemas/BattleFields"}]
      oneOf:
        - title: One fight
          required: [player, enemy]
          properties:
            player: {$ref: "#/components/schemas/Side"}
            enemy: {$ref: "#/components/schemas/Side"}
            waves: false
        - title: A dungeon
          required: [player, waves]
          properties:
            player: {$ref: "#/components/schemas/Side"}
            waves: {$ref: "#/components/schemas/BattleFields/properties/waves"}
            enemy: false
        - title: A whole game
          required: [encounters]
          properties:
            encounters: {$ref: "#/components/schemas/BattleFields/properties/encounters"}
            enemy: false
            waves: false

    BattleFields:
      type: object
      additionalProperties: false
      properties:
        kind: {description: By default `battle`., enum: [battle]}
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
          additionalProperties: true
        formulas:
          description: 'Reusable formulas, such as `{"vary(x)": "x * uniform(0.9, 1.1)"}`.'
          type: object
          additionalProperties: {$ref: "#/components/schemas/Formula"}
        not_translated:
          description: >-
            What an import left out. A fight is refused with the code `not_translated` if an entry is `everywhere`, or if
            the fight can come to a formula's call of `not_translated('id')`, unless the entry is waived.
          type: array
          maxItems: 20000
          items:
            type: object
            required: [id]
            additionalProperties: false
            properties:
              id: {type: string}
              what: {type: string}
              where: {description: Its place in the editor., type: string}
              group: {type: string, examples: [plugins]}
              everywhere: {type: boolean}
              if_reached: {description: Refuse only when play really gets to the call., type: boolean}
        waived:
          description: Ids and groups of `not_translated` to play without. Every answer has a `waived` warning for each.
          type: array
          maxItems: 256
          items: {type: string}
        player: {$ref: "#/components/schemas/Side"}
        enemy: {$ref: "#/components/schemas/Side"}
        waves:
          description: Instead of `enemy`, the sides of a dungeon, fought one after another.
          type: array
          minItems: 1
          maxItems: 100
          items: {$ref: "#/components/schemas/Side"}
        scripts: {$ref: "#/components/schemas/EncounterScripts"}
        units:
          description: Stat blocks by name (docs/games.md).
          type: object
          maxProperties: 2000
          additionalProperties: {$ref: "#/components/schemas/Combatant"}
        encounters:
          description: In the order of play.
          type: array
          maxItems: 2000
          items: {$ref: "#/components/schemas/Encounter"}
        modes:
          description: Named sets of changes, which are made after all others.
          type: object
          maxProperties: 100
          additionalProperties: {$ref: "#/components/schemas/Changes"}
        actions: {type: object, maxProperties: 2000, additionalProperties: {$ref: "#/components/schemas/Action"}}
        statuses: {type: object, maxProperties: 2000, additionalProperties: {$ref: "#/components/schemas/Status"}}
        rules: {$ref: "#/components/schemas/Rules"}
        metrics:
          description: Metrics of your own, each summed over the player's units standing at the end.
          type: object
          maxProperties: 32
          additionalProperties: {$ref: "#/components/schemas/Formula"}
      examples:
        - player: {hp: 100, atk: 12, acc: 0.9, crit: 0.1}
          enemy: {hp: 140, atk: 9, acc: 0.85, crit: 0.05}

    Simulator:
      description: Its trials are played by a program that the operator has registered. docs/simulators.md gives the meaning.
      type: object
      required: [kind, simulator]
      additionalProperties: false
      properties:
        kind: {const: simulator}
        version: {const: 1}
        name: {type: string}
        description: {type: string}
        simulator: {description: A name that `GET /v1/simulators` lists., type: string}
        params: {description: Any JSON. It is passed on as it stands.}
        ties: {$ref: "#/components/schemas/Ties"}
        encounters: {description: Each has a `set` and no sides., type: array, maxItems: 2000, items: {$ref: "#/components/schemas/Encounter"}}
        modes: {type: object, maxProperties: 100, additionalProperties: {$ref: "#/components/schemas/Changes"}}

    Contest:
      description: Seats shop from a shelf and are ranked. docs/contests.md gives the meaning.
      type: object
      required: [kind, opponents]
      additionalProperties: false
      properties:
        kind: {const: contest}
        version: {const: 1}
        name: {type: string}
        description: {type: string}
        params: {type: object, additionalProperties: {type: [number, string, boolean]}}
        tables: {type: object, additionalProperties: true}
        formulas: {type: object, additionalProperties: {$ref: "#/components/schemas/Formula"}}
        rounds: {description: By default 1., type: [integer, string], minimum: 1, maximum: 1000}
        shelf: {description: All the items by default., type: [integer, string], minimum: 1, maximum: 4096}
        picks: {description: By default 1., type: [integer, string], minimum: 0, maximum: 4096}
        hand: {description: By default 0., type: [integer, string], minimum: 0, maximum: 4096}
        rank_points: {type: array, maxItems: 8, items: {type: [number, string]}}
        rank_by: {description: By default `points`., enum: [points, score]}
        seating: {description: By default `shuffled`., enum: [shuffled, fixed]}
        ties: {$ref: "#/components/schemas/Ties"}
        items: {$ref: "#/components/schemas/Catalogue"}
        scenes: {$ref: "#/components/schemas/Catalogue"}
        score: {$ref: "#/components/schemas/Formula"}
        cards: {type: object, maxProperties: 1024, additionalProperties: {$ref: "#/components/schemas/Formula"}}
        match: {type: object, maxProperties: 64, additionalProperties: {$ref: "#/components/schemas/Formula"}}
        characters: {type: object, maxProperties: 256, additionalProperties: {$ref: "#/components/schemas/Character"}}
        player: {oneOf: [{$ref: "#/components/schemas/Character"}, {description: A character's name., type: string}]}
        opponents:
          oneOf:
            - {type: array, minItems: 1, maxItems: 8, items: {type: string}}
            - type: object
              required: [from, count]
              additionalProperties: false
              properties:
                from: {type: array, uniqueItems: true, items: {type: string}}
                count: {type: [integer, string], minimum: 1, maximum: 8}

    Catalogue:
      description: Items or scenes, with keys of your own. An item's `count` is its number of copies.
      type: array
      maxItems: 1024
      items: {type: object, additionalProperties: {type: [number, string, boolean, "null"]}}

    Character:
      type: object
      additionalProperties: false
      properties:
        name: {type: string}
        description: {type: string}
        prefers: {$ref: "#/components/schemas/Formula", description: "Or `first`, or `random`. By default, `score`."}
        mistakes: {description: By default 0., type: [number, string], minimum: 0, maximum: 1}
        deck: {description: The copies of each card., type: object, additionalProperties: {type: [integer, string]}}

    Ties: {description: Which first-place rate is the win_rate., enum: [sole, shared, split], default: sole}

    Side:
      description: At most 32 units, copies and reserves included.
      oneOf:
        - $ref: "#/components/schemas/Combatant"
        - {type: array, minItems: 1, items: {$ref: "#/components/schemas/Combatant"}}

    Combatant:
      anyOf:
        - $ref: "#/components/schemas/Unit"
        - {title: The name of one of the scenario's `units`, type: string}
        - title: One of those, with overrides
          type: object
          required: [$unit]
          properties:
            $unit: {type: [string, number]}
          additionalProperties: true

    Encounter:
      description: One fight of a whole game. In a battle it needs `enemy` or `waves`.
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: [string, number]}
        name: {type: [string, number]}
        description: {type: string}
        tags: {type: array, maxItems: 100, items: {type: [string, number]}}
        player: {$ref: "#/components/schemas/Side"}
        enemy: {$ref: "#/components/schemas/Side"}
        waves: {$ref: "#/components/schemas/BattleFields/properties/waves"}
        scripts: {$ref: "#/components/schemas/EncounterScripts"}
        set: {$ref: "#/components/schemas/Changes"}
        target: {$ref: "#/components/schemas/TuneRequest/properties/target"}

    Unit:
      description: A stat block. It needs `hp`; every key not listed here is a stat, in any letter case.
      type: object
      properties:
        id: {type: [string, number]}
        name: {type: [string, number]}
        description: {type: string}
        count: {description: Copies. By default 1., type: [integer, string], minimum: 0, maximum: 32}
        target: {$ref: "#/components/schemas/Selector", description: Picks the unit's one foe for the turn; by default first_foe.}
        policy: {$ref: "#/components/schemas/Policy"}
        mistakes: {$ref: "#/components/schemas/Formula", description: The chance that a turn's action is picked at random.}
        reserve: {description: Waits outside until it is summoned. By default `false`., type: boolean}
        statuses: {$ref: "#/components/schemas/Names", description: Held for good.}
      # TypeScript holds the listed keys to the type of the others too, so that type is wide, and `then` narrows it.
      additionalProperties:
        anyOf:
          - {$ref: "#/components/schemas/Stat"}
          - {$ref: "#/components/schemas/Selector"}
          - {$ref: "#/components/schemas/Policy"}
      if: true
      then:
        properties: {target: true, policy: true, statuses: true}
        additionalProperties: {$ref: "#/components/schemas/Stat"}

    Stat:
      description: A number, text that spells one ("140", "90%"), a formula after "=", or other text.
      type: [number, string, boolean]

    Formula:
      description: An expression in the language of docs/formulas.md, or a constant.
      type: [string, number, boolean]
      maxLength: 4096

    Script:
      description: A formula that may also change the game, by assigning to stats or calling apply, strike and the like.
      allOf: [{$ref: "#/components/schemas/Formula"}]

    Scripts:
      oneOf:
        - {$ref: "#/components/schemas/Script"}
        - {type: array, maxItems: 256, items: {$ref: "#/components/schemas/Script"}}

    EncounterScripts:
      description: Scripts that belong to no unit. A whole game's run before an encounter's own.
      type: object
      additionalProperties: false
      properties:
        on_start: {$ref: "#/components/schemas/Scripts", description: As each wave starts.}
        on_round_start: {$ref: "#/components/schemas/Scripts", description: Before anyone chooses.}
        before_turns: {$ref: "#/components/schemas/Scripts", description: "Once the round's order is made, before anyone acts."}
        after_action: {$ref: "#/components/schemas/Scripts", description: "After each use in a turn, and after each turn's end. It can read `moves_left`."}
        after_turns: {$ref: "#/components/schemas/Scripts", description: Before the statuses' `on_round_end`.}
        on_round_end: {$ref: "#/components/schemas/Scripts", description: After those and the countdowns.}

    Names:
      description: One name, or a list of them.
      type: [string, array]
      maxItems: 256
      items: {type: string}

    Selector:
      oneOf:
        - enum: [first_foe, random_foe, weakest_foe, all_foes, self, weakest_ally, random_ally, all_allies]
        - description: Takes at most one of lowest, highest, weight and all; with none, the first listed. `b` is the candidate.
          type: object
          additionalProperties: false
          properties:
            side: {description: By default `foes`., enum: [foes, allies, everyone]}
            down:
              description: Pick among the fallen, or with `either` among the standing too. By default `false`.
              oneOf: [{type: boolean}, {const: either}]
            where: {$ref: "#/components/schemas/Formula"}
            lowest: {$ref: "#/components/schemas/Formula"}
            highest: {$ref: "#/components/schemas/Formula"}
            weight: {$ref: "#/components/schemas/Formula"}
            all: {description: By default `false`., type: boolean}
            count: {description: "Picks up to this many, once a use.", type: [integer, string], minimum: 1, maximum: 32}
            replace: {description: "With `count`, a unit may be picked again. By default `false`.", type: boolean}
            fixed: {$ref: "#/components/schemas/Formula", description: Whether the target is picked as the action is chosen.}

    Policy:
      description: What a unit does on its turn.
      default: [attack]
      oneOf:
        - {title: One action, type: string}
        - title: Rules
          description: The first that holds and has a usable action is followed. With none, the unit passes.
          type: array
          maxItems: 256
          items: {$ref: "#/components/schemas/PolicyRule"}
        - title: Best play
          description: Chooses for the highest win rate. It is for the player's side, and needs the exact solver.
          type: object
          required: [optimal]
          additionalProperties: false
          properties:
            optimal: {type: array, minItems: 1, maxItems: 24, items: {type: string}}
        - title: A learned player
          description: >-
            Learns to choose among these actions and their targets, in a fight of any size. It is for the player's
            side. A unit has at most 256 choices, counting each action once for each target.
          type: object
          required: [learned]
          additionalProperties: false
          properties:
            learned: {type: array, minItems: 1, maxItems: 64, items: {type: string}}

    PolicyRule:
      description: A name alone means to use that action.
      type: [string, object]
      required: [use]
      additionalProperties: false
      properties:
        when: {$ref: "#/components/schemas/Formula"}
        use:
          description: An action's name, weights by name, or a list of options.
          type: [string, object, array]
          minProperties: 1
          additionalProperties: {$ref: "#/components/schemas/Formula"}
          minItems: 1
          maxItems: 256
          items: {$ref: "#/components/schemas/PolicyOption"}
        within:
          description: Weights are ratings, and an option more than this below the highest is left out.
          type: [number, string]
          minimum: 0

    PolicyOption:
      description: A name alone has a weight of 1.
      type: [string, object]
      required: [action]
      additionalProperties: false
      properties:
        action: {type: string}
        weight: {$ref: "#/components/schemas/Formula"}
        when: {$ref: "#/components/schemas/Formula"}

    Action:
      description: |
        Each strike runs hit, on_hit, damage, heal, apply, cure and effect, in that order. Fields given under `attack`
        replace the built-in ones.
      type: object
      additionalProperties: false
      properties:
        title: {description: What replays and other answers call it., type: string}
        description: {type: string}
        when: {$ref: "#/components/schemas/Formula", description: Whether the action is legal now.}
        cost:
          description: Amounts by stat, or by `team.NAME`, paid once a use.
          type: object
          additionalProperties: {$ref: "#/components/schemas/Formula"}
        cooldown: {$ref: "#/components/schemas/Formula", description: Not usable in this many of the unit's next turns.}
        free: {description: The unit chooses again afterwards. By default `false`., type: boolean}
        priority: {$ref: "#/components/schemas/Formula", description: "Under `choose_first`, the highest acts first."}
        speed: {$ref: "#/components/schemas/Formula", description: Read as `speed` by the turn order.}
        tags: {$ref: "#/components/schemas/Names", description: "Tested with `tagged('NAME')`."}
        values:
          description: Read as `action.NAME`.
          type: object
          maxProperties: 256
          additionalProperties: {type: [number, string, boolean]}
        needs_target: {description: "If false, it is usable with nobody to aim at. By default `true`.", type: boolean}
        relentless: {description: The use goes on after its user or target is down. By default `false`., type: boolean}
        target: {$ref: "#/components/schemas/Selector", description: "By default the unit's foe, or itself for a pure heal."}
        repeat: {$ref: "#/components/schemas/Formula", description: Strikes a use; by default 1.}
        before: {$ref: "#/components/schemas/Script"}
        after: {$ref: "#/components/schemas/Script"}
        hits: {$ref: "#/components/schemas/Formula", description: Strikes on each target before the next; by default 1.}
        hit: {$ref: "#/components/schemas/Formula"}
        on_hit: {$ref: "#/components/schemas/Script", description: "After a hit, before `damage`."}
        damage: {$ref: "#/components/schemas/Formula"}
        heal: {$ref: "#/components/schemas/Formula"}
        apply:
          oneOf:
            - $ref: "#/components/schemas/Application"
            - {type: array, maxItems: 256, items: {$ref: "#/components/schemas/Application"}}
        cure: {$ref: "#/components/schemas/Names"}
        effect: {$ref: "#/components/schemas/Script"}

    Application:
      description: A status to put on the target. A name alone applies it for certain, until it is cured.
      type: [string, object]
      required: [status]
      additionalProperties: false
      properties:
        status: {type: string}
        chance: {$ref: "#/components/schemas/Formula"}
        turns: {$ref: "#/components/schemas/Formula"}
        power: {$ref: "#/components/schemas/Formula", description: Read inside the status as `status.power`.}

    Status:
      description: In its formulas `a` is the holder.
      type: object
      additionalProperties: false
      properties:
        title: {description: What replays and other answers call it., type: string}
        description: {type: string}
        modify:
          description: What formulas read in place of each stat.
          type: object
          additionalProperties: {$ref: "#/components/schemas/Formula"}
        skip: {$ref: "#/components/schemas/Formula", description: Whether the holder loses its action.}
        force: {description: An action that the holder uses in place of its choice., type: string}
        priority: {description: "Statuses apply lowest first, then by name. By default 0.", type: [number, string]}
        max_stacks: {description: By default 1., type: [integer, string], minimum: 1}
        clock: {description: Counts down after each of the holder's turns or each round or only by scripts. By default `turn`., enum: [turn, round, script]}
        on_turn_start: {$ref: "#/components/schemas/Script"}
        on_turn_end: {$ref: "#/components/schemas/Script"}
        on_round_end: {$ref: "#/components/schemas/Script"}
        on_expire: {$ref: "#/components/schemas/Script"}
        undying: {description: The holder stays standing at 0 HP. By default `false`., type: boolean}
        on_enter: {$ref: "#/components/schemas/Script", description: As each wave begins and when the holder is summoned.}
        on_gain: {$ref: "#/components/schemas/Script", description: When it is applied to a unit that lacked it.}
        on_lose: {$ref: "#/components/schemas/Script", description: When it ends in any way.}
        on_down: {$ref: "#/components/schemas/Script", description: "After the holder goes down. `b` took its last HP."}
        on_kill: {$ref: "#/components/schemas/Script", description: "After the holder fells `b`."}
        "on":
          description: Scripts that `signal(u, 'name')` runs, by name.
          type: object
          maxProperties: 256
          additionalProperties: {$ref: "#/components/schemas/Script"}
        on_targeted: {$ref: "#/components/schemas/Script", description: Before a strike on the holder. It may cancel or redirect it.}
        intercept: {$ref: "#/components/schemas/Script", description: "Likewise, before a strike on `target`, of the holder's side."}
        on_damage: {$ref: "#/components/schemas/Script", description: "`b` is the attacker, and `amount` may be assigned."}
        on_attacked: {$ref: "#/components/schemas/Script", description: "After a strike of a foe's own turn, hit or miss. `b` is that foe."}

    Order:
      default: player_first
      oneOf:
        - enum: [player_first, enemy_first, coin, simultaneous]
        - title: Highest first
          type: object
          required: [by]
          additionalProperties: false
          properties:
            by: {$ref: "#/components/schemas/Formula"}
            reroll: {description: "Evaluate `by` every round, not once a fight. By default `false`.", type: boolean}
            choose_first: {description: All choose as the round starts. By default `false`., type: boolean}
        - title: A timeline
          type: object
          required: [delay]
          additionalProperties: false
          properties:
            delay: {$ref: "#/components/schemas/Formula", description: The time to a unit's next turn; above 1e-9.}
            turn_length: {description: The time that counts as a round. By default 100., type: [number, string]}
        - title: Gauges
          type: object
          required: [gauge]
          additionalProperties: false
          properties:
            gauge: {$ref: "#/components/schemas/Formula", description: What a unit's gauge gains in a tick. It is full at 1.}
            start: {$ref: "#/components/schemas/Formula", description: Its level as the fight starts. By default 0.}
            windup: {$ref: "#/components/schemas/Formula", description: "What it must gain between choosing and acting. `speed` is the sum of the chosen actions'. By default 0."}
            paused: {$ref: "#/components/schemas/Formula", description: "While this holds, the gauge stands still and the unit has no moves."}
            wait: {$ref: "#/components/schemas/Formula", description: "When a player's unit for which this holds fills its gauge, later units wait a tick to fill theirs."}
            pace: {description: Whose gauges count the fight's rounds. By default `everyone`., enum: [player, enemy, everyone]}

    Rules:
      type: object
      additionalProperties: false
      properties:
        order: {$ref: "#/components/schemas/Order"}
        moves: {$ref: "#/components/schemas/Formula", description: "Actions in a unit's turn, from 0 to 16; by default 1."}
        max_turns:
          description: A fight still going after this many rounds is a timeout. Without it, a fight is played to its end.
          type: integer
          minimum: 1
          maximum: 100000
        ignore:
          description: Stats that are meant to change nothing, such as a `def` that no formula reads.
          type: array
          items: {type: string}
        defaults:
          description: Stats for the blocks that lack them. Built in are acc 1, crit 0, variance 0.2 and crit_mult 2.
          type: object
          additionalProperties: {$ref: "#/components/schemas/Stat"}
        team:
          description: Starting values that each side shares, read as `team.NAME`.
          type: object
          maxProperties: 256
          additionalProperties: {type: [number, string, boolean]}
        fight:
          description: Starting values that both sides share, read as `fight.NAME`. One that starts as "nobody" holds a unit.
          type: object
          maxProperties: 20000
          additionalProperties: {type: [number, string, boolean]}
        ends:
          description: When a side with nobody standing is beaten; `at_once` unless given.
          enum: [at_once, between_actions]
        both_down:
          description: The outcome when neither side has anybody standing; `draw` unless given.
          enum: [draw, loss, win]
        between_waves: {$ref: "#/components/schemas/Script", description: Run for each survivor after a wave.}
        carry:
          description: Stats that keep their present value through `transform()`.
          type: array
          maxItems: 256
          items: {type: string}
        banned:
          description: Actions that the player's side may not choose.
          type: array
          maxItems: 256
          items: {type: string}

    Adventure:
      description: docs/adventures.md gives the meaning of each field.
      type: object
      required: [kind, jobs, events]
      additionalProperties: false
      properties:
        kind: {const: adventure}
        version: {const: 1}
        name: {type: string}
        description: {type: string}
        params: {type: object, additionalProperties: {type: [number, string, boolean]}}
        tables: {type: object, additionalProperties: true}
        formulas: {type: object, additionalProperties: {$ref: "#/components/schemas/Formula"}}
        jobs: {type: array, maxItems: 64, items: {$ref: "#/components/schemas/AdventureJob"}}
        skills: {type: array, maxItems: 256, items: {$ref: "#/components/schemas/AdventureSkill"}}
        events: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/AdventureEvent"}}
        player: {$ref: "#/components/schemas/AdventurePlayer"}
        flags: {type: object, additionalProperties: {type: [number, string, boolean]}}
        check: {$ref: "#/components/schemas/Formula"}
        max_turns: {description: Without it a run is played to its end., type: integer, minimum: 1, maximum: 100000}
        maxTurns: {description: Without it a run is played to its end., type: integer, minimum: 1, maximum: 100000}
        difficulty_shift: {description: Added to every difficulty. By default 0., type: [number, string]}
        difficultyShift: {description: Added to every difficulty. By default 0., type: [number, string]}
        fair_rate: {description: By default 0.4., type: [number, string]}
        fairRate: {description: By default 0.4., type: [number, string]}
        metrics: {type: object, maxProperties: 32, additionalProperties: {$ref: "#/components/schemas/CheckMetric"}}

    AdventureId: {type: [string, number]}

    AdventureJob:
      description: A class of character.
      type: object
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/AdventureId"}
        name: {$ref: "#/components/schemas/AdventureId"}
        description: {type: string}
        base_abilities: {type: object, additionalProperties: {type: [number, string]}}
        baseAbilities: {type: object, additionalProperties: {type: [number, string]}}
        skill_ids: {type: array, maxItems: 256, items: {$ref: "#/components/schemas/AdventureId"}}
        skillIds: {type: array, maxItems: 256, items: {$ref: "#/components/schemas/AdventureId"}}
        recommended_resolution: {type: string}
        recommendedResolution: {type: string}

    AdventureSkill:
      description: A bonus to one type of resolution.
      type: object
      required: [modifier]
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/AdventureId"}
        name: {$ref: "#/components/schemas/AdventureId"}
        description: {type: string}
        resolution_type: {type: string}
        resolutionType: {type: string}
        modifier: {type: [number, string]}

    AdventurePlayer:
      description: A job, with changes.
      type: object
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/AdventureId"}
        name: {$ref: "#/components/schemas/AdventureId"}
        description: {type: string}
        job_id: {$ref: "#/components/schemas/AdventureId"}
        jobId: {$ref: "#/components/schemas/AdventureId"}
        abilities: {type: object, additionalProperties: {type: [number, string]}}
        skill_ids: {type: array, maxItems: 256, items: {$ref: "#/components/schemas/AdventureId"}}
        skillIds: {type: array, maxItems: 256, items: {$ref: "#/components/schemas/AdventureId"}}
        choose: {description: "best, recommended, random, optimal or a type. By default `best`.", type: string}

    AdventureEvent:
      description: With no resolution open, it loses.
      type: object
      required: [resolutions]
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/AdventureId"}
        name: {$ref: "#/components/schemas/AdventureId"}
        description: {type: string}
        resolutions: {type: array, maxItems: 32, items: {$ref: "#/components/schemas/Resolution"}}

    Resolution:
      description: A way to resolve an event.
      type: object
      required: [type, difficulty]
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/AdventureId"}
        name: {$ref: "#/components/schemas/AdventureId"}
        description: {type: string}
        type: {type: string}
        difficulty: {$ref: "#/components/schemas/Formula"}
        ability: {description: A name or a formula after "="; by default the type., type: string}
        modifier: {$ref: "#/components/schemas/Formula"}
        when: {$ref: "#/components/schemas/Formula"}
        on_success: {$ref: "#/components/schemas/ResolutionOutcome"}
        onSuccess: {$ref: "#/components/schemas/ResolutionOutcome"}
        on_partial: {$ref: "#/components/schemas/ResolutionOutcome"}
        onPartial: {$ref: "#/components/schemas/ResolutionOutcome"}
        on_failure: {$ref: "#/components/schemas/ResolutionOutcome"}
        onFailure: {$ref: "#/components/schemas/ResolutionOutcome"}

    ResolutionOutcome:
      description: What a check's result leads to.
      type: object
      additionalProperties: false
      properties:
        description: {type: string}
        set: {type: object, additionalProperties: {$ref: "#/components/schemas/Formula"}}
        go: {description: "An event, next, win or lose.", type: [string, number]}

    CheckMetric:
      description: A check whose chance of full success is a metric; the player's, without `job`.
      type: object
      required: [event]
      additionalProperties: false
      properties:
        job: {$ref: "#/components/schemas/AdventureId"}
        event: {$ref: "#/components/schemas/AdventureId"}
        type: {type: string}
        resolution: {type: integer, minimum: 0}

    # Requests

    Request:
      description: The fields of every analysis.
      type: object
      required: [scenario]
      properties:
        scenario: {oneOf: [{$ref: "#/components/schemas/Scenario"}, {$ref: "#/components/schemas/DocumentReference"}]}
        encounter: {description: The id of the whole game's encounter to play., type: [string, number]}
        mode: {description: One of the scenario's `modes`., type: [string, number]}
        set: {$ref: "#/components/schemas/Changes"}
        labels: {$ref: "#/components/schemas/Labels"}
        method:
          description: "`auto` is exact where that is quick or not much slower than sampling, and otherwise sampled. It is the default."
          enum: [auto, exact, sampled, classic]
        trials: {description: By default 10000., type: integer, minimum: 1, maximum: 10000000000}
        seed: {$ref: "#/components/schemas/Seed"}
        precision:
          description: Instead of `trials`, as many as bring the 95% interval of `metric` within plus or minus this.
          type: number
          exclusiveMinimum: 0
        metric: {description: By default `win_rate`., type: string}
        learning:
          description: The effort of training `learned` players, which scales their fights. By default 1.
          oneOf:
            - {type: number, minimum: 0.05, maximum: 100}
            - type: object
              additionalProperties: false
              properties:
                effort: {type: number, minimum: 0.05, maximum: 100}
                seed: {description: The luck of training. By default 0., type: integer, minimum: 0, maximum: 9007199254740991}

    Path:
      description: >-
        Dotted, picking from a list by id, name or index. A dot inside a name is written `\.`. A `*` is every entry that
        has the rest of the path, and a last name of `$times` or `$plus` moves what is there.
      type: string
      examples: [enemy.hp, params.heal_at]

    Changes:
      description: >-
        New values by path, put into the scenario first. Paths may not overlap, except with one that has a `*`.
        `{"$times": 1.2}` and `{"$plus": 5}` move a number or a formula's result.
      type: object
      additionalProperties: true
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
            name: {description: What the answer calls the axis; its path by default., type: string}
            values: {type: array, minItems: 1, items: {}}
        - title: A range
          description: Both ends are included. Only `tune` and `sensitivity` may leave them out.
          type: object
          required: [path]
          additionalProperties: false
          properties:
            path: {$ref: "#/components/schemas/Path"}
            name: {description: What the answer calls the axis; its path by default., type: string}
            from: {type: number}
            to: {type: number}
            step: {type: number}
        - title: Encounters
          type: object
          required: [encounters]
          additionalProperties: false
          properties:
            encounters:
              description: '`"*"`, or ids and tags. The key in `at` is `encounter`.'
              oneOf: [{type: [string, number]}, {type: array, minItems: 1, items: {type: [string, number]}}]
        - title: Modes
          type: object
          required: [modes]
          additionalProperties: false
          properties:
            modes:
              description: '`"*"`, or names, with null for no mode. The key in `at` is `mode`.'
              oneOf: [{type: string}, {type: array, minItems: 1, items: {type: [string, number, "null"]}}]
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
                  target: {$ref: "#/components/schemas/TuneRequest/properties/target"}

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
        detail: {description: "Adds `distributions`, `units` and `actions`. By default `false`.", type: boolean}
        strategy: {description: "Battles only. Whether to add `strategy` for every unit of the player's side. By default it is added for those that learn.", type: boolean}

    TableRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      required: [vary]
      properties:
        vary:
          description: Several axes are crossed, up to 100,000 cells, or 10,000,000 in a job.
          oneOf:
            - $ref: "#/components/schemas/Axis"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/Axis"}}

    TuneRequest:
      allOf:
        - $ref: "#/components/schemas/Request"
        - anyOf:
            - {type: object, required: [target], properties: {target: {$ref: "#/components/schemas/Target"}}}
            - {type: object, required: [for_each], properties: {for_each: {$ref: "#/components/schemas/Axis"}}}
            - {type: object, required: [encounter], properties: {encounter: {type: string}}}
      unevaluatedProperties: false
      properties:
        target:
          description: |
            The goal for `metric`, or goals by metric. "max" or "min" must be the only goal. It is needed unless the
            encounter or every row of `for_each` has its own.
          oneOf:
            - $ref: "#/components/schemas/Goal"
            - {type: object, minProperties: 1, maxProperties: 8, additionalProperties: {$ref: "#/components/schemas/Goal"}}
        vary:
          description: What to tune, all together; by default enemy.hp or an adventure's difficulty_shift. A dungeon or contest needs it.
          allOf: [{$ref: "#/components/schemas/PathsOrAxes"}]
          maxItems: 8
        for_each: {$ref: "#/components/schemas/Axis", description: Tune once for each of its points.}
        pick:
          description: The value whose metric is nearest to the target, or the nearest on one side of it. By default `nearest`.
          enum: [nearest, at_least, at_most]
        tolerance:
          description: |
            How near counts as `tuned`: one number, or one for each metric. By default 0 for a band; for a rate 0.02,
            or a quarter of its distance from 0 or 1 if that is less (0.0005 at 0 or 1); otherwise 5% of the target.
          type: [number, object]
          minimum: 0
          additionalProperties: {type: number, minimum: 0}

    Goal:
      oneOf:
        - {description: 'A number, text that spells one ("70%"), "max" or "min".', type: [number, string]}
        - {description: "A band, low end first.", type: array, minItems: 2, maxItems: 2, items: {type: [number, string]}}

    SensitivityRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      properties:
        vary:
          $ref: "#/components/schemas/PathsOrAxes"
          description: Each is taken alone. By default, every non-zero stat and param that the scenario gives and reads.
        by:
          description: The fraction by which a path moves each way. By default 0.1.
          type: [number, string]
          exclusiveMinimum: 0
          maximum: 1
        step: {description: "Instead of `by`, an amount.", type: number, exclusiveMinimum: 0}

    ConvergenceRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      properties:
        sizes:
          description: By default 100, 1000 and 10000.
          type: array
          minItems: 1
          maxItems: 100
          items: {type: integer, minimum: 1}
        seeds:
          description: By default, the first twenty multiples of 7919.
          type: array
          minItems: 1
          maxItems: 10000
          items: {$ref: "#/components/schemas/Seed"}

    CompareRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      required: [cases]
      properties:
        cases:
          type: array
          minItems: 1
          maxItems: 100
          items:
            type: object
            required: [name]
            additionalProperties: false
            properties:
              name: {type: string}
              set: {$ref: "#/components/schemas/Changes"}
              band: {$ref: "#/components/schemas/Band"}
        expect: {description: How the metric should move from case to case., enum: [decreasing, increasing]}
        for_each: {$ref: "#/components/schemas/Axis"}

    SurveyRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      properties:
        encounters: {description: Ids or tags; all by default., type: [string, array], items: {type: string}}
        vary:
          description: Axes to cross with the encounters. A case's `target` outranks the encounter's.
          oneOf:
            - $ref: "#/components/schemas/Axis"
            - {type: array, minItems: 1, maxItems: 15, items: {$ref: "#/components/schemas/Axis"}}
        target: {$ref: "#/components/schemas/Target", description: For the encounters that have none.}
        tolerance: {description: As in a tune., type: [number, object], minimum: 0, additionalProperties: {type: number, minimum: 0}}
        spike: {description: The drop in win rate that makes a spike. By default 0.2., type: [number, string], minimum: 0.001, maximum: 1}
        fair:
          description: The path whose last fair value each row is to give, such as the level needed.
          oneOf:
            - $ref: "#/components/schemas/Path"
            - type: object
              required: [path]
              additionalProperties: false
              properties:
                path: {$ref: "#/components/schemas/Path"}
                target: {$ref: "#/components/schemas/Target", description: "The least win rate that is fair; by default, that of the row's target."}
                from: {type: number}
                to: {type: number}
                step: {type: number}

    Target:
      oneOf:
        - $ref: "#/components/schemas/Goal"
        - {type: object, minProperties: 1, maxProperties: 8, additionalProperties: {$ref: "#/components/schemas/Goal"}}

    Band:
      description: For each metric named, the lowest and highest value allowed.
      type: object
      minProperties: 1
      additionalProperties: {type: array, minItems: 2, maxItems: 2, items: {type: [number, string]}}

    ImpactRequest:
      description: Takes `patch` or `before`.
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      properties:
        patch: {$ref: "#/components/schemas/Changes"}
        before: {oneOf: [{$ref: "#/components/schemas/Scenario"}, {$ref: "#/components/schemas/DocumentReference"}]}
        max_change: {description: "How far the metric may move, either way.", type: [number, string], minimum: 0}
        encounters: {description: Ids or tags. By default all., type: [string, array], items: {type: string}}
        modes: {description: "Modes to play as well: names, or `*`.", type: [string, array], items: {type: string}}

    BalanceRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      required: [vary]
      properties:
        vary: {$ref: "#/components/schemas/PathsOrAxes", description: "The numbers that may change. `*` gives one for each entry."}
        target: {$ref: "#/components/schemas/Target", description: For the encounters that have none.}
        rising:
          description: Paths whose values must not fall from one to the next, or several such lists.
          type: array
          items: {type: [string, array], items: {type: string}}
        tolerance: {description: As in a tune., type: [number, object], minimum: 0, additionalProperties: {type: number, minimum: 0}}
        encounters: {description: Ids or tags. By default all., type: [string, array], items: {type: string}}

    WorthRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      properties:
        encounters: {description: Ids or tags. By default all., type: [string, array], items: {type: string}}
        better:
          description: Which way the metric is good. By default lower for turns and for outcomes other than a win.
          enum: [higher, lower]
        without:
          type: array
          maxItems: 100
          items:
            type: object
            required: [name, set]
            additionalProperties: false
            properties:
              name: {type: string}
              set: {$ref: "#/components/schemas/Changes"}

    MatchupsRequest:
      type: object
      required: [scenario, roster]
      additionalProperties: false
      properties:
        scenario:
          description: The rules of a battle, without `waves`. It needs no `player` or `enemy`; any given are replaced.
          oneOf: [{$ref: "#/components/schemas/BattleFields"}, {$ref: "#/components/schemas/DocumentReference"}]
        roster: {$ref: "#/components/schemas/Entrants"}
        against: {$ref: "#/components/schemas/Entrants"}
        encounter: {$ref: "#/components/schemas/Request/properties/encounter"}
        mode: {$ref: "#/components/schemas/Request/properties/mode"}
        set: {$ref: "#/components/schemas/Changes"}
        labels: {$ref: "#/components/schemas/Labels"}
        method: {$ref: "#/components/schemas/Request/properties/method"}
        trials: {$ref: "#/components/schemas/Request/properties/trials"}
        seed: {$ref: "#/components/schemas/Seed"}
        precision: {$ref: "#/components/schemas/Request/properties/precision"}
        metric: {const: win_rate}
        learning: {$ref: "#/components/schemas/Request/properties/learning"}

    Entrants:
      description: Stat blocks, names of the scenario's `units`, and teams, each with a `name` or `id` of its own.
      type: array
      minItems: 1
      maxItems: 1000
      items:
        anyOf: [{$ref: "#/components/schemas/Unit"}, {type: string}, {$ref: "#/components/schemas/Team"}]

    Team:
      type: object
      required: [units]
      additionalProperties: false
      properties:
        name: {type: [string, number]}
        id: {type: [string, number]}
        description: {type: string}
        units:
          type: array
          minItems: 1
          maxItems: 64
          items:
            anyOf: [{$ref: "#/components/schemas/Unit"}, {type: string}]

    ReplayRequest:
      allOf: [{$ref: "#/components/schemas/Request"}]
      unevaluatedProperties: false
      not: {required: [trial, find]}
      properties:
        trial: {description: Which fight of the sampled run under `seed`. By default 0., type: integer, minimum: 0}
        find:
          description: The first such fight among `trials`. If there is none, the error is `no_such_trial`.
          enum: [win, loss, shortest, longest]

    # Answers

    Metric: {description: The name of the metric that the analysis was about., type: string}

    Value:
      description: Whatever a scenario or a value set holds at a path or key.
      type: [number, string, boolean, object, array, "null"]
      additionalProperties: true
      items: {}

    Rate: {type: number, minimum: 0, maximum: 1}

    Metrics:
      description: They depend on the kind of game.
      anyOf:
        - {$ref: "#/components/schemas/BattleMetrics"}
        - {$ref: "#/components/schemas/AdventureMetrics"}
        - {$ref: "#/components/schemas/ContestMetrics"}
        - {$ref: "#/components/schemas/SimulatorMetrics"}

    BattleMetrics:
      description: The rates of the endings sum to 1. Any other member is one of the scenario's own `metrics`.
      type: object
      required: [win_rate, loss_rate, draw_rate, fled_rate, timeout_rate, avg_turns, avg_hp_left, avg_deaths]
      additionalProperties: {type: number}
      properties:
        win_rate: {$ref: "#/components/schemas/Rate"}
        loss_rate: {$ref: "#/components/schemas/Rate"}
        draw_rate: {$ref: "#/components/schemas/Rate"}
        fled_rate: {$ref: "#/components/schemas/Rate"}
        timeout_rate: {$ref: "#/components/schemas/Rate"}
        avg_turns: {type: number, minimum: 0}
        avg_turns_to_win:
          description: The mean length of the fights that are won; null without any.
          type: [number, "null"]
          minimum: 0
        avg_hp_left: {description: "The player's, over wins; null without any.", type: [number, "null"], minimum: 0}
        avg_deaths: {description: Player units down at the end., type: number, minimum: 0}

    AdventureMetrics:
      description: The rates of the endings sum to 1. Any other member is one of the scenario's own `metrics`.
      type: object
      required: [win_rate, loss_rate, timeout_rate, avg_turns]
      additionalProperties: {type: number}
      properties:
        win_rate: {$ref: "#/components/schemas/Rate"}
        loss_rate: {$ref: "#/components/schemas/Rate"}
        timeout_rate: {$ref: "#/components/schemas/Rate"}
        avg_turns: {type: number, minimum: 0}
        avg_turns_to_win: {$ref: "#/components/schemas/BattleMetrics/properties/avg_turns_to_win"}

    ContestMetrics:
      description: The player's; null without one.
      type: object
      required: [win_rate, sole_first_rate, shared_first_rate, split_first_rate, avg_rank, avg_points]
      additionalProperties: {type: [number, "null"]}
      maxProperties: 6
      properties:
        win_rate: {type: [number, "null"]}
        sole_first_rate: {type: [number, "null"]}
        shared_first_rate: {type: [number, "null"]}
        split_first_rate: {type: [number, "null"]}
        avg_rank: {type: [number, "null"]}
        avg_points: {type: [number, "null"]}

    SimulatorMetrics:
      description: "`NAME_rate` for each field of its results that is true or false, and `avg_NAME` for each number."
      type: object
      required: [win_rate]
      additionalProperties: {type: [number, "null"]}
      propertyNames: {pattern: "^avg_|_rate$"}
      properties:
        win_rate: {type: [number, "null"], minimum: 0, maximum: 1}

    Counts:
      description: For each of a simulator's metrics that some trials lack, how many had it.
      type: object
      additionalProperties: {type: integer, minimum: 1}

    Standings:
      description: How each character or each seat of a contest fared. The figures are null for one that never played.
      type: array
      items:
        type: object
        required: [matches, win_rate, sole_first_rate, shared_first_rate, split_first_rate, avg_rank, intervals]
        oneOf:
          - {required: [name], properties: {name: {type: string}}}
          - {required: [seat], properties: {seat: {type: integer}}}
        properties:
          name: {type: string}
          seat: {type: integer, minimum: 1, maximum: 32}
          matches: {description: The denominator., type: integer}
          win_rate: {type: [number, "null"]}
          sole_first_rate: {type: [number, "null"]}
          shared_first_rate: {type: [number, "null"]}
          split_first_rate: {type: [number, "null"]}
          avg_rank: {type: [number, "null"]}
          avg_points: {type: [number, "null"]}
          intervals: {$ref: "#/components/schemas/Intervals"}
        additionalProperties: false

    FairShare: {description: One over the number of seats., type: number, exclusiveMinimum: 0, maximum: 1}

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
      properties:
        win_rate: {$ref: "#/components/schemas/Interval"}

    ResultRules:
      description: What holds of every result. A sampled one says how sure it is, and an exact one has no need to.
      type: object
      required: [metrics, method]
      properties:
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
      oneOf:
        - properties: {method: {const: exact}, trials: false, intervals: false}
        - required: [trials, intervals]
          properties:
            method: {const: sampled}
            trials: {$ref: "#/components/schemas/Trials"}
            intervals: {$ref: "#/components/schemas/Intervals"}
        - required: [trials]
          properties:
            method: {const: classic}
            trials: {$ref: "#/components/schemas/Trials"}

    Result:
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      additionalProperties: false
      properties:
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}
        ties: {$ref: "#/components/schemas/Ties"}
        counts: {$ref: "#/components/schemas/Counts"}
        fair_share: {$ref: "#/components/schemas/FairShare"}
        characters: {$ref: "#/components/schemas/Standings"}
        seats: {$ref: "#/components/schemas/Standings"}
        learning: {$ref: "#/components/schemas/Learning"}

    Learning:
      description: What `learned` players cost. In a result it is of that result's player, and at the top of an answer of all.
      type: object
      required: [fights, still_improving]
      additionalProperties: false
      properties:
        players: {description: How many were trained., type: integer, minimum: 1}
        fights: {description: Played in training., type: integer, minimum: 0}
        still_improving: {description: Training ended while the player was getting better., type: boolean}

    Position:
      description: The value or case name on each axis.
      type: object
      minProperties: 1
      additionalProperties: {$ref: "#/components/schemas/Value"}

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
        ties: {$ref: "#/components/schemas/Ties"}
        counts: {$ref: "#/components/schemas/Counts"}
        fair_share: {$ref: "#/components/schemas/FairShare"}
        characters: {$ref: "#/components/schemas/Standings"}
        seats: {$ref: "#/components/schemas/Standings"}
        learning: {$ref: "#/components/schemas/Learning"}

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
        ties: {$ref: "#/components/schemas/Ties"}
        counts: {$ref: "#/components/schemas/Counts"}
        fair_share: {$ref: "#/components/schemas/FairShare"}
        characters: {$ref: "#/components/schemas/Standings"}
        seats: {$ref: "#/components/schemas/Standings"}
        learning: {$ref: "#/components/schemas/Learning"}
        jobs: {type: array, items: {$ref: "#/components/schemas/JobFigures"}}
        checks: {type: array, items: {$ref: "#/components/schemas/CheckFigures"}}
        ways: {type: array, items: {$ref: "#/components/schemas/WayFigures"}}
        waves: {$ref: "#/components/schemas/Waves"}
        distributions:
          type: object
          required: [turns]
          additionalProperties: false
          properties:
            turns: {$ref: "#/components/schemas/Distribution"}
            hp_left: {description: Battles only. Over wins; null without any., oneOf: [{$ref: "#/components/schemas/Distribution"}, {type: "null"}]}
        units: {type: array, items: {$ref: "#/components/schemas/UnitFigures"}}
        actions: {type: array, items: {$ref: "#/components/schemas/ActionFigures"}}
        detail_trials: {$ref: "#/components/schemas/Trials", description: Given where the metrics are exact but the detail is sampled.}
        strategy: {type: array, items: {$ref: "#/components/schemas/UnitStrategy"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    UnitStrategy:
      description: How one unit plays, found from its choices in the first trials. Mistakes are left out.
      type: object
      required: [unit, fights, summary, actions]
      additionalProperties: false
      properties:
        unit: {type: string}
        fights: {description: That were watched., type: integer, minimum: 1}
        summary: {description: Sentences in the reader's language., type: array, items: {type: string}}
        actions:
          description: In order of priority.
          type: array
          items:
            type: object
            required: [action, uses, use_rate, usable_rate, when, when_rate, otherwise_rate, "on", targets]
            additionalProperties: false
            properties:
              action: {type: string}
              title: {type: string}
              uses: {description: Times chosen in a fight., type: number, minimum: 0}
              use_rate: {description: Its share of the unit's choices., type: [number, "null"], minimum: 0, maximum: 1}
              usable_rate: {description: The share of them in which it was usable., type: [number, "null"], minimum: 0, maximum: 1}
              when: {description: The condition that best tells when it is chosen. Null if none does., type: [string, "null"]}
              when_rate: {description: "How often it is chosen where it is usable, `when` holds and no earlier action is chosen.", type: [number, "null"], minimum: 0, maximum: 1}
              otherwise_rate: {description: The same where `when` does not hold., type: [number, "null"], minimum: 0, maximum: 1}
              "on": {description: "`targets` in words. Null where there is nobody to choose between.", type: [string, "null"]}
              targets:
                description: Each unit's share of its strikes, the greatest first.
                type: array
                items:
                  type: object
                  required: [name, rate]
                  additionalProperties: false
                  properties: {name: {type: string}, rate: {type: number, minimum: 0, maximum: 1}}

    CheckFigures:
      description: One job at one resolution, with the starting flags. Null where a formula fails on those.
      type: object
      required: [job, event, resolution, type, open, value, difficulty, success_rate, partial_rate, method]
      additionalProperties: false
      properties:
        job: {type: string}
        event: {type: string}
        resolution: {description: Its position in the event., type: integer, minimum: 0}
        type: {type: string}
        open: {type: boolean}
        value: {type: [number, "null"]}
        difficulty: {type: [number, "null"]}
        success_rate: {type: [number, "null"], minimum: 0, maximum: 1}
        partial_rate: {type: [number, "null"], minimum: 0, maximum: 1}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {type: object, additionalProperties: {$ref: "#/components/schemas/Interval"}}

    JobFigures:
      type: object
      required: [job, abilities, suits]
      additionalProperties: false
      properties:
        job: {type: string}
        abilities: {type: object, additionalProperties: {type: number}}
        suits: {description: The types that it passes at least half the time., type: array, items: {type: string}}

    WayFigures:
      description: Means a run, for one resolution.
      type: object
      required: [event, resolution, type, uses, loss_rate]
      additionalProperties: false
      properties:
        event: {type: string}
        resolution: {description: Its position in the event., type: integer, minimum: 0}
        type: {type: string}
        uses: {type: number, minimum: 0}
        loss_rate: {$ref: "#/components/schemas/Rate"}

    Waves:
      description: For a dungeon. Any other member of an entry is one of the scenario's own `metrics`.
      type: array
      minItems: 1
      items:
        type: object
        required: [cleared_rate, avg_hp_left]
        additionalProperties: {type: [number, "null"]}
        properties:
          cleared_rate: {$ref: "#/components/schemas/Rate", description: Of all runs.}
          avg_hp_left: {description: "Over the runs that cleared it, before `between_waves`.", type: [number, "null"]}
          intervals: {type: object, additionalProperties: {$ref: "#/components/schemas/Interval"}}

    Distribution:
      description: Values past 4,095 are placed to within 0.2%.
      type: object
      required: [percentiles, histogram]
      additionalProperties: false
      properties:
        percentiles:
          description: Each is the least value whose cumulative rate reaches it.
          type: object
          required: [p5, p25, p50, p75, p95, p99]
          additionalProperties: false
          properties:
            p5: {type: number}
            p25: {type: number}
            p50: {type: number}
            p75: {type: number}
            p95: {type: number}
            p99: {type: number}
        histogram:
          type: array
          maxItems: 60
          items:
            description: Both ends are included.
            type: object
            required: [from, to, rate]
            additionalProperties: false
            properties:
              from: {type: number}
              to: {type: number}
              rate: {$ref: "#/components/schemas/Rate"}

    SideName: {enum: [player, enemy]}

    WaveNumber: {description: "In a dungeon, counted from 1.", type: integer, minimum: 1}

    UnitFigures:
      description: Means a fight, of HP really lost or gained.
      type: object
      required: [name, side, survival_rate, damage_dealt, damage_taken, healing_done, healing_received]
      additionalProperties: false
      properties:
        name: {description: 'Copies are numbered: "goblin 1", "goblin 2".', type: string}
        side: {$ref: "#/components/schemas/SideName"}
        wave: {$ref: "#/components/schemas/WaveNumber"}
        survival_rate: {$ref: "#/components/schemas/Rate"}
        damage_dealt: {type: number, minimum: 0}
        damage_taken: {type: number, minimum: 0}
        healing_done: {type: number, minimum: 0}
        healing_received: {type: number, minimum: 0}

    ActionFigures:
      description: Means a fight, for one side's use of an action.
      type: object
      required: [name, side, uses, use_rate, hit_rate, damage, healing]
      additionalProperties: false
      properties:
        name: {type: string}
        title: {type: string}
        side: {$ref: "#/components/schemas/SideName"}
        uses: {type: number, minimum: 0}
        use_rate: {description: Its share of that side's uses., type: [number, "null"], minimum: 0, maximum: 1}
        hit_rate: {description: Null if it never struck., type: [number, "null"], minimum: 0, maximum: 1}
        damage: {type: number, minimum: 0}
        healing: {type: number, minimum: 0}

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
      oneOf:
        - title: One tune
          allOf: [{$ref: "#/components/schemas/Tuning"}]
          unevaluatedProperties: false
          required: [metric, provenance]
          properties:
            metric: {$ref: "#/components/schemas/Metric"}
            provenance: {$ref: "#/components/schemas/Provenance"}
        - title: With for_each
          type: object
          required: [metric, rows, warnings, provenance]
          additionalProperties: false
          properties:
            metric: {$ref: "#/components/schemas/Metric"}
            rows: {type: array, minItems: 1, items: {$ref: "#/components/schemas/TuningRow"}}
            warnings: {$ref: "#/components/schemas/Warnings"}
            provenance: {$ref: "#/components/schemas/Provenance"}

    TuningRow:
      allOf: [{$ref: "#/components/schemas/Tuning"}]
      unevaluatedProperties: false
      required: [at]
      properties:
        target: {description: "The row's own, as it was written."}
        metric: {$ref: "#/components/schemas/Metric", description: Only if it is not the answer's.}
        at: {$ref: "#/components/schemas/Position"}

    Tuning:
      description: The result at the chosen values.
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [status, values, evaluations, exhaustive, monotone, neighbours, warnings]
      properties:
        status:
          description: |
            `tuned`: every goal is met, on the side that `pick` asks for, in fights that end, and fresh luck does not
            clearly miss it. `cliff`: the metric jumps across the target between two steps. `unreachable`: anything
            else; `values` is the closest seen.
          enum: [tuned, cliff, unreachable]
        values: {$ref: "#/components/schemas/TunedValues"}
        indistinguishable:
          description: |
            Of a sampled tune: for each tuned number, by its path in `values`, the lowest and highest value that the
            trials cannot tell from the one chosen, with the other values held.
          type: object
          additionalProperties: {type: array, items: {type: number}, minItems: 2, maxItems: 2}
        types:
          description: The number type that each tuned number is published with, by its path in `values`.
          type: object
          additionalProperties: {enum: [integer, float]}
        metrics: {$ref: "#/components/schemas/Metrics"}
        waves: {$ref: "#/components/schemas/Waves"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}
        ties: {$ref: "#/components/schemas/Ties"}
        counts: {$ref: "#/components/schemas/Counts"}
        fair_share: {$ref: "#/components/schemas/FairShare"}
        characters: {$ref: "#/components/schemas/Standings"}
        seats: {$ref: "#/components/schemas/Standings"}
        learning: {$ref: "#/components/schemas/Learning"}
        evaluations: {type: integer, minimum: 1}
        exhaustive: {description: Whether every point of the range was tried., type: boolean}
        monotone: {description: Whether the metric kept to one direction over the points seen., type: boolean}
        neighbours: {description: The results one step either side., type: array, items: {$ref: "#/components/schemas/Neighbour"}}
        verification: {$ref: "#/components/schemas/Result", description: A sampled answer measured again on a fresh seed.}
        warnings: {$ref: "#/components/schemas/Warnings"}

    TunedValues:
      description: The value for each path that was tuned.
      type: object
      additionalProperties: {$ref: "#/components/schemas/Value"}
      minProperties: 1

    Neighbour:
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [values]
      additionalProperties: false
      properties:
        values: {$ref: "#/components/schemas/TunedValues"}
        metrics: {$ref: "#/components/schemas/Metrics"}
        waves: {$ref: "#/components/schemas/Waves"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}
        ties: {$ref: "#/components/schemas/Ties"}
        counts: {$ref: "#/components/schemas/Counts"}
        fair_share: {$ref: "#/components/schemas/FairShare"}
        characters: {$ref: "#/components/schemas/Standings"}
        seats: {$ref: "#/components/schemas/Standings"}
        learning: {$ref: "#/components/schemas/Learning"}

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
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    PathEffect:
      type: object
      required: [path, value, up, down, swing]
      additionalProperties: false
      properties:
        path: {$ref: "#/components/schemas/Path"}
        value: {description: Text for a formula that comes to no one number., type: [number, string]}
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
        ties: {$ref: "#/components/schemas/Ties"}
        counts: {$ref: "#/components/schemas/Counts"}
        fair_share: {$ref: "#/components/schemas/FairShare"}
        characters: {$ref: "#/components/schemas/Standings"}
        seats: {$ref: "#/components/schemas/Standings"}
        learning: {$ref: "#/components/schemas/Learning"}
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
        value: {description: What the stat became., type: [number, string]}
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
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    CompareAnswer:
      oneOf:
        - title: One comparison
          allOf: [{$ref: "#/components/schemas/Comparison"}]
          unevaluatedProperties: false
          required: [metric, provenance]
          properties:
            metric: {$ref: "#/components/schemas/Metric"}
            provenance: {$ref: "#/components/schemas/Provenance"}
        - title: With for_each
          type: object
          required: [metric, rows, passed, warnings, provenance]
          additionalProperties: false
          properties:
            metric: {$ref: "#/components/schemas/Metric"}
            rows:
              type: array
              minItems: 1
              items:
                allOf: [{$ref: "#/components/schemas/Comparison"}]
                unevaluatedProperties: false
                required: [at]
                properties:
                  at: {$ref: "#/components/schemas/Position"}
            passed: {description: Whether every row passed., type: boolean}
            warnings: {$ref: "#/components/schemas/Warnings"}
            provenance: {$ref: "#/components/schemas/Provenance"}

    SurveyAnswer:
      type: object
      required: [rows, metric, passed, checked, spikes, warnings, provenance]
      additionalProperties: false
      properties:
        rows:
          description: The encounter moves slowest.
          type: array
          minItems: 1
          items: {oneOf: [{$ref: "#/components/schemas/SurveyRow"}, {$ref: "#/components/schemas/UnplayedRow"}]}
        metric: {$ref: "#/components/schemas/Metric"}
        passed: {description: "Every row was played and met its target, if it has one. Null if all were played and none has.", type: [boolean, "null"]}
        checked: {description: The rows that were held to a target., type: integer, minimum: 0}
        spikes: {description: The ids of the encounters that have a row with `spike`., type: array, items: {type: string}}
        fair_path: {type: string}
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    SurveyRow:
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [at]
      properties:
        at: {$ref: "#/components/schemas/Position"}
        on_target: {description: Absent without a target., type: boolean}
        uncertain: {description: "It is sampled, and too near an end of its band to tell.", type: boolean}
        stalemate: {description: "Its fights do not end, so it is off target.", const: true}
        band: {$ref: "#/components/schemas/Band", description: The target with its tolerance.}
        out_of_band: {description: The metrics that miss the band., type: array, items: {type: string}}
        spike: {description: How far its win rate is under that of its harder neighbour., type: number, exclusiveMinimum: 0}
        fair: {description: The last value of `fair_path` at which it is fair., type: [number, "null"]}
        fair_status: {enum: [found, always, never, unknown]}
        fair_win_rate: {$ref: "#/components/schemas/Rate"}
        fair_uncertain: {description: Luck may have chosen this value over the next., const: true}

    UnplayedRow:
      type: object
      required: [at, error]
      additionalProperties: false
      properties:
        at: {$ref: "#/components/schemas/Position"}
        error:
          description: As in a Problem.
          type: object
          required: [code, detail, path]
          additionalProperties: false
          properties:
            code: {type: string, pattern: "^[a-z_]+$"}
            detail: {type: string, minLength: 1}
            path: {type: string}

    Comparison:
      type: object
      required: [cases, inversions, passed, warnings]
      properties:
        cases: {type: array, minItems: 1, items: {$ref: "#/components/schemas/ComparedCase"}}
        inversions:
          description: Every pair against `expect`; if sampled, those that are significant after Holm's correction.
          type: array
          items:
            type: object
            required: [earlier, later, gap]
            additionalProperties: false
            properties:
              earlier: {type: string}
              later: {type: string}
              gap: {type: number, exclusiveMinimum: 0}
        passed: {description: There is no inversion and every band is met., type: boolean}
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}

    ComparedCase:
      description: A result, with whatever its kind of game adds to one.
      allOf: [{$ref: "#/components/schemas/ResultRules"}]
      type: object
      required: [name, change]
      properties:
        name: {type: string}
        metrics: {$ref: "#/components/schemas/Metrics"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals: {$ref: "#/components/schemas/Intervals"}
        ties: {$ref: "#/components/schemas/Ties"}
        counts: {$ref: "#/components/schemas/Counts"}
        fair_share: {$ref: "#/components/schemas/FairShare"}
        characters: {$ref: "#/components/schemas/Standings"}
        seats: {$ref: "#/components/schemas/Standings"}
        learning: {$ref: "#/components/schemas/Learning"}
        change: {description: "Of the metric, from the case before; null for the first.", type: [number, "null"]}
        interval: {$ref: "#/components/schemas/Interval"}
        significant: {$ref: "#/components/schemas/Significant"}
        band: {$ref: "#/components/schemas/Band"}
        in_band: {type: boolean}
        out_of_band: {description: The metrics that miss the band., type: array, items: {type: string}}
        out_of_order_with: {description: The earlier cases of its inversions., type: array, items: {type: string}}

    ImpactAnswer:
      type: object
      required: [metric, compared, untouched, unchecked_modes, rows, warnings, provenance]
      additionalProperties: false
      properties:
        metric: {$ref: "#/components/schemas/Metric"}
        max_change: {type: number}
        passed: {description: "Given with `max_change`, or if an encounter is broken.", type: boolean}
        compared: {description: The rows that were played in both versions., type: integer}
        untouched: {description: The rows that are the same fight in both., type: integer}
        unchecked_modes: {description: Those in which the changed fights were not played., type: array, items: {type: string}}
        rows: {description: The largest change first., type: array, items: {$ref: "#/components/schemas/ImpactRow"}}
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    ImpactRow:
      type: object
      required: [at, status, before, after, change]
      additionalProperties: false
      properties:
        at:
          type: object
          additionalProperties: false
          properties: {encounter: {type: string}, mode: {type: string}}
        status: {enum: [changed, untouched, added, removed, broken, repaired]}
        before: {description: The metric; null where it was not measured., type: [number, "null"]}
        after: {type: [number, "null"]}
        change: {type: [number, "null"]}
        interval: {$ref: "#/components/schemas/Interval"}
        significant: {$ref: "#/components/schemas/Significant"}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        check: {description: Against `max_change`. Only `within` passes., enum: [within, beyond, uncertain]}
        error:
          description: Why it cannot be played if `broken`, or could not be if `repaired`.
          type: object
          required: [code, path, detail]
          additionalProperties: false
          properties: {code: {type: string}, path: {type: string}, detail: {type: string}}

    BalanceAnswer:
      type: object
      required: [status, metric, values, types, changes, conflicts, evaluations, rows, warnings, provenance]
      additionalProperties: false
      properties:
        status: {enum: [tuned, conflict]}
        metric: {$ref: "#/components/schemas/Metric"}
        values: {description: "Every varied path, changed or not.", type: object, additionalProperties: {type: number}}
        types: {type: object, additionalProperties: {enum: [integer, float]}}
        changes:
          type: array
          items:
            type: object
            required: [path, before, after, change]
            additionalProperties: false
            properties:
              path: {type: string}
              before: {type: number}
              after: {type: number}
              change: {description: "In proportion to `before`; null if that is 0.", type: [number, "null"]}
        conflicts:
          description: Groups of encounters that pull against each other. One by itself is out of reach.
          type: array
          items: {type: array, minItems: 1, items: {type: string}}
        evaluations: {type: integer}
        rows:
          type: array
          items:
            type: object
            required: [encounter, before, after]
            additionalProperties: false
            properties:
              encounter: {type: string}
              target: {description: As the encounter gives it.}
              on_target: {type: boolean}
              before: {allOf: [{$ref: "#/components/schemas/ResultRules"}], properties: {on_target: {type: boolean}}}
              after: {$ref: "#/components/schemas/ResultRules"}
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    WorthAnswer:
      type: object
      required: [metric, better, actions, warnings, provenance]
      additionalProperties: false
      properties:
        metric: {$ref: "#/components/schemas/Metric"}
        better: {enum: [higher, lower]}
        actions:
          description: The actions and the cases of `without`, the most valuable first.
          type: array
          items:
            type: object
            required: [name, kind, worth, verdict, encounters]
            additionalProperties: false
            properties:
              name: {type: string}
              title: {type: string}
              kind: {enum: [action, case]}
              worth: {description: "The metric lost without it, as a mean over the encounters.", type: [number, "null"]}
              interval: {$ref: "#/components/schemas/Interval"}
              verdict: {$ref: "#/components/schemas/WorthVerdict"}
              encounters: {description: Those that it is in., type: array, items: {$ref: "#/components/schemas/WorthInEncounter"}}
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    WorthVerdict:
      description: Null if no trial gives the metric.
      enum: [unused, harmful, minor, useful, essential, null]

    WorthInEncounter:
      type: object
      required: [encounter, worth, verdict, with, without, method]
      additionalProperties: false
      properties:
        encounter: {description: Null in a scenario that has none., type: [string, "null"]}
        worth: {type: [number, "null"]}
        interval: {$ref: "#/components/schemas/Interval"}
        verdict: {$ref: "#/components/schemas/WorthVerdict"}
        with: {type: [number, "null"]}
        without: {type: [number, "null"]}
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}

    MatchupsAnswer:
      allOf: [{$ref: "#/components/schemas/MatchupsFields"}]
      oneOf:
        - title: Against enemies
          required: [against]
          properties:
            against: {$ref: "#/components/schemas/MatchupsFields/properties/against"}
        - title: A round robin
          required: [ranking, cycles, first_side_advantage]
          properties:
            ranking: {$ref: "#/components/schemas/MatchupsFields/properties/ranking"}
            cycles: {$ref: "#/components/schemas/MatchupsFields/properties/cycles"}
            first_side_advantage: {type: number}

    MatchupsFields:
      type: object
      required: [names, win_rate, method, warnings, provenance]
      additionalProperties: false
      properties:
        names: {description: Of the rows., type: array, items: {type: string}}
        against: {description: Of the columns. A round robin's are its `names`., type: array, items: {type: string}}
        win_rate:
          description: Of each row against each column. In a round robin, the mean over both sides.
          type: array
          items: {type: array, items: {type: number, minimum: 0, maximum: 1}}
        ranking:
          description: By the mean win rate against the others, best first.
          type: array
          items:
            type: object
            required: [name, win_rate]
            additionalProperties: false
            properties:
              name: {type: string}
              win_rate: {type: number, minimum: 0, maximum: 1}
              intervals: {$ref: "#/components/schemas/Intervals"}
        cycles:
          description: Triples in which each beats the next, and the last the first.
          type: array
          maxItems: 1000
          items: {type: array, minItems: 3, maxItems: 3, items: {type: string}}
        first_side_advantage:
          description: The win rate of the player's side less that of the enemy's, over all fights.
          type: number
          minimum: -1
          maximum: 1
        method: {$ref: "#/components/schemas/Method"}
        trials: {$ref: "#/components/schemas/Trials"}
        intervals:
          type: object
          required: [win_rate]
          additionalProperties: false
          properties:
            win_rate: {type: array, items: {type: array, items: {$ref: "#/components/schemas/Interval"}}}
            first_side_advantage: {$ref: "#/components/schemas/Interval"}
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    RecordsRequest:
      type: object
      required: [records]
      additionalProperties: false
      properties:
        records:
          type: array
          minItems: 1
          items:
            description: One player's result in one match. Other keys are ignored.
            type: object
            additionalProperties: true
            required: [match, name]
            properties:
              match: {type: [string, number]}
              name: {type: [string, number]}
              group: {type: [string, number, "null"]}
              rank: {description: 1 is first., type: [number, string, "null"]}
              score: {description: Higher is better. Used where there is no rank., type: [number, string, "null"]}
        ties: {description: Which first-place rate is the win_rate. By default `sole`., enum: [sole, shared, split]}
        match_ids:
          description: >-
            Whether an id is one match whatever the group, or each group numbers its own. Without it, an id in several
            groups is read whichever way all the rows point, with a warning, or is refused if they leave it in doubt.
          enum: [global, per_group]
        spelling:
          description: >-
            Whether names or groups that differ only in letter case, spaces or a final full stop are apart (`exact`) or
            one (`loose`). Without it, they are refused.
          enum: [exact, loose]
        labels: {$ref: "#/components/schemas/Labels"}

    RecordsAnswer:
      type: object
      required: [matches, unfinished, ties, characters, groups, warnings, provenance]
      additionalProperties: false
      properties:
        matches: {description: Those that were finished., type: integer}
        unfinished: {description: Matches left out because a row lacks its result., type: integer}
        ties: {enum: [sole, shared, split]}
        characters: {type: array, items: {$ref: "#/components/schemas/RecordedStanding"}}
        groups:
          type: array
          items:
            type: object
            required: [name, matches, characters]
            additionalProperties: false
            properties:
              name: {type: string}
              matches: {type: integer}
              characters: {type: array, items: {$ref: "#/components/schemas/RecordedStanding"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    RecordedStanding:
      type: object
      required: [name, matches, win_rate, sole_first_rate, shared_first_rate, split_first_rate, avg_rank, intervals]
      properties:
        name: {type: string}
        matches: {description: The denominator., type: integer}
        win_rate: {type: [number, "null"]}
        sole_first_rate: {type: [number, "null"]}
        shared_first_rate: {type: [number, "null"]}
        split_first_rate: {type: [number, "null"]}
        avg_rank: {type: [number, "null"]}
        intervals: {$ref: "#/components/schemas/Intervals"}
      additionalProperties: false

    ReplayAnswer:
      type: object
      required: [trial, outcome, turns, log, truncated, warnings, provenance]
      additionalProperties: false
      properties:
        trial: {type: integer, minimum: 0}
        outcome: {enum: [win, loss, draw, fled, timeout, finished]}
        turns: {description: Null if a simulator gives none., type: [number, "null"]}
        simulator_seed: {description: The seed that a simulator was sent., type: integer, minimum: 0}
        result: {description: The figures that it gave., type: object, additionalProperties: true}
        units:
          description: As they enter. The names are unique.
          type: array
          items:
            type: object
            required: [name, side, hp, max_hp]
            additionalProperties: false
            properties:
              name: {type: string}
              side: {$ref: "#/components/schemas/SideName"}
              wave: {$ref: "#/components/schemas/WaveNumber"}
              hp: {type: integer}
              max_hp: {type: integer}
              reserve: {type: boolean}
        standings:
          description: How a contest ended, best first.
          type: array
          items:
            type: object
            required: [rank, name, seat, points, score]
            additionalProperties: false
            properties:
              rank: {type: integer, minimum: 1}
              name: {type: string}
              seat: {type: integer, minimum: 1}
              points: {type: number}
              score: {type: number}
        log: {type: array, maxItems: 20000, items: {$ref: "#/components/schemas/LogEntry"}}
        truncated: {description: Whether the log stops short of the end., type: boolean}
        learning: {$ref: "#/components/schemas/Learning"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    LogEntry:
      type: object
      required: [event, text]
      additionalProperties: false
      properties:
        turn: {description: Absent from a simulator's notes., type: integer, minimum: 0}
        wave: {$ref: "#/components/schemas/WaveNumber"}
        event:
          enum: [wave, turn, skip, pass, use, hit, miss, damage, heal, land, stat, apply, cure, expire, down, revive,
                 summon, leave, transform, advance, cancel, redirect, check, set, stuck, end,
                 seat, match, scene, shelf, pick, card, rank, note]
        text: {description: A whole sentence., type: string, minLength: 1}
        unit: {description: "Who did it, if anybody.", type: string}
        target: {description: The unit aimed at or changed., type: string}
        place: {description: The event of an adventure., type: string}
        type: {type: string}
        resolution: {type: integer, minimum: 0}
        difficulty: {type: number}
        result: {enum: [success, partial, failure]}
        name: {description: The flag or ability that was set., type: string}
        outcome: {enum: [win, loss, timeout]}
        action: {type: string}
        status: {type: string}
        stat: {type: string}
        amount: {type: number}
        hp: {description: "The target's, after the change. Under `simultaneous` only `land` has it.", type: integer}
        max_hp: {description: Of a new form., type: integer}
        value: {description: What a stat became., type: [number, string]}
        turns: {description: A status's duration., type: number}
        time: {description: On a timeline., type: number}
        mistake: {description: The action was picked at random., type: boolean}
        chances: {description: 'The `chance(...)` terms that came up, such as "a.crit".', type: array, items: {type: string}}
        item: {description: Taken from a contest's shelf., type: string}
        card: {type: string}
        rank: {description: In a round of a contest., type: integer, minimum: 1}
        points: {description: What that rank earned., type: number}

    Warnings:
      type: array
      items:
        type: object
        required: [code, message, path]
        additionalProperties: false
        properties:
          code:
            description: The manual explains each, on the page of the analysis or of the kind of game.
            type: string
            pattern: "^[a-z_]+$"
            examples: [unused_stat, unused_action, timeouts, not_monotone, search_cut_short]
          message: {type: string, minLength: 1}
          path: {type: string}
          at:
            description: The first encounter, cell, row or case that it is about. Any figure in the message is from there.
            type: object
            additionalProperties: true
          also_at:
            description: The next places where it arose.
            type: array
            maxItems: 9
            items: {type: object, additionalProperties: true}
          more_places: {type: boolean, description: "True if it arose in still more."}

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
        request: {description: "Enough to run the analysis again; of a sheet, only its size.", type: object, additionalProperties: true}
        labels: {$ref: "#/components/schemas/Labels"}
        kernel: {enum: [scalar, baseline, avx2, avx512]}
        platform: {type: string}
        simulators: {description: The version of each that played., type: object, additionalProperties: {type: [string, "null"]}}

    JobSubmission:
      type: object
      required: [analysis, request]
      additionalProperties: false
      properties:
        analysis: {enum: [evaluate, table, tune, sensitivity, convergence, compare, matchups, replay, records, impact, worth, balance, survey]}
        request: {description: The body of the direct call.}
        priority: {description: Higher goes first. By default 0., type: integer, minimum: -100, maximum: 100}
      oneOf:
        - properties: {analysis: {const: evaluate}, request: {$ref: "#/components/schemas/EvaluateRequest"}}
        - properties: {analysis: {const: table}, request: {$ref: "#/components/schemas/TableRequest"}}
        - properties: {analysis: {const: tune}, request: {$ref: "#/components/schemas/TuneRequest"}}
        - properties: {analysis: {const: sensitivity}, request: {$ref: "#/components/schemas/SensitivityRequest"}}
        - properties: {analysis: {const: convergence}, request: {$ref: "#/components/schemas/ConvergenceRequest"}}
        - properties: {analysis: {const: compare}, request: {$ref: "#/components/schemas/CompareRequest"}}
        - properties: {analysis: {const: survey}, request: {$ref: "#/components/schemas/SurveyRequest"}}
        - properties: {analysis: {const: impact}, request: {$ref: "#/components/schemas/ImpactRequest"}}
        - properties: {analysis: {const: worth}, request: {$ref: "#/components/schemas/WorthRequest"}}
        - properties: {analysis: {const: balance}, request: {$ref: "#/components/schemas/BalanceRequest"}}
        - properties: {analysis: {const: matchups}, request: {$ref: "#/components/schemas/MatchupsRequest"}}
        - properties: {analysis: {const: replay}, request: {$ref: "#/components/schemas/ReplayRequest"}}
        - properties: {analysis: {const: records}, request: {$ref: "#/components/schemas/RecordsRequest"}}

    JobState: {enum: [queued, running, succeeded, failed, cancelled]}

    Job:
      type: object
      required: [id, analysis, state, priority, progress, eta_seconds, error, paused, created_at, started_at, finished_at]
      additionalProperties: false
      properties:
        id: {type: string}
        analysis: {type: string}
        state: {$ref: "#/components/schemas/JobState"}
        priority: {type: integer}
        progress:
          description: >-
            In rows where the answer is made a row at a time, and otherwise a fraction of 1. It counts only what is
            stored, so a restart does not lower it unless another build starts the job over.
          type: object
          required: [done, total]
          additionalProperties: false
          properties:
            done: {type: number, minimum: 0}
            total: {type: integer, minimum: 1}
        eta_seconds: {description: Null unless the job is running and its pace is known., type: [number, "null"], minimum: 0}
        error: {$ref: "#/components/schemas/JobTrouble", description: Why it failed.}
        paused: {$ref: "#/components/schemas/JobTrouble", description: Why it cannot be saved at present.}
        created_at: {type: string, format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
        rerun_of: {type: string}
        request: {description: With any stored scenario written out. Events leave it out., type: object, additionalProperties: true}

    JobTrouble:
      type: [object, "null"]
      required: [code, detail, path]
      additionalProperties: false
      properties:
        code: {type: string}
        detail: {type: string}
        path: {description: "Dotted, from the root of the job's `request`.", type: string}

    JobList:
      type: object
      required: [jobs, next]
      additionalProperties: false
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        next: {description: Pass it as `before` for the next page. Null on the last., type: [integer, "null"]}

    PageOfRows:
      description: The rows of a job that has not succeeded, or a page with no rows.
      type: object
      required: [rows, warnings, provenance]
      if: {required: [rows], properties: {rows: {minItems: 1}}}
      then: {required: [partial]}
      properties:
        rows: {type: array, items: {type: object, additionalProperties: true}}
        partial: {const: true}
        warnings: {$ref: "#/components/schemas/Warnings"}
        provenance: {$ref: "#/components/schemas/Provenance"}

    DocumentReference:
      description: A stored document's name, with `@` and a version unless the newest is meant.
      type: string
      pattern: "^[A-Za-z0-9_-]{1,64}(@[1-9][0-9]*)?$"

    Note: {description: "Why the version was made, in up to 1,000 bytes.", type: string, maxLength: 1000}

    Version:
      type: object
      required: [name, version, created_at, origin, note]
      properties:
        name: {type: string}
        version: {type: integer, minimum: 1}
        created_at: {type: string, format: date-time}
        note: {$ref: "#/components/schemas/Note"}
        origin:
          description: What it was made from; empty if it was given directly.
          type: object
          additionalProperties: false
          properties:
            job: {type: string}
            from: {$ref: "#/components/schemas/DocumentReference"}
            rollback: {type: integer, minimum: 1}

    ScenarioVersion:
      description: Only the reply to a change has `warnings`.
      allOf: [{$ref: "#/components/schemas/Version"}]
      required: [scenario]
      unevaluatedProperties: false
      properties:
        scenario: {$ref: "#/components/schemas/Scenario"}
        warnings: {$ref: "#/components/schemas/Warnings"}

    ValueSetVersion:
      description: Only the reply to a change has `warnings`.
      allOf: [{$ref: "#/components/schemas/Version"}]
      required: [values]
      unevaluatedProperties: false
      properties:
        values: {type: object, additionalProperties: {$ref: "#/components/schemas/Value"}}
        warnings: {$ref: "#/components/schemas/Warnings"}

    ScenarioList:
      type: object
      required: [scenarios]
      additionalProperties: false
      properties:
        scenarios: {type: array, items: {$ref: "#/components/schemas/Version"}}

    ValueSetList:
      type: object
      required: [values]
      additionalProperties: false
      properties:
        values: {type: array, items: {$ref: "#/components/schemas/Version"}}

    VersionList:
      type: object
      required: [name, total, versions]
      additionalProperties: false
      properties:
        name: {type: string}
        total: {type: integer, minimum: 1}
        versions: {type: array, items: {$ref: "#/components/schemas/Version"}}

    ScenarioChange:
      type: object
      required: [scenario]
      additionalProperties: false
      properties:
        scenario: {$ref: "#/components/schemas/Scenario"}
        note: {$ref: "#/components/schemas/Note"}

    ValueSetChange:
      type: object
      oneOf:
        - {required: [values], properties: {values: {type: object, additionalProperties: true}, job: false, from: false}}
        - {required: [job], properties: {job: {type: string}, values: false, from: false}}
        - {required: [from], properties: {from: {type: string}, values: false, job: false}}
      additionalProperties: false
      properties:
        values: {description: "Null removes a key, and needs `merge`. `2.0` stays a float, and `2` an integer.", type: object, additionalProperties: true, maxProperties: 10000}
        evidence: {description: "With `values`, a tune or a balance that has succeeded. It becomes the evidence for each number that it chose.", type: string}
        job: {description: A tune or a balance that has succeeded., type: string}
        accept:
          description: With `job`, the statuses to publish besides `tuned`.
          type: array
          items: {enum: [tuned, cliff, unreachable, conflict]}
        keys:
          description: With `job`, new names for tuned paths, or for keys such as `Orc.hp` and `Orc.player.hp`.
          type: object
          additionalProperties: {type: string}
        from: {$ref: "#/components/schemas/DocumentReference"}
        merge: {description: Keep the other keys. By default `false`., type: boolean}
        dry_run: {description: "Answer 200 with the version that would be published, and store nothing.", type: boolean}
        note: {$ref: "#/components/schemas/Note"}

    Rollback:
      type: object
      required: [version]
      additionalProperties: false
      properties:
        version: {type: integer, minimum: 1}
        note: {$ref: "#/components/schemas/Note"}

    Evidence:
      allOf: [{$ref: "#/components/schemas/Version"}]
      required: [values, sources, tunes]
      unevaluatedProperties: false
      properties:
        values: {type: object, additionalProperties: {$ref: "#/components/schemas/Value"}}
        sources:
          description: For each key whose value a tune chose.
          type: object
          additionalProperties:
            type: object
            required: [tune, path, status]
            additionalProperties: false
            properties:
              tune: {description: A key of `tunes`., type: string}
              path: {type: string}
              status: {enum: [tuned, cliff, unreachable, conflict]}
              row: {description: "Its position in the answer's `rows`, with `for_each`.", type: integer, minimum: 0}
        tunes:
          description: By the version that first published each.
          type: object
          additionalProperties:
            type: object
            required: [job, answer]
            additionalProperties: false
            properties:
              job: {description: It may since have been deleted., type: string}
              answer: {anyOf: [{$ref: "#/components/schemas/TuneAnswer"}, {$ref: "#/components/schemas/BalanceAnswer"}]}

    FlagRequest:
      type: object
      properties:
        context: {description: It makes no difference to the answer., type: object, additionalProperties: true}

    Flag:
      type: object
      required: [key, value, reason, variant, metadata]
      additionalProperties: false
      properties:
        key: {type: string}
        value: {type: [boolean, number, string, object, array], additionalProperties: true, items: {}}
        reason: {const: STATIC}
        variant: {$ref: "#/components/schemas/DocumentReference"}
        metadata: {type: object, required: [version], properties: {version: {type: integer, minimum: 1}}}

    Flags:
      type: object
      required: [flags]
      additionalProperties: false
      properties:
        flags: {type: array, items: {$ref: "#/components/schemas/Flag"}}

    FlagFailure:
      type: object
      required: [errorCode, errorDetails]
      additionalProperties: false
      properties:
        key: {type: string}
        errorCode: {enum: [PARSE_ERROR, INVALID_CONTEXT, FLAG_NOT_FOUND]}
        errorDetails: {type: string}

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
              request: {type: object, additionalProperties: true}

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
        code:
          type: string
          pattern: "^[a-z_]+$"
          examples: [invalid_value, unknown_name, limit_exceeded, optimal_needs_exact, no_such_trial, use_a_job, simulator_failed]
        detail: {description: What is wrong and what would work., type: string, minLength: 1}
        path: {description: "Dotted, from the root of the request; empty for the request as a whole.", type: string}
