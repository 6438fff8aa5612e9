"""Each documented limit, from both sides."""

import json

from client import ServerTest, duel, with_damage
from explosive import ADVENTURE, CONTEST, DAMAGE, fighters, named, span
from process import DUEL, Process

MOST_BYTES = 4 * 1024 * 1024


def padded(length):
    return json.dumps({"scenario": DUEL}).encode().ljust(length)


def in_chunks(body):
    return (body[start:start + 65536] for start in range(0, len(body), 65536))


def count_values(value):
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(count_values, parts))


def with_values(count):
    others = count_values({"scenario": duel(tables={"filler": []})})
    return json.dumps({"scenario": duel(tables={"filler": [0] * (count - others)})}).encode()


def with_depth(depth):
    table = 1
    for _ in range(depth - 3):  # the request, the scenario and `tables` are the other three
        table = [table]
    return json.dumps({"scenario": duel(tables={"deep": table})}).encode()


def one_strike(formula):
    scenario = with_damage(formula) | {"rules": {"max_turns": 1}}
    return {"scenario": scenario, "method": "sampled", "trials": 8}


def battle(**fields):
    return {"scenario": duel(**fields)}


def adventure(**fields):
    return {"scenario": ADVENTURE | fields}


def contest(**fields):
    return {"scenario": CONTEST | fields}


def with_ids(count, **fields):
    return [{"id": f"k{i}"} | fields for i in range(count)]


def events(count, ways=1):
    return with_ids(count, resolutions=ADVENTURE["events"][0]["resolutions"] * ways)


def jobs(count):
    return ADVENTURE["jobs"] + with_ids(count - 1, base_abilities={"combat": 1})


def params(count):
    return battle(params=named(count, 1))


def axes(count):
    paths = list(named(count, 1, "params.k"))
    scenario = params(count)["scenario"] | {"actions": {"attack": {"damage": " + ".join(paths)}}}
    return {"scenario": scenario, "vary": [{"path": path, "values": [1]} for path in paths]}


