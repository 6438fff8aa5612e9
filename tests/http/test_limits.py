"""Each documented limit, from both sides."""

import json

from client import ServerTest, duel, with_damage
from process import DUEL

DAMAGE = "scenario.actions.attack.damage"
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

    def test_a_product_of_axes_is_refused_without_being_built(self):
        axes = [{"path": f"{side}.{stat}", "from": 1, "to": 65_536} for side in DUEL for stat in ("hp", "atk")]
        self.assert_refused("table", {"scenario": DUEL, "vary": axes}, "vary")
