"""Bad input is refused with its place, what is wrong and what would work."""

import json

from client import ServerTest, duel, with_damage
from process import DUEL

DAMAGE = "scenario.actions.attack.damage"
HP_AXIS = {"path": "enemy.hp", "values": [100, 140]}
VALID = {
    "evaluate": {"scenario": duel(rules={"order": "coin", "max_turns": 50, "defaults": {"variance": 0.1}},
                                  params={"bonus": 1}, actions={"attack": {"damage": "a.atk + params.bonus"}}),
                 "set": {"enemy.atk": 8}, "labels": {"a": "b"}, "method": "sampled", "trials": 10, "seed": 3},
    "table": {"vary": [{"path": "enemy.hp", "from": 1, "to": 3, "step": 1},
                       {"name": "tier", "cases": [{"name": "easy", "set": {"enemy.atk": 5}}]}]},
    "tune": {"target": 0.7, "vary": {"path": "enemy.hp", "from": 130, "to": 150}, "pick": "nearest", "tolerance": 0.1},
    "sensitivity": {"vary": ["enemy.hp", HP_AXIS], "by": 0.1, "metric": "avg_turns"},
    "convergence": {"sizes": [10], "seeds": [1, 2], "precision": 0.1},
}


def spoilt(value):
    """The value with each of its parts in turn replaced by something of every other sort."""
    yield from (None, True, -1, 0.5, 1e300, "", "x", [], [[]], {}, {"": None})
    if isinstance(value, dict):
        for key, part in value.items():
            yield from (value | {key: bad} for bad in spoilt(part))
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from (value[:index] + [bad] + value[index + 1:] for bad in spoilt(part))


class Errors(ServerTest):
    def test_text_that_is_not_json_is_400_with_its_line_and_column(self):
        reply = self.server.post("evaluate", b'{\n "seed": 1,\n "trials" 5}')
        self.assert_problem(reply, 400, None, "line 3", "column")
        for body in b"", b"{", b"{} {}", b'{"seed": NaN}', b'{"seed": 1e999}', b'{"seed": "\xff"}', b"\0\1\2":
            with self.subTest(body):
                self.assert_problem(self.server.post("evaluate", body), 400)

    def test_a_wrong_field_is_named(self):
        for field, value in [("method", "exakt"), ("trials", 0), ("trials", "many"), ("seed", -1), ("seed", 0.5),
                             ("precision", 0), ("metric", "winrate"), ("labels", []), ("set", 3), ("detail", "yes"),
                             ("scenario", 7)]:
            with self.subTest(field=field, value=value):
                self.assert_refused("evaluate", {"scenario": DUEL, field: value}, field)

    def test_a_missing_field_is_named(self):
        self.assert_refused("evaluate", {}, "scenario")
        self.assert_refused("evaluate", {"scenario": {"player": DUEL["player"]}}, "scenario.enemy")
        self.assert_refused("table", {"scenario": DUEL}, "vary")
        self.assert_refused("tune", {"scenario": DUEL}, "target")

    def test_a_misspelling_gets_the_nearest_name(self):
        self.assert_refused("evaluate", {"scenario": DUEL, "sead": 1}, "sead", "seed")
        self.assert_refused("evaluate", {"scenario": DUEL, "metric": "avg_turn"}, "metric", "avg_turns")
        self.assert_refused("evaluate", {"scenario": duel(rule={})}, "scenario.rule", "rules")
        self.assert_refused("evaluate", {"scenario": duel(rules={"order": "coins"})}, "scenario.rules.order", "coin,")
        self.assert_refused("evaluate", {"scenario": with_damage("1 + flor(a.atk)")}, DAMAGE, "floor", "column 5")

    def test_a_formula_that_fails_in_play_is_an_error_by_either_method(self):
        for method in "exact", "sampled":
            for formula in "10 / (turn - 3)", "sqrt(2 - turn)", "10 ** (400 * turn)":
                with self.subTest(method=method, formula=formula):
                    self.assert_refused("evaluate", {"scenario": with_damage(formula), "method": method}, DAMAGE)

    def test_a_change_that_would_do_nothing_is_refused(self):
        self.assert_refused("evaluate", {"scenario": DUEL, "set": {"enemy.attack": 3}}, None, "attack")
        self.assert_refused("evaluate", {"scenario": DUEL, "set": {"enemy": {}, "enemy.hp": 3}}, None, "enemy")
        self.assert_refused("table", {"scenario": DUEL, "vary": [HP_AXIS, HP_AXIS]}, None, "enemy.hp")

    def test_a_bad_cell_fails_the_whole_table(self):
        self.assert_refused("table", {"scenario": DUEL, "vary": {"path": "enemy.acc", "values": [1, 2]}}, None, "acc")

    def test_classic_takes_only_the_plain_duel(self):
        self.assert_refused("evaluate", {"scenario": with_damage("a.atk"), "method": "classic"}, None, "classic")

    def test_an_error_that_quotes_long_wide_text_is_still_utf_8(self):
        for padding in range(3):
            self.assert_refused("evaluate", {"scenario": DUEL, "x" * padding + "竜" * 2000: 1}, None)

    def test_an_unknown_route_is_404_and_a_wrong_method_405(self):
        self.assert_problem(self.server.post("evalute", {"scenario": DUEL}), 404, None, "evaluate")
        self.assert_problem(self.server.call("GET", "/no/such/%FF"), 404)
        reply = self.server.call("GET", "/v1/evaluate")
        self.assert_problem(reply, 405, None, "POST")
        self.assertIn("POST", reply.headers["Allow"])

    def test_any_value_anywhere_gets_an_answer_or_a_refusal(self):
        for analysis, valid in VALID.items():
            self.server.ask(analysis, {"scenario": DUEL} | valid)
            for request in spoilt(valid):
                body = json.dumps({"scenario": DUEL} | request if isinstance(request, dict) else request)
                with self.subTest(analysis=analysis, body=body):
                    self.assertIn(self.server.post(analysis, body.encode()).status, (200, 422))
