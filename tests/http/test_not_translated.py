"""A fight that may depend on what an import left out gets no figure until that is waived."""

from client import ServerTest

GAME = {
    "units": {"hero": {"hp": 10, "atk": 5, "variance": 0},
              "rat": {"hp": 10, "atk": 1, "variance": 0},
              "witch": {"hp": 10, "atk": 1, "variance": 0, "policy": [{"when": "params.level > 1", "use": "hex"}]}},
    "params": {"level": 2},
    "player": "hero",
    "actions": {"hex": {"damage": "a.atk + not_translated('skill9')"}},
    "encounters": [{"id": "cellar", "enemy": "rat"}, {"id": "hut", "enemy": "witch"}],
    "not_translated": [{"id": "skill9", "what": "a function", "where": "Skills > 9 Hex", "group": "formulas"}],
}
PLUGIN = {"id": "plugin.Stamina", "what": "a plugin", "group": "plugins", "everywhere": True}


class NotTranslated(ServerTest):
    def ask(self, encounter, scenario=GAME, **more):
        return self.server.post("evaluate", {"scenario": scenario, "encounter": encounter} | more)

    def test_only_the_fights_that_can_come_to_it_are_refused(self):
        self.assertEqual(self.ask("cellar").json["metrics"]["avg_hp_left"], 9)
        self.assertEqual(self.ask("hut", set={"params.level": 1}).json["metrics"]["avg_hp_left"], 10)
        refused = self.ask("hut")
        self.assertEqual((refused.status, refused.json["code"]), (422, "not_translated"))
        self.assertIn("a function (Skills > 9 Hex)", refused.json["detail"])

    def test_a_waiver_by_id_or_group_plays_without_it_and_shows(self):
        for waiver in "skill9", "formulas":
            answer = self.ask("hut", set={"waived": [waiver]}).json
            self.assertEqual(answer["metrics"]["avg_hp_left"], 9)
            self.assertEqual([(w["code"], w["path"]) for w in answer["warnings"]], [("waived", "scenario.waived.0")])
        self.assertEqual(self.ask("hut", set={"waived": ["plugins", "skill"]}).json["code"], "not_translated")

    def test_what_is_everywhere_touches_every_fight(self):
        game = GAME | {"not_translated": [*GAME["not_translated"], PLUGIN]}
        self.assertEqual(self.ask("cellar", game).json["path"], "scenario.not_translated.1")
        survey = self.server.ask("survey", {"scenario": game | {"waived": ["plugins"]}})
        self.assertEqual([row.get("error", {}).get("code") for row in survey["rows"]], [None, "not_translated"])
        self.assertEqual([warning["code"] for warning in survey["warnings"]], ["waived"])

    def test_one_that_is_if_reached_refuses_only_a_fight_that_gets_there(self):
        game = GAME | {"not_translated": [GAME["not_translated"][0] | {"if_reached": True}],
                       "actions": {"hex": {"damage": "a.atk + (b.hp < params.level ? not_translated('skill9') : 0)"}}}
        for method in "exact", "sampled":
            self.assertEqual(self.ask("hut", game, method=method).json["metrics"]["avg_hp_left"], 9)
            refused = self.ask("hut", game, method=method, set={"params.level": 11}).json
            self.assertEqual((refused["code"], refused["path"]), ("not_translated", "scenario.not_translated.0"))
        self.assertEqual(self.ask("hut", game, set={"params.level": 11, "waived": ["skill9"]}).status, 200)

    def test_deleting_the_entry_is_no_waiver(self):
        self.assertEqual(self.ask("hut", GAME | {"not_translated": []}).json["code"], "unknown_name")

    def test_such_a_game_can_be_stored(self):
        game = GAME | {"not_translated": [PLUGIN, *GAME["not_translated"]]}
        stored = self.server.call("PUT", "/v1/scenarios/imported", {"scenario": game})
        self.assertEqual(stored.status, 201, stored.text)
