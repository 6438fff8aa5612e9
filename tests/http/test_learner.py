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

    @unittest.skipIf(SANITIZED, "too slow")
    def test_a_rare_backfire_is_not_taken_for_safe(self):
        for backfires in ("d100 <= 2", "3d6 == 3"):
            with self.subTest(backfires):
                best, learnt = (evaluate({
                    "player": {"hp": 100, "atk": 10, "policy": {policy: ["attack", "wild"]}},
                    "enemy": {"hp": 150, "atk": 6.2},
                    "actions": {"wild": {"damage": "14", "effect": f"a.hp -= {backfires} ? 999 : 0"}},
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
