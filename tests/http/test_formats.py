"""The same answer as JSON, as a sheet and as text."""

import csv
import io
import unicodedata

from client import ServerTest, duel
from process import DUEL, DUEL_WIN_RATE

TABLE = {"scenario": DUEL, "vary": {"path": "enemy.hp", "values": [40, 100, 140]}}
REQUESTS = {"evaluate": {}, "table": TABLE, "tune": {"target": 0.7}, "sensitivity": {}, "convergence": {"sizes": [100]}}


def named_cases(*names):
    return {"scenario": DUEL, "vary": {"name": "foe", "cases": [{"name": name, "set": {}} for name in names]}}


def width(text):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


class Formats(ServerTest):
    def sheet(self, analysis, request):
        reply = self.server.post(f"{analysis}?format=csv", request)
        self.assertEqual((reply.status, reply.headers.get_content_type()), (200, "text/csv"), reply.text)
        return list(csv.DictReader(io.StringIO(reply.raw.decode("utf-8-sig"), newline=""), strict=True))

    def text(self, analysis, request):
        reply = self.server.post(f"{analysis}?format=text", request)
        self.assertEqual((reply.status, reply.headers.get_content_type()), (200, "text/plain"), reply.text)
        return reply.text

    def test_every_analysis_by_every_method_has_all_three_formats(self):
        for analysis, fields in REQUESTS.items():
            for method in "auto", "sampled", "classic":
                request = {"scenario": DUEL, "method": method} | fields
                with self.subTest(analysis=analysis, method=method):
                    self.server.ask(analysis, request)
                    self.assertIn("%", self.text(analysis, request))
                    rows = self.sheet(analysis, request)
                    self.assertTrue(rows and all(None not in row and None not in row.values() for row in rows))

    def test_a_sheet_has_the_figures_of_the_json(self):
        for row, line in zip(self.server.ask("table", TABLE)["rows"], self.sheet("table", TABLE), strict=True):
            for column, value in (row["at"] | row["metrics"]).items():
                self.assertEqual(float(line[column]), value)

    def test_accept_chooses_the_format_unless_the_query_does(self):
        for query, accept, expected in [("", "text/csv", "text/csv"), ("", "text/plain", "text/plain"),
                                        ("", "*/*", "application/json"), ("?format=csv", "text/plain", "text/csv"),
                                        ("", "application/json, text/plain, */*", "application/json"),
                                        ("", "text/plain;q=0.5, text/csv", "text/csv")]:
            with self.subTest(query=query, accept=accept):
                reply = self.server.post("table" + query, TABLE, {"Accept": accept})
                self.assertEqual(reply.headers.get_content_type(), expected)

    def test_an_unknown_format_is_refused(self):
        self.assert_refused("table?format=xml", TABLE, "format", "csv")

    def test_the_content_type_of_a_request_does_not_matter(self):
        for content_type in "application/x-www-form-urlencoded", "text/plain", "application/json; charset=utf-8":
            reply = self.server.post("evaluate", {"scenario": DUEL}, {"Content-Type": content_type})
            self.assertAlmostEqual(reply.json["metrics"]["win_rate"], DUEL_WIN_RATE, places=9)

    def test_json_prints_the_shortest_number(self):
        text = self.server.post("table", {"scenario": DUEL, "vary": {"path": "enemy.crit", "values": [0.1]}}).text
        self.assertRegex(text, r'"enemy\.crit": ?0\.1\s*}')

    def test_names_survive_a_sheet(self):
        names = ['the "King"', "slime, large", "two\nlines", "竜王"]
        self.assertEqual([row["foe"] for row in self.sheet("table", named_cases(*names))], names)

    def test_a_name_never_starts_a_spreadsheet_formula(self):
        names = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1", "\r=1"]
        for name, row in zip(names, self.sheet("table", named_cases(*names)), strict=True):
            self.assertEqual(row["foe"], "'" + name)

    def test_text_aligns_wide_characters(self):
        lines = self.text("table", named_cases("slime", "竜王", "ドラゴン")).splitlines()
        starts = [width(line[:line.index("68.6")]) for line in lines if "68.6" in line]
        self.assertEqual(starts, starts[:1] * 3)

    def test_a_name_cannot_send_commands_to_a_terminal(self):
        self.assertNotRegex(self.text("table", named_cases("\x1b[2Jslime\x07\x9b")), "[\x1b\x07\x9b]")

    def test_text_never_rounds_an_uncertain_rate_to_certainty(self):
        for method in "exact", "sampled":  # the rate is 0.9999988, so a sample of 100 sees only wins
            text = self.text("evaluate", {"scenario": duel(enemy={"hp": 40}), "method": method, "trials": 100})
            with self.subTest(method):
                self.assertRegex(text, r"win_rate +>9\d\.\d+%")
                self.assertRegex(text, r"loss_rate +<\d\.\d+%")

    def test_text_leads_with_what_is_wrong(self):
        self.assertRegex(self.text("evaluate", {"scenario": duel(enemy={"gold": 3})}), r"^warning: .*gold")
        tune = {"scenario": DUEL, "vary": "enemy.atk", "target": 0.6}  # between 69% at 9 and 48% at 10
        self.assertRegex(self.text("tune", tune), r"^NOT TUNED: the target lies between")
        each = tune | {"for_each": {"path": "enemy.hp", "values": [140, 147]}}  # 59% at 147
        self.assertRegex(self.text("tune", each), r"^NOT TUNED in 1 of 2 rows:\n  enemy.hp 140: cliff\n")

    def test_text_fits_a_terminal_and_loses_nothing(self):
        names = [f"騎士団の見習い{number}" for number in range(12)]
        stats = {f"treasure_{number}": 1 for number in range(20)}
        request = {"scenario": {}, "roster": [{"name": name, "hp": 1, "atk": 1, "acc": 0.5} | stats for name in names]}
        for language in "en", "ja":
            text = self.server.call("POST", "/v1/matchups?format=text", request, {"Accept-Language": language}).text
            for line in text.splitlines():
                self.assertLessEqual(sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in line), 100, line)
            self.assertEqual(text.count("50.00%"), 12 * 12 + 12)  # each cell and each standing, by symmetry
