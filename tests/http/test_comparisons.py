"""compare and matchups as a person or a game's CI sees them."""

import csv
import io
import unicodedata

from client import ServerTest, command

# One blow each, and the enemy never misses: the win rate is player.acc.
SHOT = {"player": {"hp": 1, "atk": 1, "acc": 0.5}, "enemy": {"hp": 1, "atk": 1}}
TIERS = {"scenario": SHOT, "expect": "decreasing", "cases": [
    {"name": "easy", "band": {"win_rate": [0.8, 0.9]}},
    {"name": "=hard\x1b", "set": {"player.acc": 0.75}}]}
EACH = {"scenario": SHOT, "cases": [{"name": "only", "band": {"win_rate": [0.4, 0.6]}}],
        "for_each": {"path": "player.acc", "values": [0.9, 0.5]}}
ROBIN = {"scenario": {}, "roster": [{"name": "魔法使い", "hp": 1, "atk": 1, "acc": 0.5},
                                    {"name": "@sure", "hp": 1, "atk": 1}]}


def width(line):
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line)


class Comparisons(ServerTest):
    def text(self, analysis, request):
        return self.server.post(f"{analysis}?format=text", request).text

    def sheet(self, analysis, request):
        return list(csv.DictReader(io.StringIO(self.server.post(f"{analysis}?format=csv", request).text)))

    def test_the_exit_status_says_whether_it_passed(self):
        passing = {"scenario": SHOT, "cases": EACH["cases"]}
        for request, status in (passing, 0), (TIERS, 1), (EACH, 1), ({"scenario": SHOT}, 2):
            for name in "json", "csv", "text":
                with self.subTest(status=status, format=name):
                    ended = command("compare", "-", "--format", name, request=request)
                    self.assertEqual((ended.returncode, bool(ended.stdout)), (status, status < 2))

    def test_text_marks_what_failed(self):
        text = self.text("compare", TIERS)
        self.assertRegex(text, r"easy +50.00% +- +OUT OF BAND +█{10}\n")
        self.assertRegex(text, r"=hard\\u001b +75.00% +\+25.00 pt +INVERTED +█{15}\n")
        self.assertIn("easy has win_rate 50.00%, not 80.00% to 90.00%\n", text)
        self.assertRegex(text, r"^FAILED\nOut of band: .*\nInversion: .* out of order by 25.00 pt\n\ncase")
        self.assertRegex(self.text("compare", EACH),
                         r"(?s)^FAILED in 1 of 2 rows:\n  player.acc 0.9\n\n"
                         r"player.acc = 0.9:\nFAILED.*0.5:.*Passed\n\nOverall: FAILED")

    def test_a_sheet_has_a_line_for_each_case(self):
        easy, hard = self.sheet("compare", TIERS)
        self.assertEqual((easy["in_band"], easy["passed"]), ("false", "false"))
        self.assertEqual((hard["name"], hard["change"], hard["out_of_order_with"]), ("'=hard\x1b", "0.25", '["easy"]'))
        self.assertEqual([line["passed"] for line in self.sheet("compare", EACH)], ["false", "true"])

    def test_the_matrix_lines_up_wide_names(self):
        lines = self.text("matchups", ROBIN).splitlines()[1:4]
        self.assertEqual([line.split() for line in lines],
                         [["魔法使い", "@sure"], ["魔法使い", "50.00%", "25.00%"], ["@sure", "75.00%", "50.00%"]])
        self.assertEqual(len({width(line) for line in lines}), 1)

    def test_a_sampled_matchup_is_never_shown_as_certain(self):
        request = ROBIN | {"against": ROBIN["roster"]}
        self.assertIn("100%", self.text("matchups", request))
        self.assertNotIn("100", self.text("matchups", request | {"method": "sampled", "trials": 50}))

    def test_a_sheet_has_a_line_for_each_cell_and_standing(self):
        lines = self.sheet("matchups", ROBIN)
        self.assertEqual([line["part"] for line in lines], ["win_rate"] * 4 + ["ranking"] * 2)
        self.assertEqual([lines[2][key] for key in ("name", "against", "win_rate")], ["'@sure", "魔法使い", "0.75"])

    def test_sampled_answers_are_as_described(self):
        for method in "sampled", "classic":
            self.assertFalse(self.server.ask("compare", TIERS | {"method": method})["passed"])
            answer = self.server.ask("matchups", ROBIN | {"method": method, "precision": 0.02})
            low, high = answer["intervals"]["win_rate"][1][0]
            self.assertEqual(answer["method"], method)
            self.assertLess(high - low, 0.04)
            self.assertAlmostEqual(answer["win_rate"][1][0], 0.75, delta=0.03)
