"""Every analysis of a contest keeps to openapi.yaml, and reads well as text and as a sheet."""

import csv
import io
import json

from client import ServerTest
from contract import ROOT

BOUTIQUE = json.loads((ROOT / "examples/boutique.evaluate.json").read_bytes()) | {"trials": 500}
NO_PLAYER = BOUTIQUE | {"set": {"player": None}}
HANDS = {"vary": {"path": "hand", "values": [1, 2]}}


class Contests(ServerTest):
    def sheet(self, analysis, request):
        return list(csv.DictReader(io.StringIO(self.server.call("POST", f"/v1/{analysis}?format=csv", request).text)))

    def test_every_analysis_answers_as_described(self):
        self.assertEqual([row["fair_share"] for row in self.server.ask("table", BOUTIQUE | HANDS)["rows"]], [0.25] * 2)
        tuned = self.server.ask("tune", BOUTIQUE | {"vary": "player.mistakes", "target": 0.5, "trials": 5000})
        self.assertEqual(tuned["status"], "tuned")
        self.assertEqual(len(self.server.ask("convergence", BOUTIQUE | {"sizes": [10, 100]})["rows"]), 2)
        self.assertEqual(self.server.ask("replay", BOUTIQUE | {"find": "win"})["standings"][0]["name"], "player")
        self.assertEqual(self.server.ask("replay", NO_PLAYER)["outcome"], "finished")

    def test_text_states_the_tie_rule_and_each_denominator(self):
        text = self.server.call("POST", "/v1/evaluate?format=text", BOUTIQUE).text
        for line in r"ties +sole", r"fair_share +25\.00%", r"name +matches +win_rate +95%", r"player +500 ", r"4 +500 ":
            self.assertRegex(text, rf"(?m)^ *{line}")

    def test_a_sheet_has_a_line_for_each_character_and_seat(self):
        self.assertEqual([row["part"] for row in self.sheet("evaluate", BOUTIQUE)], ["characters"] * 7 + ["seats"] * 4)

    def test_a_table_without_a_player_has_a_line_for_each_character(self):
        rows = self.sheet("table", NO_PLAYER | HANDS)
        self.assertEqual([row["name"] for row in rows], BOUTIQUE["scenario"]["opponents"]["from"] * 2)
