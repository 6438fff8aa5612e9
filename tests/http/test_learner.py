"""The learner's strength, on fights that it was not designed on: against the exact optimum, and against good rules."""

import unittest

from client import SANITIZED, command
from contract import ROOT
from learner_fights import LARGE, SMALL
from process import parse_json


def evaluate(scenario, **more):
    ended = command("evaluate", "-", request={"scenario": scenario, "strategy": False} | more)
    assert ended.returncode == 0, ended.stderr
    return parse_json(ended.stdout)


class Strength(unittest.TestCase):
    def test_small_fights_are_played_within_three_points_of_the_optimum(self):
        for fight in SMALL[:1] if SANITIZED else SMALL:
            with self.subTest(fight.__name__):
                best = evaluate(fight("optimal"), method="exact")["metrics"]["win_rate"]
                answer = evaluate(fight("learned"), method="sampled", trials=20000)
                self.assertIn("learning", answer)
                self.assertGreater(answer["metrics"]["win_rate"], best - 0.03)
                self.assertLess(answer["metrics"]["win_rate"], best + 0.015, "only foresight beats the optimum")

    def assert_gambles_well(self, wild, enemy_atk, seed=0, effort=1):
        best, learnt = (evaluate({
            "player": {"hp": 100, "atk": 10, "policy": {policy: ["attack", "wild"]}},
            "enemy": {"hp": 150, "atk": enemy_atk},
            "actions": {"wild": wild},
        }, **more)["metrics"]["win_rate"] for policy, more in (
            ("optimal", {}), ("learned", {"learning": {"seed": seed, "effort": effort}})))
        self.assertGreater(learnt, best - 0.02)

    @unittest.skipIf(SANITIZED, "too slow")
    def test_a_rare_backfire_is_not_taken_for_safe(self):
        for backfires, seed in (("d100 <= 2", 0), ("3d6 == 3", 0), ("3d6 <= 4", 0), ("3d6 <= 4", 1), ("3d6 <= 4", 2)):
            with self.subTest(backfires, seed=seed):
                self.assert_gambles_well({"damage": "14", "effect": f"a.hp -= {backfires} ? 999 : 0"}, 6.2, seed)

    @unittest.skipIf(SANITIZED, "too slow")
    def test_nor_is_a_backfire_that_takes_two_draws(self):
        for backfires in ("d6 + d8 == 2", "!(chance(0.7) || chance(0.7))"):
            with self.subTest(backfires):
                self.assert_gambles_well({"damage": "14", "effect": f"a.hp -= {backfires} ? 999 : 0"}, 6.2, effort=0.3)

    @unittest.skipIf(SANITIZED, "too slow")
    def test_a_jackpot_is_played_for_only_once_the_race_is_lost(self):
        """Always gambling wins 26%, never gambling 32%, and the optimum 35%."""
        self.assert_gambles_well({"damage": "d50 == 1 ? 999 : 1"}, 7.1)

    @unittest.skipIf(SANITIZED, "too slow")
    def test_a_long_cooldown_is_saved_for_the_finish(self):
        best, learnt = (evaluate({
            "player": {"hp": 55, "policy": {policy: ["attack", "execute"]}},
            "enemy": {"hp": 90, "policy": ["claw"]},
            "actions": {"attack": {"hit": "chance(0.9)", "damage": "d3 + 4"},
                        "execute": {"damage": "b.hp < 36 ? 35 : 16", "cooldown": 12},
                        "claw": {"hit": "chance(0.85)", "damage": "d3 + 3"}},
            "rules": {"max_turns": 25},
        })["metrics"]["win_rate"] for policy in ("optimal", "learned"))
        self.assertGreater(learnt, best - 0.02)

    @unittest.skipIf(SANITIZED, "too slow")
    def test_large_fights_are_played_at_least_as_well_as_by_good_rules(self):
        for fight in LARGE:
            with self.subTest(fight.__name__):
                by_rules, learnt = (evaluate(fight(is_learned))["metrics"]["win_rate"] for is_learned in (False, True))
                self.assertTrue(0.2 < by_rules < 0.9, "the fight must leave room to do better or worse")
                self.assertGreater(learnt, by_rules)

    @unittest.skipIf(SANITIZED, "too slow")
    def test_a_limit_break_is_saved_for_the_last_phase(self):
        """Unless it tries hoarding, this seed's sorcerer spends it early and wins 66%."""
        dragon = parse_json((ROOT / "tests/bench/scenarios/dragon.json").read_text())
        self.assertGreater(evaluate(dragon, learning={"seed": 2}, trials=2000)["metrics"]["win_rate"], 0.8)


class Limits(unittest.TestCase):
    def test_a_party_whose_choices_would_not_fit_in_memory_is_refused(self):
        skills = {f"skill{i}": {"damage": f"a.atk * {1 + i / 40} * uniform(0.9, 1.1)", "cost": {"mp": 1 + i % 5},
                                "apply": {"status": f"curse{i % 12}", "turns": 2, "chance": 0.4}} for i in range(30)}
        ended = command("evaluate", "-", request={"scenario": {
            "player": [{"hp": 100, "atk": 10 + i, "mp": 20, "policy": {"learned": [*skills]}} for i in range(6)],
            "enemy": {"hp": 140, "atk": 21, "count": 8, "target": "random_foe"},
            "actions": skills,
            "statuses": {f"curse{i}": {"modify": {"atk": f"a.atk * {0.95 - i / 100}"}} for i in range(12)}}})
        self.assertIn("a learned fight compiles to at most 280000 operations", ended.stderr.decode())
