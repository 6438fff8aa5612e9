"""Units, encounters, modes, wildcards and relative changes.

The hero strikes first for 1, and an enemy that never misses strikes back for 1. Against one enemy the hero so has as
many strikes as HP, and wins if enough of them hit: a binomial tail.
"""

import copy
from math import comb

from client import ServerTest

GAME = {
    "params": {"level": 1},
    "rules": {"defaults": {"variance": 0, "atk": 1}},
    "units": {"hero": {"hp": "=4 + 2 * params.level", "acc": 0.5}, "slime": {"hp": 2}, "ogre": {"hp": 4},
              "chief": {"$unit": "ogre", "description": "An ogre by another name"}},
    "player": "hero",
    "encounters": [
        {"id": "meadow", "tags": ["early"], "enemy": "slime"},
        {"id": "pond", "tags": ["early"], "enemy": {"$unit": "slime", "hp": 3}},
        {"id": "keep", "enemy": ["ogre"], "set": {"params.level": 3}},
        {"id": "throne", "enemy": "chief", "set": {"units.ogre.hp": 5}},
        {"id": "road", "waves": ["slime", ["slime", "ogre"]], "set": {"params.level": 9}}],
    "modes": {"hard": {"enemy.*.hp": {"$times": 2}}, "ogres": {"enemy.ogre.hp": {"$plus": 1}}},
}
DOUBLE = {"$times": 2}


def wins(strikes, hp, acc=0.5):
    return sum(comb(strikes, hits) * acc ** hits * (1 - acc) ** (strikes - hits) for hits in range(hp, strikes + 1))


def game_with(*path, **members):
    game = part = copy.deepcopy(GAME)
    for step in path:
        part = part[step]
    part.update(members)
    return game


def one_on_one(player=None, enemy=None, **more):
    return {"rules": GAME["rules"], "player": {"hp": 6, "acc": 0.5} | (player or {}),
            "enemy": {"hp": 2} | (enemy or {})} | more


