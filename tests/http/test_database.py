"""A whole game's database: what an encounter takes from it, the slips judged over all of it, bans and teams."""

import copy

from client import ServerTest

GAME = {
    "params": {"venom": 2},
    "formulas": {"blow(power)": "power - b.def", "unrelated": "tables.loot.gold"},
    "tables": {"loot": {"gold": 3}},
    "rules": {"defaults": {"variance": 0}},
    "units": {
        "hero": {"hp": 30, "atk": 2, "def": 1},
        "rat": {"hp": 6, "atk": 1, "def": 0},
        "snake": {"hp": 6, "atk": 1, "mp": 1, "policy": ["bite", "attack"]},
        "ogre": {"hp": 8, "atk": 1, "policy": "club"},
    },
    "actions": {
        "bite": {"cost": {"mp": 1}, "apply": {"status": "poison", "power": "params.venom"}},
        "club": {"damage": "blow(unrelated + 1)"},
    },
    "statuses": {"poison": {"on_turn_start": "a.hp -= status.power"}},
    "player": "hero",
    "encounters": [{"id": "cellar", "enemy": "rat"}, {"id": "marsh", "enemy": "snake"},
                   {"id": "keep", "enemy": "ogre"}],
}


def changed(**sections):
    game = copy.deepcopy(GAME)
    for section, entries in sections.items():
        game[section] = game[section] + entries if section == "encounters" else game[section] | entries
    return game


def padded(game, size):
    """The game with unrelated entries, until it has `size` of each kind."""
    game = copy.deepcopy(game)
    for i in range(size - len(game["units"])):
        game["units"][f"u{i}"] = {"hp": 5, "atk": 1, "policy": f"a{i}"}
    for i in range(size - len(game["actions"])):
        game["actions"][f"a{i}"] = {"damage": "a.atk + d4", "cooldown": 1, "apply": f"s{i}"}
    for i in range(size - len(game["statuses"])):
        game["statuses"][f"s{i}"] = {"modify": {"atk": "a.atk + 1"}}
    game["encounters"] += [{"id": f"e{i}", "enemy": f"u{i % 99}"} for i in range(size - len(game["encounters"]))]
    return game


