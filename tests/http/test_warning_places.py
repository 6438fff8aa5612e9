"""A warning says where it arose. One sure blow a turn for five turns times out against any enemy with over 5 HP."""

from client import ServerTest, command
from process import parse_json

FIGHT = {"player": {"hp": 9, "atk": 1, "variance": 0}, "enemy": {"hp": 3, "atk": 0}, "rules": {"max_turns": 5}}
GAME = {"player": FIGHT["player"], "rules": FIGHT["rules"], "modes": {"easy": {}, "hard": {"enemy.*.hp": {"$plus": 3}}},
        "units": {"rat": {"hp": 1, "atk": 0}, "wall": {"hp": 4, "atk": 0}},
        "encounters": [{"id": "cellar", "enemy": "rat"}, {"id": "gate", "enemy": "wall"}]}


def places(answer):
    warning, = (each for each in answer["warnings"] if each["code"] == "timeouts")
    return [warning["at"], *warning.get("also_at", [])], warning.get("more_places", False)


class WarningPlaces(ServerTest):
    def test_a_warning_names_its_cells(self):
        request = {"scenario": FIGHT, "vary": {"path": "enemy.hp", "values": [7, 4, 6]}}
        self.assertEqual(places(self.server.ask("table", request)), ([{"enemy.hp": 7}, {"enemy.hp": 6}], False))
        self.assertIn("\n  at enemy.hp 7; enemy.hp 6\n", self.server.post("table?format=text", request).text)

    def test_a_warning_names_its_encounter_and_mode(self):
        answer = self.server.ask("survey", {"scenario": GAME, "vary": {"modes": "*"}})
        self.assertEqual(places(answer), ([{"encounter": "gate", "mode": "hard"}], False))

    def test_a_warning_names_a_case_within_its_row(self):
        cases = [{"name": "thin", "set": {}}, {"name": "thick", "set": {"enemy.hp": 8}}]
        request = {"scenario": FIGHT, "cases": cases, "for_each": {"path": "player.atk", "values": [2, 1]}}
        self.assertEqual(places(self.server.ask("compare", request)), ([{"player.atk": 1, "case": "thick"}], False))

    def test_places_are_bounded_and_the_same_in_a_job(self):
        # Sampled cells are dear enough for the job to be cut into chunks.
        request = {"scenario": FIGHT, "vary": {"path": "enemy.hp", "from": 1, "to": 40}, "method": "sampled",
                   "trials": 1_000_000}
        job = parse_json(command("table", "-", "--server", self.server.url, request=request).stdout)
        self.assertEqual(places(job), ([{"enemy.hp": hp} for hp in range(6, 16)], True))
        self.assertEqual(job["warnings"], self.server.ask("table", request)["warnings"])

    def test_a_large_value_is_named_and_not_copied(self):
        wall = {"name": "wall", "hp": 9, "atk": 0, "description": "stone " * 100}
        answer = self.server.ask("table", {"scenario": FIGHT, "vary": {"path": "enemy", "values": [wall]}})
        self.assertEqual(places(answer), ([{"enemy": "wall"}], False))