# Where the refusal points, the most allowed, the analysis, and the request for a count.
COUNTS = [
    ("scenario.enemy", 32, "evaluate", lambda n: battle(enemy={"count": n})),
    ("scenario.enemy", 32, "evaluate", lambda n: {"scenario": DUEL | {"enemy": fighters(n)}}),
    ("scenario.actions", 256, "evaluate", lambda n: battle(actions=named(n - 1, {"damage": 1}) | {"attack": {}})),
    ("scenario.actions", 200, "evaluate", lambda n: battle(actions={"n" * n: {"damage": 1}})),
    ("scenario.statuses", 256, "evaluate", lambda n: battle(statuses=named(n, {}))),
    ("scenario.player.policy", 256, "evaluate", lambda n: battle(player={"policy": ["attack"] * n})),
    ("scenario.waves", 100, "evaluate", lambda n: {"scenario": {"player": DUEL["player"], "waves": fighters(n)}}),
    ("scenario.metrics", 32, "evaluate", lambda n: battle(metrics=named(n, "a.hp"))),
    ("scenario.actions.attack.repeat", 1000, "evaluate", lambda n: battle(actions={"attack": {"repeat": n}})),
    ("scenario.jobs", 64, "evaluate", lambda n: adventure(jobs=jobs(n))),
    ("scenario.skills", 256, "evaluate", lambda n: adventure(skills=with_ids(n, resolution_type="combat", modifier=1))),
    ("scenario.events", 1000, "replay", lambda n: adventure(events=events(n))),
    ("scenario.events.0.resolutions", 32, "evaluate", lambda n: adventure(events=events(1, n))),
    ("scenario.events", 4096 // 32, "replay", lambda n: adventure(events=events(n, 32))),
    ("scenario", 254, "evaluate", lambda n: adventure(flags=named(n - 1, 0))),
    ("scenario.metrics", 32, "evaluate", lambda n: adventure(metrics=named(n, {"event": "gate", "type": "combat"}))),
    ("scenario.max_turns", 100_000, "evaluate", lambda n: adventure(max_turns=n)),
    ("scenario.rounds", 1000, "evaluate", lambda n: contest(rounds=n)),
    ("scenario.opponents", 8, "evaluate", lambda n: contest(opponents=["rose"] * (n - 1))),
    ("scenario.items", 1024, "evaluate", lambda n: contest(items=with_ids(n, quality=1))),
    ("scenario.items", 4096, "evaluate", lambda n: contest(items=[{"quality": 1, "count": n}])),
    ("scenario.scenes", 1024, "evaluate", lambda n: contest(scenes=with_ids(n))),
    ("scenario.cards", 1024, "evaluate", lambda n: contest(cards=named(n, 1))),
    ("scenario.player.deck", 4096, "evaluate",
     lambda n: contest(cards={"ace": 1}, hand=0, player={"deck": {"ace": n}})),
    ("scenario.characters", 256, "evaluate", lambda n: contest(characters=named(n - 1, {}) | {"rose": {}})),
    ("scenario.match", 64, "evaluate", lambda n: contest(match=named(n, 1))),
    ("scenario.score", 10**12, "evaluate", lambda n: contest(score=n)),
    ("scenario.rank_points", 10**6, "evaluate", lambda n: contest(rank_points=[n])),
    ("set", 1000, "evaluate", lambda n: params(n) | {"set": named(n, 2, "params.k")}),
    ("labels", 100, "evaluate", lambda n: {"labels": named(n, "text")}),
    ("vary", 16, "table", axes),
    ("vary.name", 200, "table", lambda n: {"vary": {"name": "n" * n, "cases": [{"name": "only"}]}}),
    ("cases", 100, "compare", lambda n: {"cases": [{"name": name} for name in named(n, 1)]}),
    ("roster", 1000, "matchups", lambda n: {"roster": fighters(n), "against": fighters(1)}),
]


class Limits(ServerTest):
    def assert_limit(self, within, beyond, path, *mentions):
        self.server.ask("evaluate", within)
        self.assert_refused("evaluate", beyond, path, *mentions)

    def test_a_body_may_be_4_mib(self):
        self.server.ask("evaluate", padded(MOST_BYTES))
        self.assert_problem(self.server.post("evaluate", padded(MOST_BYTES + 1)), 413, None, "4 MiB")

    def test_a_client_that_asks_first_is_refused_before_it_sends(self):
        asking = {"Content-Length": str(MOST_BYTES + 1), "Expect": "100-continue"}
        self.assert_problem(self.server.post("evaluate", None, asking), 413, None, "4 MiB")

    def test_a_body_of_unannounced_length_may_be_4_mib(self):
        self.server.ask("evaluate", in_chunks(padded(MOST_BYTES)))
        self.assert_problem(self.server.post("evaluate", in_chunks(padded(MOST_BYTES + 1))), 413)

    def test_a_body_may_be_64_deep(self):
        self.server.ask("evaluate", with_depth(64))
        self.assert_problem(self.server.post("evaluate", with_depth(65)), 413, None, "64")
        self.assert_problem(self.server.post("evaluate", b"[" * 1_000_000), 413, None, "64")

    def test_a_body_may_hold_200000_values(self):
        self.server.ask("evaluate", with_values(200_000))
        self.assert_problem(self.server.post("evaluate", with_values(200_001)), 413)

    def test_a_formula_may_be_4096_characters(self):
        self.assert_limit(one_strike("a.atk".rjust(4096)), one_strike("a.atk".rjust(4097)), DAMAGE)

    def test_a_formula_may_be_64_deep(self):
        self.assert_limit(one_strike("(" * 63 + "1" + ")" * 63), one_strike("(" * 65 + "1" + ")" * 65), DAMAGE, "64")

    def test_dice_and_repeats_go_to_1000(self):
        for form in "%dd6", "roll(%d, 6)", "x = 0; repeat (%d) { x += d6 } x":
            with self.subTest(form):
                self.assert_limit(one_strike(form % 1000), one_strike(form % 1001), DAMAGE)

    def test_a_formula_may_take_a_million_steps(self):
        form = "x = 0; repeat (%d) { repeat (1000) { x += 1 } } x"
        self.assert_limit(one_strike(form % 100), one_strike(form.replace("x += 1", "x += 1; x += 1") % 1000), DAMAGE)

    def test_hp_goes_to_a_billion(self):
        within, beyond = ({"scenario": duel(enemy={"hp": hp})} for hp in (10**9, 10**9 + 1))
        self.assert_limit(within, beyond, "scenario.enemy.hp")

    def test_max_turns_goes_to_100000(self):
        within, beyond = ({"scenario": duel(rules={"max_turns": turns})} for turns in (100_000, 100_001))
        self.assert_limit(within, beyond, "scenario.rules.max_turns")

    def test_a_seed_is_below_2_to_the_53(self):
        within, beyond = ({"scenario": DUEL, "method": "sampled", "seed": seed} for seed in (2**53 - 1, 2**53))
        self.assert_limit(within, beyond, "seed")

    def test_ten_billion_trials_are_valid_but_too_slow_and_more_are_invalid(self):
        within, beyond = ({"scenario": DUEL, "method": "sampled", "trials": count} for count in (10**10, 10**10 + 1))
        self.assertEqual(self.assert_refused("evaluate", within, None)["code"], "use_a_job")
        self.assertNotEqual(self.assert_refused("evaluate", beyond, "trials")["code"], "use_a_job")

    def test_classic_takes_ten_million_trials(self):
        quick = {"scenario": duel(player={"acc": 1}, enemy={"hp": 1}), "method": "classic"}
        self.assert_limit(quick | {"trials": 10**7}, quick | {"trials": 10**7 + 1}, "trials")

    def test_a_table_may_have_100000_cells(self):
        def table(cells):
            return {"scenario": duel(rules={"max_turns": 1}), "vary": {"path": "enemy.hp", "from": 1, "to": cells}}

        sheet = self.server.post("table?format=csv", table(100_000)).text
        self.assertEqual(len(sheet.splitlines()), 100_001, sheet[:600])
        self.assert_refused("table", table(100_001), "vary")

    def test_a_job_may_have_ten_million_cells(self):
        def submit(cells):
            request = {"scenario": DUEL, "vary": span("enemy.hp", cells)}
            return self.server.post("jobs", {"analysis": "table", "request": request})

        within = submit(10**7)
        self.assertEqual(within.status, 202, within.text)
        self.server.call("DELETE", within.headers["Location"])
        self.assert_problem(submit(10**7 + 1), 422, "request.vary", "10000000")

    def test_a_sheet_may_be_32_mib(self):
        for route, head, row in ("import", b"hp,note\n", b"1,"), ("records", b"match,name,rank,note\n", b"1,%d,1,"):
            with self.subTest(route):
                rows = (row.replace(b"%d", b"%d" % i).ljust(65_535, b"x") + b"\n" for i in range(512))
                sheet = (head + b"".join(rows))[:32 * 1024 * 1024]
                self.assertEqual(self.server.post(route, sheet).status, 200)
                self.assert_problem(self.server.post(route, sheet + b"x"), 413, None, "32 MiB")

    def test_a_formula_is_measured_in_characters(self):
        within, beyond = (one_strike("'" + "剣" * (length - 8) + "' == ''") for length in (4096, 4097))
        self.assert_limit(within, beyond, DAMAGE)

    def test_a_sensitivity_may_keep_450000_figures(self):
        def submit(rows):
            request = {"scenario": DUEL, "vary": span("enemy.hp", rows)}
            return self.server.post("jobs", {"analysis": "sensitivity", "request": request})

        within = submit(50_000)
        self.assertEqual(within.status, 202, within.text)
        self.server.call("DELETE", within.headers["Location"])
        self.assert_problem(submit(50_001), 422, "request.vary", "50000")

    def test_rows_too_large_for_one_batch_come_whole_and_in_order(self):
        cases = [{"name": str(hp), "set": {"enemy.hp": hp}} for hp in range(100, 200)]
        request = {"scenario": DUEL, "cases": cases, "expect": "increasing",
                   "for_each": {"path": "player.hp", "from": 100, "to": 107}}
        rows = Process.call(self.server, "POST", "/v1/compare", request).json["rows"]  # too long to check by schema
        self.assertEqual([(row["at"]["player.hp"], len(row["cases"])) for row in rows],
                         [(hp, 100) for hp in range(100, 108)])

    def test_each_count_goes_to_its_limit(self):
        for path, most, analysis, request in COUNTS:
            with self.subTest(path=path, most=most):
                within, beyond = ({"scenario": DUEL, "method": "sampled", "trials": 2} | request(count)
                                  for count in (most, most + 1))
                self.server.ask(analysis, within)
                problem = self.assert_refused(analysis, beyond, None)
                self.assertEqual(problem["path"][:len(path)], path, problem)
