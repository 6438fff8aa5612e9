"""`strategy` must give back the rules of a player who follows rules, and find none in one who rolls dice."""

import csv
import io
import unittest

from client import SANITIZED, ServerTest
from learner_fights import TOUGHEST, ally_under, crypt, quick_guard, speed_gauge
from process import DUEL

ACTIONS = {"heal": {"heal": 25}, "fire": {"cost": {"mp": 3}, "damage": "d6 + 12"}, "kick": {"damage": "d6"},
           "venom": {"hit": "chance(0.7)", "apply": {"status": "poison", "turns": 3}}}


def duel(policy, **stats):
    return {"player": {"id": "hero", "hp": 100, "atk": 9, "mp": 9, "policy": policy} | stats,
            "enemy": {"id": "ogre", "hp": 200, "atk": 10, "variance": 0.5, "acc": 0.9},
            "actions": ACTIONS, "statuses": {"poison": {"on_turn_start": "a.hp -= 3"}}, "rules": {"max_turns": 40}}


def party():
    return {"player": [{"id": "knight", "hp": 150, "atk": 14, "target": TOUGHEST},
                       {"id": "cleric", "hp": 100, "atk": 6, "policy": ["attack"], "target": "random_foe"},
                       {"id": "druid", "hp": 100, "atk": 6,
                        "policy": [{"when": "a.hp < 0", "use": "kick"}, "mend", "attack"]}],
            "enemy": [{"id": name, "hp": hp, "atk": 9, "target": "random_foe"}
                      for name, hp in (("rat", 90), ("troll", 160), ("wolf", 120))],
            "actions": {"mend": {"target": ally_under(0.35), "heal": 30}, "kick": {"damage": 1}},
            "rules": {"max_turns": 40}}