class WholeGames(ServerTest):
    def rate(self, scenario=GAME, **request):
        return self.server.ask("evaluate", {"scenario": scenario} | request)["metrics"]["win_rate"]

    def test_a_built_in_default_is_changed_like_a_written_stat(self):
        """With 1 HP each and the hero first, the hero wins 0.5 / (1 - 0.5 * the enemy's chance to miss)."""
        duel = one_on_one({"hp": 1}, {"hp": 1})
        game = duel | {"units": {"bat": {"hp": 1}}, "encounters": [{"id": "cave", "waves": [["bat"]]}],
                       "modes": {"fog": {"enemy.*.acc": {"$times": 0.5}}}}
        del game["enemy"]
        for scenario, request in [(duel, {"set": {"enemy.acc": {"$times": 0.5}}}),
                                  (duel, {"set": {"enemy.*.acc": {"$plus": -0.5}}}),
                                  (game, {"encounter": "cave", "mode": "fog"}),
                                  (game, {"encounter": "cave", "set": {"units.*.acc": {"$times": 0.5}}})]:
            with self.subTest(request):
                self.assertAlmostEqual(self.rate(scenario, **request), 2 / 3, 7)

    def test_a_tune_with_no_single_enemy_says_what_to_vary(self):
        for encounter in "keep", "road":
            request = {"scenario": GAME, "encounter": encounter, "target": 0.5}
            self.assert_refused("tune", request, None, "'enemy.*.hp.$times'")
            self.server.ask("tune", request | {"vary": "enemy.*.hp.$times"})

    def test_a_balance_holds_once_it_is_written_into_the_game(self):
        game = GAME | {"modes": {}, "encounters": [
            {"id": "meadow", "enemy": "slime", "target": [0.6, 0.7]},
            {"id": "elite", "enemy": "ogre", "set": {"units.ogre.hp": {"$plus": 1}}, "target": [0.6, 0.7]}]}
        answer = self.server.ask("balance", {"scenario": game, "vary": ["units.*.hp"]})
        self.assertEqual((answer["values"], answer["conflicts"]), ({"units.slime.hp": 3}, [["elite"]]))
        self.assert_refused("balance", {"scenario": game, "vary": ["units.ogre.hp"]}, None, "'elite'")
        self.assert_refused("balance", {"scenario": game, "vary": ["enemy.*.hp"]}, None, "'units.*.hp'")
        solo = game | {"encounters": [game["encounters"][0], game["encounters"][1] | {"player": "chief"}]}
        self.assert_refused("balance", {"scenario": solo, "vary": ["player.acc"]}, None, "their own player")
        game["encounters"][1]["set"] = {"enemy.*.hp": {"$plus": 1}}
        answer = self.server.ask("balance", {"scenario": game, "vary": ["units.*.hp"]})
        self.assertEqual(answer["values"], {"units.slime.hp": 3, "units.ogre.hp": 2})
        self.assertAlmostEqual(answer["rows"][1]["after"]["metrics"]["win_rate"], wins(6, 3), 9)
        text = self.server.post("balance?format=text", {"scenario": game, "vary": ["units.*.hp"]}).text
        self.assertRegex(text, r"meadow +60% to 70% ")

    def test_changes_are_made_in_their_order(self):
        for encounter, mode, changes, strikes, hp in [
                ("meadow", None, {}, 6, 2), ("pond", None, {}, 6, 3), ("keep", None, {}, 10, 4),
                ("throne", None, {}, 6, 5), ("keep", None, {"params.level": 2}, 8, 4),
                ("keep", None, {"params.level": {"$plus": 1}}, 12, 4), ("throne", None, {"units.ogre.hp": 1}, 6, 1),
                ("meadow", None, {"units.slime.hp": 4}, 6, 4), ("pond", None, {"units.slime.hp": 4}, 6, 3),
                ("pond", None, {"enemy.hp": 4}, 6, 4), ("keep", None, {"units.*.hp": DOUBLE}, 20, 8),
                ("throne", None, {"units.*.hp": DOUBLE}, 12, 10), ("throne", None, {"units.chief.hp": DOUBLE}, 6, 10),
                ("keep", "hard", {}, 10, 8), ("keep", "hard", {"units.ogre.hp": 3}, 10, 6),
                ("keep", "ogres", {}, 10, 5), ("meadow", "ogres", {}, 6, 2),
                ("road", "hard", {"enemy": "ogre"}, 22, 8), ("meadow", None, {"encounter": "keep"}, 10, 4),
                ("meadow", None, {"encounters.meadow.enemy": "ogre"}, 6, 4),
                ("meadow", "hard", {"modes.hard.enemy\\.*\\.hp.$times": 3}, 6, 6)]:
            with self.subTest(encounter=encounter, mode=mode, set=changes):
                chosen = {"encounter": encounter, "set": changes} | ({"mode": mode} if mode else {})
                self.assertAlmostEqual(self.rate(**chosen), wins(strikes, hp), 9)

    def test_a_relative_override_follows_the_unit_that_it_is_based_on(self):
        game = game_with("units", "chief", hp={"$plus": 1}) | {"params": {"level": 4}}
        game["encounters"][3]["set"] = {}
        for changes, strikes, hp in [({}, 12, 5), ({"units.*.hp": DOUBLE}, 24, 9), ({"units.chief.hp": DOUBLE}, 12, 10),
                                     ({"units.chief.hp.$times": 2}, 12, 10), ({"units.chief.hp": 3}, 12, 3)]:
            with self.subTest(changes):
                self.assertAlmostEqual(self.rate(game, encounter="throne", set=changes), wins(strikes, hp), 9)

    def test_a_fight_is_that_of_the_scenario_written_out(self):
        for mode, slime, ogre in ("hard", 4, 8), ("ogres", 2, 5):
            written = {"rules": GAME["rules"], "player": {"name": "hero", "hp": 22, "acc": 0.5}, "waves": [
                {"name": "slime", "hp": slime}, [{"name": "slime", "hp": slime}, {"name": "ogre", "hp": ogre}]]}
            for method in "exact", "sampled":
                with self.subTest(mode=mode, method=method):
                    self.assertEqual(self.rate(encounter="road", mode=mode, method=method),
                                     self.rate(written, method=method))

    def test_encounters_and_modes_are_axes(self):
        axes = [{"encounters": ["keep", "early"]}, {"modes": [None, "hard"]}, {"path": "enemy.ogre.hp", "values": [3]}]
        rows = self.server.ask("table", {"scenario": GAME, "vary": axes})["rows"]
        expected = [("meadow", None, 6, 2), ("meadow", "hard", 6, 4), ("pond", None, 6, 3), ("pond", "hard", 6, 6),
                    ("keep", None, 10, 3), ("keep", "hard", 10, 6)]
        self.assertEqual([(row["at"]["encounter"], row["at"]["mode"]) for row in rows], [at[:2] for at in expected])
        for row, (_, _, strikes, hp) in zip(rows, expected):
            self.assertAlmostEqual(row["metrics"]["win_rate"], wins(strikes, hp), 9)

    def test_a_tune_answers_with_the_value_before_the_mode(self):
        request = {"scenario": GAME, "encounter": "keep", "mode": "hard", "target": wins(10, 6)}
        for path in "units.ogre.hp", "enemy.ogre.hp", "enemy.*.hp":
            with self.subTest(path):
                self.assertEqual(self.server.ask("tune", request | {"vary": path})["values"], {path: 3})
        factor = {"path": "enemy.*.hp.$times", "from": 0.25, "to": 2, "step": 0.25}
        self.assertEqual(self.server.ask("tune", request | {"vary": factor})["values"], {factor["path"]: 0.75})

    def test_sensitivity_moves_the_value_before_the_mode(self):
        game = game_with("modes", blessed={"player.hp": DOUBLE, "enemy.*.hp": DOUBLE})
        request = {"scenario": game, "encounter": "keep", "mode": "blessed", "step": 1}
        for paths in ["units.ogre.hp", "units.hero.hp"], ["enemy.ogre.hp", "player.hp"]:
            effects = self.server.ask("sensitivity", request | {"vary": paths})["effects"]
            changes = {effect["path"]: effect["up"]["change"] for effect in effects}
            self.assertAlmostEqual(changes[paths[0]], wins(20, 10) - wins(20, 8), 9)
            self.assertAlmostEqual(changes[paths[1]], wins(22, 8) - wins(20, 8), 9)

    def test_a_replay_calls_units_by_their_keys(self):
        log = self.server.ask("replay", {"scenario": GAME, "encounter": "throne", "find": "loss"})["log"]
        self.assertEqual({entry["unit"] for entry in log if "unit" in entry}, {"hero", "chief"})

    def test_a_fault_is_named_where_it_was_written(self):
        for game, path, words in [
                (game_with("units", "slime", hp=-1), "scenario.units.slime.hp", "not -1"),
                (game_with("units", slime={"$unit": "slime"}), "scenario.units.slime.$unit", "circle"),
                (game_with("units", slime=7), "scenario.units.slime", "a stat block"),
                (game_with("encounters", 0, enemy=["slime", "ogr"]), "scenario.encounters.0.enemy.1", "'ogre'"),
                (game_with("encounters", 0, enemy={"$unit": "ogre", "hp": 0}), "scenario.encounters.0.enemy.hp", "0"),
                (game_with("encounters", 0, enemy=None), "scenario.encounters.0.enemy", "missing"),
                (game_with("encounters", 0, targt=1), "scenario.encounters.0.targt", "'target'"),
                (game_with("encounters", 1, id="meadow"), "scenario.encounters.1.id", "two encounters"),
                (game_with("encounters", 0, set={"enemy.acc": 7}), "scenario.encounters.0.set.enemy\\.acc", "not 7"),
                (game_with("encounters", 0, set={"params.levl": 2}), "scenario.encounters.0.set.params\\.levl",
                 "'params.level'"),
                (game_with("modes", hard={"enemy.*.hpp": 1}), "scenario.modes.hard.enemy\\.*\\.hpp", "'hp'"),
                (game_with("modes", hard={"enemy.troll.hp": 1}), "scenario.modes.hard.enemy\\.troll\\.hp", "troll")]:
            with self.subTest(path):
                self.assert_refused("evaluate", {"scenario": game, "encounter": "meadow", "mode": "hard"}, path, words)
                self.assert_problem(self.server.call("PUT", "/v1/scenarios/game", {"scenario": game}), 422, path, words)

    def test_a_fault_in_play_is_named_there_too(self):
        request = {"scenario": game_with("units", "slime", atk="=1 / (d2 - 1)"), "encounter": "meadow"}
        for method in "exact", "sampled":
            self.assert_refused("evaluate", request | {"method": method}, "scenario.units.slime.atk", "zero")

    def test_a_request_that_would_mislead_is_refused(self):
        for analysis, request, path, words in [
                ("evaluate", {}, "encounter", "'meadow'"), ("evaluate", {"encounter": "kep"}, "encounter", "'keep'"),
                ("evaluate", {"encounter": "keep", "mode": "hrd"}, "mode", "'hard'"),
                ("evaluate", {"encounter": "keep", "set": {"units.ogre.atkk": 1}}, "set.units\\.ogre\\.atkk", "reads"),
                ("evaluate", {"encounter": "keep", "set": {"units.ogr": {"hp": 1}}}, "set.units\\.ogr", "'ogre'"),
                ("evaluate", {"encounter": "keep", "set": {"enemy.slime.hp": 1}}, "set.enemy\\.slime\\.hp", "nowhere"),
                ("table", {"vary": {"encounters": ["erly"]}}, "vary.encounters.0", "'early'"),
                ("tune", {"encounter": "pond", "target": 0.5, "vary": "units.slime.hp"}, "vary", "no use"),
                ("tune", {"encounter": "road", "target": 0.5, "vary": "enemy.*.hp"}, "vary", "$times")]:
            with self.subTest(request=request):
                self.assert_refused(analysis, {"scenario": GAME} | request, path, words)

    def test_a_stored_game_is_played_by_name(self):
        self.assertLess(self.server.call("PUT", "/v1/scenarios/stored", {"scenario": GAME}).status, 300)
        self.assertAlmostEqual(self.rate("stored", encounter="keep", mode="hard"), wins(10, 8), 9)

    def test_any_scenario_takes_wildcards_and_relative_changes(self):
        scripted = {"attack": {"hit": "chance(a.acc)", "damage": "x = 1; /* ; */ x; // flat"}}
        for scenario, changes, strikes, hp in [
                (one_on_one(), {"enemy.hp": {"$times": 2, "$plus": 1}}, 6, 5), (one_on_one(), {"*.hp": DOUBLE}, 12, 4),
                (one_on_one(), {"enemy.*.atk": DOUBLE}, 3, 2), (one_on_one(), {"enemy.hp.$plus": 1}, 6, 3),
                (one_on_one(enemy={"hp": "=1 + 1"}), {"enemy.hp": DOUBLE}, 6, 4),
                (one_on_one(enemy={"max_hp": 2}), {"enemy.*.hp": DOUBLE}, 6, 4),
                (one_on_one(), {"*.hp": 9, "enemy.hp": 3}, 9, 3),
                (one_on_one(enemy={"acc": 1}, actions=scripted), {"actions.*.damage": {"$plus": 1}}, 3, 1)]:
            with self.subTest(changes):
                self.assertAlmostEqual(self.rate(scenario, set=changes), wins(strikes, hp), 9)
        for changes, words in [({"enemy.*.hpp": 1}, "'hp'"), ({"enemy.max_hp": DOUBLE}, "nothing to start from"),
                               ({"enemy.hp": {"$time": 2}}, "'$times'"), ({"enemy": DOUBLE}, "neither"),
                               ({"enemy.hp": {"$times": 1e308}}, "too large")]:
            with self.subTest(changes):
                self.assert_refused("evaluate", {"scenario": one_on_one(), "set": changes}, None, words)
