"""Whole battles over HTTP: what the cookbook says of its examples, and the shapes of detail and replay."""

import json
import unittest

from client import SANITIZED, ServerTest, command, duel, with_brief_training
from contract import ROOT


def example(name):
    return json.loads((ROOT / f"examples/{name}.json").read_bytes())


class Cookbook(ServerTest):
    def run_example(self, name):
        return self.server.ask(name.split(".")[1], example(name))

    def win_rates(self, name):
        return [row["metrics"]["win_rate"] for row in self.run_example(name)["rows"]]

    def test_the_boss_usually_loses_but_often_takes_the_mage(self):
        answer = self.run_example("jrpg-boss.evaluate")
        units = {unit["name"]: unit for unit in answer["units"]}
        self.assertAlmostEqual(answer["metrics"]["win_rate"], 0.93, delta=0.015)
        self.assertAlmostEqual(units["mage"]["survival_rate"], 0.7, delta=0.03)
        boss = units.pop("marsh witch")
        self.assertAlmostEqual(boss["damage_taken"], sum(hero["damage_dealt"] for hero in units.values()), places=6)

    @unittest.skipIf(SANITIZED, "trains players in full")
    def test_the_ogre_for_a_novice_for_rules_and_for_a_learned_player(self):
        ended = command("table", "-", request=example("ogre-players.table"))
        for row, quoted in zip(json.loads(ended.stdout)["rows"], (0.17, 0.79, 0.97), strict=True):
            self.assertAlmostEqual(row["metrics"]["win_rate"], quoted, delta=0.025)

    def test_more_skill_wins_more(self):
        novice, by_the_rule, perfect = self.win_rates("player-skill.table")
        self.assertLess(novice, by_the_rule)
        self.assertLess(by_the_rule, perfect)

    def test_the_exchange_kills_as_often_as_two_blows_on_paper(self):
        def kill_rate(edge):
            # The duelist outlives the counter and strikes twice. A critical always kills; two plain hits need the edge.
            hit = sum(x + y < 2 * (65 + 15 * edge) for x in range(100) for y in range(100)) / 100**2
            critical = 1 - (1 - hit * 0.1) ** 2
            return critical + (hit * 0.9) ** 2 * (2 * (10 + edge) >= 22)

        for found, edge in zip(self.win_rates("tactics.table"), (1, 0, -1), strict=True):
            self.assertAlmostEqual(found, kill_rate(edge), places=9)

    def test_each_step_of_speed_adds_about_twenty_points(self):
        rates = self.win_rates("gacha.table")
        for slower, faster in zip(rates, rates[1:]):
            self.assertAlmostEqual(faster - slower, 0.2, delta=0.05)

    def test_the_dungeon_is_decided_by_the_ogre(self):
        _, guards, ogre = self.run_example("dungeon.evaluate")["waves"]
        self.assertGreater(guards["cleared_rate"], 0.99)
        self.assertAlmostEqual(guards["herbs_left"], 2, delta=0.25)
        self.assertAlmostEqual(ogre["cleared_rate"], 0.54, delta=0.04)

    def test_every_level_is_tuned(self):
        rows = self.run_example("level-curve.tune")["rows"]
        self.assertEqual([row["at"]["player.level"] for row in rows], [1, 5, 10, 20])
        for row in rows:
            self.assertAlmostEqual(row["metrics"]["win_rate"], 0.8, delta=0.02)
            self.assertTrue(5 <= row["metrics"]["avg_turns"] <= 6)


class Answers(ServerTest):
    def test_every_example_can_be_replayed_and_detailed_in_every_format(self):
        for file in sorted(ROOT.glob("examples/*.json")):
            whole = json.loads(file.read_bytes())
            if "records" in whole:
                continue
            request = {"scenario": whole["scenario"]}
            if "encounters" in whole["scenario"]:
                request["encounter"] = whole["scenario"]["encounters"][0]["id"]
            if "roster" in whole:
                request["scenario"] |= {"player": whole["roster"][0], "enemy": whole.get("against", whole["roster"])[1]}
            request = with_brief_training(request)
            detailed = request | {"detail": True, "method": "sampled", "trials": 200}
            for form in "json", "csv", "text":
                with self.subTest(file.name, format=form):
                    self.assertEqual(self.server.post(f"replay?format={form}", request).status, 200)
                    self.assertEqual(self.server.post(f"evaluate?format={form}", detailed).status, 200)

    def test_a_fight_that_never_happens_cannot_be_found(self):
        reply = self.server.post("replay", {"scenario": duel(enemy={"atk": 0}), "find": "loss", "trials": 100})
        self.assertEqual(self.assert_problem(reply, 422, "find")["code"], "no_such_trial")

    def test_odds_in_place_of_a_test_are_refused(self):
        reply = self.server.post("evaluate", {"scenario": duel(actions={"attack": {"hit": 0.8}})})
        self.assertIn("chance(", self.assert_problem(reply, 422, "scenario.actions.attack.hit")["detail"])

    def test_rules_that_do_nothing_are_warned_of(self):
        scenario = duel(actions={"spare": {"damage": 1}})
        warnings = self.server.ask("evaluate", {"scenario": scenario, "detail": True})["warnings"]
        paths = {warning["code"]: warning["path"] for warning in warnings}
        self.assertEqual(paths["unused_action"], "scenario.actions.spare")