class Database(ServerTest):
    def play(self, game, encounter, **fields):
        return self.server.ask("evaluate", {"scenario": game, "encounter": encounter} | fields)

    def hp_left(self, game, encounter, **fields):
        return self.play(game, encounter, **fields)["metrics"]["avg_hp_left"]

    def assert_slip(self, game, path, words, encounter="cellar"):
        self.assert_problem(self.server.post("evaluate", {"scenario": game, "encounter": encounter}), 422, path, words)

    def test_each_encounter_has_what_it_uses_and_no_warnings(self):
        # Two bites of 1; two turns of poison at 2 and one bite; three blows of 3 + 1 - 1.
        for encounter, hp in ("cellar", 28), ("marsh", 25), ("keep", 21):
            answer = self.play(GAME, encounter, detail=True)
            self.assertEqual((answer["metrics"]["avg_hp_left"], answer["warnings"]), (hp, []), encounter)

    def test_unrelated_entries_change_no_figure(self):
        game = changed(units={"hero": {"hp": 9, "atk": 2, "def": 1, "acc": 0.7, "variance": 0.4}})
        large = padded(game, 2000)
        for method in "exact", "sampled":
            self.assertEqual(self.play(large, "marsh", method=method)["metrics"],
                             self.play(game, "marsh", method=method)["metrics"])

    def test_the_limits_of_a_database_and_of_an_encounter(self):
        large = padded(GAME, 2000)
        for section in "units", "actions", "statuses":
            self.assert_slip(large | {section: large[section] | {"more": {}}}, f"scenario.{section}", "2000")
        large["units"]["rat"]["policy"] = [f"a{i}" for i in range(200)]
        large["units"]["hero"]["policy"] = [f"a{i}" for i in range(200, 400)]
        self.assert_slip(large, "scenario.actions", "uses 400 of these, and the most is 256")

    def test_computed_names_take_only_what_they_come_to(self):
        game = padded(changed(
            units={"rat": {"hp": 6, "kind": "plague", "policy": "gnaw"}},
            actions={"gnaw": {"effect": "strike(a, b, tables.follow_up[a.kind])"},
                     "infect": {"effect": "inflict('poison')"}},
            formulas={"inflict(name)": "apply(b, name, 9, 5)"},
            tables={"follow_up": {"plague": "infect"} | {f"k{i}": f"a{i}" for i in range(300)}}), 400)
        self.assertEqual(self.hp_left(game, "cellar"), 30 - 2 * 5)
        game["tables"]["follow_up"]["plague"] = "infecd"
        self.assert_slip(game, "scenario.actions.gnaw.effect", "'infect'")

    def test_a_change_may_bring_in_an_entry(self):
        self.assertEqual(self.hp_left(GAME, "cellar", set={"units.rat.policy": "club"}), 30 - 2 * 3)

    def test_a_change_may_add_to_an_entry_that_only_other_encounters_use(self):
        never_hits = {"actions.bite.hit": 0}
        self.assertEqual([self.hp_left(GAME, encounter, set=never_hits) for encounter in ("cellar", "marsh")], [28, 29])

    def test_a_formula_may_name_what_this_encounter_lacks(self):
        game = changed(
            units={"slime1": {"hp": 6, "atk": 1}, "slime2": {"hp": 6, "atk": 1, "ooze": 3},
                   "bones": {"hp": 1, "atk": 1, "reserve": True}},
            actions={"attack": {"damage": "b.name == 'slime2' ? b.ooze : has(b, 'poison') ? 9 : a.atk",
                                "effect": "if (has(a, 'soaked')) { summon('bones') }"}},
            statuses={"soaked": {"modify": {"ooze": "a.ooze * 2"}}},
            encounters=[{"id": "one", "enemy": "slime1"}, {"id": "two", "enemy": "slime2"}])
        self.assertEqual([self.hp_left(game, encounter) for encounter in ("one", "two")], [28, 29])

    def test_a_stat_that_play_needs_is_still_required(self):
        game = changed(units={"hero": {"hp": 30, "atk": 2}})
        self.assertEqual(self.hp_left(game, "cellar"), 28)
        self.assert_slip(game, None, "needs 'def'", "keep")

    def test_a_slip_anywhere_is_refused(self):
        slips = [
            ({"actions": {"club": {"damage": 3}}}, "units.hero.def", "this defence would not count"),
            ({"units": {"imp": {"hp": 1, "accuracy": 0.5}}}, "units.imp.accuracy", "'acc'"),
            ({"units": {"imp": {"hp": 1, "policy": "clubb"}}}, "units.imp.policy", "'club'"),
            ({"actions": {"x": {"damage": "b.deff"}}}, "actions.x.damage", "'def'"),
            ({"actions": {"x": {"damage": "atk"}}}, "actions.x.damage", "'a.atk'"),
            ({"actions": {"x": {"damage": "flor(a.atk)"}}}, "actions.x.damage", "'floor'"),
            ({"actions": {"x": {"damage": "params.vennom"}}}, "actions.x.damage", "'venom'"),
            ({"actions": {"x": {"damage": "tables.lot.gold"}}}, "actions.x.damage", "'loot'"),
            ({"actions": {"x": {"when": "has(b, 'posion')"}}}, "actions.x.when", "'poison'"),
            ({"actions": {"x": {"when": "b.name == 'snaek'"}}}, "actions.x.when", "'snake'"),
            ({"actions": {"x": {"effect": "summon('snaek')"}}}, "actions.x.effect", "'snake'"),
            ({"actions": {"x": {"cost": {"mpp": 1}}}}, "actions.x.cost.mpp", "'mp'"),
            ({"actions": {"x": {"effect": "a.hp + 1"}}}, "actions.x.effect", "changes nothing"),
            ({"statuses": {"x": {"modify": {"atkk": 1}}}}, "statuses.x.modify.atkk", "'atk'"),
            ({"encounters": [{"id": "x", "enemy": {"$unit": "rat", "armor": 2}}]}, "encounters.3.enemy.armor", "armor"),
        ]
        for sections, path, words in slips:
            with self.subTest(path, words=words):
                self.assert_slip(changed(**sections), f"scenario.{path}", words)

    def test_what_nothing_in_the_game_reads_is_warned_of(self):
        game = changed(units={"imp": {"hp": 1, "gold": 5}}, actions={"idle": {"damage": 1}}, params={"spare": 1})
        self.assertEqual({(warning["code"], warning["path"]) for warning in self.play(game, "cellar")["warnings"]},
                         {("unused_stat", "scenario.units.imp.gold"), ("unused_action", "scenario.actions.idle"),
                          ("unused_param", "scenario.params.spare")})

    def test_an_encounter_may_be_the_only_one_to_give_or_read_a_stat(self):
        game = changed(
            units={"hero": {"hp": 30, "atk": 2, "def": 1, "armor": 2}}, actions={"rage": {"damage": "a.fury"}},
            encounters=[{"id": "pit", "enemy": "rat", "set": {"enemy.fury": 4, "enemy.policy": "rage"}},
                        {"id": "forge", "enemy": "rat", "set": {"actions.attack.damage": "a.atk > 1 ? 2 : b.armor"}},
                        {"id": "broken", "enemy": {"hp": "many", "policy": "nothing"}}])
        self.assertEqual(self.play(game, "cellar")["warnings"], [])
        self.assertEqual([self.hp_left(game, encounter) for encounter in ("pit", "forge")], [22, 26])


