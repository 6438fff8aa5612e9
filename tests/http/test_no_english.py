"""With --lang ja, nothing that the analyses print is an English sentence."""

import json
import re
import unittest
from collections.abc import Iterator

import contract
from client import SANITIZED, command, duel, with_brief_training
from process import DUEL

# Three plain words in a row, or two that open with one of grammar's. Names of fields stay as typed, but are neither.
GRAMMAR = "(?:an?|the|no|not|is|are|of|to|or|and|give|use)"
SENTENCE = re.compile(rf"(?<![\w./-])(?:[A-Za-z][a-z]* [a-z]+|{GRAMMAR})(?: [a-z]+)+(?![\w./-])", re.ASCII)
KANA = "[ぁ-んァ-ン]"
IDLE = duel(enemy={"gold": 5})
CASES = [{"name": "a"}, {"name": "b", "set": {"enemy.hp": 141}}]
HP = {"path": "enemy.hp", "from": 100, "to": 125, "step": 10}
ROSTER = [{"name": "a", "hp": 9, "atk": 2, "gold": 1}, {"name": "b", "hp": 8, "atk": 3}]

WARNED = [
    ("tune", {"target": 0.7, "vary": "enemy.crit", "scenario": duel(enemy={"atk": 0})}, "search_ended"),
    ("tune", {"target": 0.1, "pick": "at_most", "vary": HP}, "pick_not_met"),
    ("tune", {"target": 0.5, "vary": "enemy.atk"}, "default_step"),
    ("compare", {"cases": [{"name": "a", "band": {"win_rate": [0.686, 1]}}], "method": "sampled", "trials": 50},
     "band_uncertain"),
    ("compare", {"cases": [{"name": "a", "band": {"avg_turns_to_win": [1, 2]}}], "scenario": duel({"atk": 0})},
     "metric_missing"),
    ("table", {"vary": HP}, "end_not_reached"),
    ("table", {"vary": HP, "scenario": IDLE}, "unused_stat"),
    ("matchups", {"roster": ROSTER, "scenario": {}}, "unused_stat"),
    ("convergence", {"sizes": [10], "trials": 10}, "unused_field"),
]
REFUSED = [
    ("tune", {}), ("tune", {"target": 70}), ("tune", {"target": [0.8, 0.6]}), ("tune", {"target": {"wins": 1}}),
    ("tune", {"target": "max", "tolerance": 0.1}), ("tune", {"target": 0.5, "vary": "enemy.hpp"}),
    ("tune", {"target": 0.5, "vary": "enemy"}),
    ("compare", {}), ("compare", {"cases": CASES + CASES}), ("compare", {"cases": [{}]}),
    ("compare", {"cases": [{"name": "a", "band": {"win_rate": [60, 80]}}]}),
    ("compare", {"cases": [{"name": "a", "set": {"enemy.hp": -1}}]}), ("compare", {"cases": CASES, "labels": [None]}),
    ("table", {}), ("table", {"vary": "enemy.hp"}), ("table", {"vary": HP | {"step": 0}}),
    ("table", {"vary": HP | {"values": [1]}}), ("table", {"vary": HP | {"step": 1e-9}}),
    ("table", {"vary": {"path": "enemy.hp", "values": [100, -5]}}),
    ("matchups", {"scenario": {}, "roster": [ROSTER[0], ROSTER[1] | {"hp": -1}]}),
    ("replay", {"scenario": duel({"atk": 0}), "find": "win", "trials": 5}),
]


def texts(value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from texts(item)


def english_in(output: str, request: dict) -> list[str]:
    """Leaves out the words that the request itself holds, which are its author's."""
    own = "\n".join(texts(request))
    return [found for found in SENTENCE.findall(output) if found not in own]


class NoEnglish(unittest.TestCase):
    def run_in_japanese(self, analysis, request, form):
        ended = command(analysis, "-", "--lang", "ja", "--format", form, request=request)
        self.assertEqual(english_in((ended.stdout + ended.stderr).decode(), request), [], form)
        return ended

    @unittest.skipIf(SANITIZED, "the sentences are the same in every build")
    def test_every_example(self):
        paths = sorted((contract.ROOT / "examples").glob("*.*.json"))
        self.assertTrue(paths)
        for path in paths:
            for form in "json", "text", "csv":
                with self.subTest(path.name):
                    request = with_brief_training(json.loads(path.read_text()))
                    ended = self.run_in_japanese(path.suffixes[0][1:], request, form)
                    self.assertTrue(ended.stdout, ended.stderr)

    def test_warnings(self):
        for analysis, fields, code in WARNED:
            with self.subTest(analysis=analysis, code=code):
                request = {"scenario": DUEL} | fields
                self.run_in_japanese(analysis, request, "text")
                warnings = json.loads(self.run_in_japanese(analysis, request, "json").stdout)["warnings"]
                self.assertIn(code, [warning["code"] for warning in warnings])
                for warning in warnings:
                    self.assertRegex(warning["message"], KANA)

    def test_errors(self):
        for analysis, fields in REFUSED:
            with self.subTest(analysis=analysis, fields=fields):
                request = {"scenario": DUEL} | fields
                ended = self.run_in_japanese(analysis, request, "text")
                self.assertEqual(ended.returncode, 2)
                self.assertRegex(ended.stderr.decode(), KANA)
                in_english = command(analysis, "-", "--lang", "en", request=request).stderr.decode()
                self.assertTrue(english_in(in_english, request), in_english)