class Strategy(ServerTest):
    def strategy(self, scenario, **more):
        return self.server.ask("evaluate", {"scenario": scenario, "strategy": True, "trials": 1000} | more)["strategy"]

    def summary(self, scenario):
        return self.strategy(scenario)[0]["summary"]

    def test_a_list_of_rules_comes_back_in_order(self):
        self.assertEqual(self.summary(duel([{"when": "a.hp < 35", "use": "heal"}, "fire", "attack"])),
                         ["Uses fire whenever it can, which is when hero's mp is at least 3.",
                          "Uses heal when hero's HP is under 35% (100% of the time, against 0% otherwise).",
                          "Otherwise uses attack."])

    def test_conditions_on_statuses_stats_and_the_turn(self):
        for when, words in (("!has(b, 'poison')", "ogre lacks poison"),
                            ("b.hp <= 100 && a.hp > 20", "ogre's HP is at most 50% while hero's HP is over 20%"),
                            ("turn <= 2 || b.hp < 120", "ogre's HP is under 60%, or when the turn is at most 2")):
            with self.subTest(when):
                first = self.strategy(duel([{"when": when, "use": "venom"}, "attack"]))[0]["actions"][0]
                self.assertEqual((first["action"], first["when_rate"], first["otherwise_rate"]), ("venom", 1, 0))
                self.assertCountEqual(first["when"].replace(",", "").split(), words.replace(",", "").split())

    def test_random_play_gets_no_rule(self):
        kick, attack = self.strategy(duel([{"use": {"attack": 3, "kick": 1}}]))[0]["actions"]
        self.assertEqual((kick["action"], kick["when"], attack["when"]), ("kick", None, None))
        self.assertAlmostEqual(kick["use_rate"], 0.25, delta=0.02)

    def test_an_exploit_and_the_actions_that_it_leaves_idle(self):
        self.assertEqual(self.summary(duel(["kick", "attack", "fire"], mp=0)),
                         ["Relies on one action: kick is 100% of its choices.",
                          "Never uses attack, though it is usable in 100% of its choices.",
                          "Never uses fire, which is never usable."])

    def test_mistakes_do_not_blur_the_rules(self):
        *rules, mistakes = self.summary(duel([{"when": "a.hp < 35", "use": "heal"}, "attack"], mistakes=0.3))
        self.assertIn("under 35% (100% of the time, against 0% otherwise)", rules[0])
        self.assertRegex(mistakes, "make (29|30|31)% of its choices")
        self.assertRegex(self.summary(duel(["attack"], mistakes=1))[0], "Made no choice of its own")

    def test_targets(self):
        knight, cleric, druid = self.strategy(party())
        self.assertIn("Goes first for troll, then wolf, then rat.", knight["summary"])
        self.assertNotIn("Goes first", "".join(cleric["summary"]))
        self.assertAlmostEqual(sum(target["rate"] for target in cleric["actions"][0]["targets"]), 1)
        mend = next(action for action in druid["actions"] if action["action"] == "mend")
        self.assertEqual(mend["on"], "the most hurt ally (100% of the time)")
        self.assertIn("Uses mend whenever it can, which is when the most hurt ally's HP is under 35%",
                      druid["summary"][0])

    def test_uses_agree_with_detail_over_the_same_trials(self):
        for scenario in speed_gauge(False), crypt(False):
            units = self.strategy(scenario)
            detail = self.server.ask("evaluate", {"scenario": scenario, "detail": True, "method": "sampled",
                                                  "trials": units[0]["fights"]})
            for counted in (action for action in detail["actions"] if action["side"] == "player"):
                told = sum(each["uses"] for unit in units for each in unit["actions"]
                           if each["action"] == counted["name"])
                self.assertAlmostEqual(told, counted["uses"], places=6)

    def test_best_play_can_be_told_too(self):
        guard, attack = self.strategy(quick_guard("optimal"))[0]["actions"]
        self.assertEqual((guard["action"], attack["action"]), ("guard", "attack"))
        self.assertTrue(0 < guard["use_rate"] <= 1 / 3)

    @unittest.skipIf(SANITIZED, "training in full may outlast a direct request there")
    def test_a_learned_player_is_told_of_unasked_and_its_replay_agrees(self):
        request = {"scenario": quick_guard("learned"), "trials": 1000}
        self.assertIn("turn % 3 == 0", self.server.ask("evaluate", request)["strategy"][0]["actions"][0]["when"])
        log = self.server.ask("replay", request)["log"]
        self.assertIn((3, "guard"), [(each["turn"], each["action"]) for each in log if each["event"] == "use"])

    def test_a_fight_without_a_turn_limit_is_watched_to_its_end(self):
        scenario = {"player": {"hp": 5000, "atk": 1, "policy": [{"when": "turn > 300", "use": "nuke"}, "attack"]},
                    "enemy": {"hp": 900, "atk": 1}, "actions": {"nuke": {"damage": 100}}}
        nuke = self.strategy(scenario)[0]["actions"][0]
        self.assertEqual((nuke["action"], nuke["uses"], nuke["when_rate"], nuke["otherwise_rate"]), ("nuke", 6, 1, 0))

    def test_a_unit_that_passes(self):
        self.assertRegex(self.summary(duel(["fire"]))[-1], r"Has nothing to use in \d+% of its choices")

    def test_classic_has_no_strategy(self):
        request = {"scenario": DUEL, "method": "classic", "strategy": True}
        self.assert_refused("evaluate", request, "strategy", "classic")

    def test_it_is_given_only_for_a_learned_player_unless_asked_for_and_moves_no_figure(self):
        request = {"scenario": party(), "trials": 1000}
        plain, told = (self.server.ask("evaluate", request | more) for more in ({}, {"strategy": True}))
        self.assertNotIn("strategy", plain)
        self.assertEqual(plain["metrics"], told["metrics"])

    def test_text_csv_and_japanese(self):
        request = {"scenario": party(), "strategy": True, "trials": 100}
        text = self.server.call("POST", "/v1/evaluate?format=text", request).text
        self.assertIn("How knight plays, in order of priority:\n  Uses attack whenever it can.\n", text)
        rows = list(csv.DictReader(io.StringIO(self.server.call("POST", "/v1/evaluate?format=csv", request).text)))
        self.assertEqual([(row["part"], row["unit"], row["action"]) for row in rows[:2]],
                         [("strategy", "knight", "attack"), ("strategy", "cleric", "attack")])
        japanese = self.server.post("evaluate", request, {"Accept-Language": "ja"}).json["strategy"]
        self.assertNotRegex(str([unit["summary"] for unit in japanese]), "Uses|when|under|then")