class Bans(ServerTest):
    def turns(self, policy, banned, **keys):
        scenario = {"player": {"hp": 20, "atk": 1, "variance": 0, "policy": policy} | keys,
                    "enemy": {"hp": 4, "policy": "big"}, "rules": {"banned": banned},
                    "actions": {"big": {"damage": 4}, "half": {"damage": 2}}}
        return self.server.ask("evaluate", {"scenario": scenario})["metrics"]["avg_turns"]

    def test_the_player_makes_do_and_the_enemy_is_not_banned(self):
        self.assertEqual(self.turns(["big", "half", "attack"], []), 1)
        self.assertEqual(self.turns(["big", "half", "attack"], ["big"]), 2)
        self.assertEqual(self.turns({"optimal": ["attack", "big", "half"]}, ["big"]), 2)
        self.assertEqual(self.turns([{"use": {"big": 9, "attack": 1}}], ["big"]), 4)
        self.assertEqual(self.turns(["attack", "big"], ["big"], mistakes=1), 4)
        self.assertEqual(self.turns("big", ["big"]), 20 / 4)


class Teams(ServerTest):
    COIN = {"hp": 1, "atk": 1, "acc": 0.5, "variance": 0}

    def test_a_pair_against_one(self):
        # Going first, the pair wins 3/4 + 1/8 * 2/3 in a round and starts again with 1/8: 20/21. Second, 17/21.
        for scenario, unit in ({}, self.COIN), ({"units": {"coin": self.COIN}}, "coin"):
            roster = [{"name": "pair", "units": [unit, unit]}, {"name": "lone", "units": [unit]}]
            answer = self.server.ask("matchups", {"scenario": scenario, "roster": roster})
            self.assertAlmostEqual(answer["win_rate"][0][1], 37 / 42, 9)

    def test_entries_name_the_units_of_a_game(self):
        against = ["rat", {"$unit": "ogre", "hp": 99}, {"name": "gang", "units": [{"$unit": "rat", "count": 9}]}]
        answer = self.server.ask("matchups", {"scenario": GAME, "roster": ["hero"], "against": against})
        self.assertEqual((answer["against"], answer["win_rate"]), (["rat", "ogre", "gang"], [[1, 0, 0]]))

    def test_a_roster_counts_as_part_of_the_game(self):
        game = changed(actions={"zap": {"damage": "a.mat"}})
        mage = {"name": "mage", "hp": 1, "mat": 6, "policy": "zap"}
        team = {"name": "t", "units": [mage]}
        answer = self.server.ask("matchups", {"scenario": game, "roster": [team], "against": ["rat"]})
        self.assertEqual((answer["win_rate"], answer["warnings"]), ([[1]], []))
        request = {"scenario": game, "roster": [mage | {"armor": 3}], "against": ["rat"]}
        self.assert_problem(self.server.post("matchups", request), 422, "roster.0.armor", "armor")

    def test_a_fault_is_placed_in_its_team(self):
        for scenario, team, path in [(GAME, {"units": ["rat", "ratt"]}, "units.1"), (GAME, {"units": []}, "units"),
                                     (GAME, {"units": ["rat"], "hp": 3}, "hp"),
                                     (GAME, {"units": ["rat", {"hp": 0}]}, "units.1.hp"),
                                     ({}, {"units": [self.COIN, {"hp": 0}]}, "units.1.hp")]:
            request = {"scenario": scenario, "roster": [{"name": "t"} | team, {"name": "c"} | self.COIN]}
            self.assert_problem(self.server.post("matchups", request), 422, f"roster.0.{path}", "")
