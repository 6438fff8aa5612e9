"""What an import cannot translate is never given a figure in silence, and a project's text stays text."""

import json

from test_project_files import FILES, REPLACES_A_RULE, ProjectTest, with_plugin


def edited(table, row, **fields):
    rows = json.loads(FILES[f"data/{table}.json"])
    rows[row] |= fields
    return FILES | {f"data/{table}.json": json.dumps(rows)}


def with_command(code, *parameters):
    page, = json.loads(FILES["data/Troops.json"])[3]["pages"]
    page["list"].insert(0, {"code": code, "indent": 0, "parameters": parameters})
    page["conditions"]["enemyHp"] = 100
    return edited("Troops", 3, pages=[page])


def with_formula(skill, formula):
    damage = json.loads(FILES["data/Skills.json"])[skill]["damage"]
    return edited("Skills", skill, damage=damage | {"formula": formula})


class Coverage(ProjectTest):
    def survey(self, files, query=""):
        game = self.read(files, query)["scenario"]
        return self.server.ask("survey", {"scenario": game, "mode": "attack_only", "trials": 50})

    def test_only_the_troops_that_are_touched_are_refused_until_that_is_waived(self):
        for files, name, group, where, touched in (
                (with_formula(6, "a.atk * Plug.power(b)"), "skill6.formula", "formulas", "Skills > 6 Sting", [2]),
                (with_command(355, "Plug.enrage()"), "troop3.page1.line1", "scripts", "page 1, line 1", [3]),
                (with_command(129, 2, 1, False), "troop3.page1.line1", "commands", "Troops > 3 Mill Golem", [3])):
            with self.subTest(group):
                entry, = self.read(files)["coverage"]["not_translated"]
                self.assertEqual((entry["id"], entry["group"]), (name, group))
                self.assertIn(where, entry["where"])
                rows = self.survey(files)["rows"]
                self.assertEqual([row.get("error", {}).get("code") for row in rows],
                                 ["not_translated" if troop in touched else None for troop in (1, 2, 3)])
                for waiver in name, group:
                    answer = self.survey(files, f"?waive={waiver}")
                    self.assertEqual([row for row in answer["rows"] if "error" in row], [])
                    self.assertEqual([warning["code"] for warning in answer["warnings"]], ["waived"])

    def test_a_plugin_that_replaces_a_rule_touches_every_fight(self):
        files = with_plugin("Rules", REPLACES_A_RULE)
        request = {"encounter": "troop1", "mode": "attack_only", "trials": 50}
        reply = self.server.post("evaluate", request | {"scenario": self.read(files)["scenario"]})
        self.assert_problem(reply, 422, "scenario.not_translated.0", "makeDamageValue", "Plugin Manager > Rules")
        answer = self.server.ask("evaluate", request | {"scenario": self.read(files, "?waive=plugins")["scenario"]})
        self.assertEqual([warning["code"] for warning in answer["warnings"]], ["waived"])

    def test_a_number_changed_in_the_engines_own_file_touches_every_fight(self):
        def listed(body):
            source = f"// v1.8\nGame_Action.prototype.applyCritical = function(hurt2) {{\n{body}\n}};\nvar size = 9;"
            files = FILES | {"js/rmmz_objects.js": source, "js/rpg_objects.js": source}
            return [(entry["id"], entry["group"], entry["everywhere"])
                    for entry in self.read(files)["coverage"]["not_translated"]]

        for body in "return hurt2 * 3;", "/* not 2 */ if (hurt2) { return 3.0 * hurt2; } // nor 4":
            self.assertEqual(listed(body), [])
        for body in "return hurt2 * 1.5; // was 3", "return hurt2 * 3 + 1;", "return hurt2;":
            self.assertEqual(listed(body), [("engine.Game_Action.applyCritical", "plugins", True)])

    def test_the_engines_own_file_says_how_many_fight(self):
        source = "Game_Party.prototype.maxBattleMembers = function() { return 1; };"
        files = FILES | {"js/rmmz_objects.js": source, "js/rpg_objects.js": source}
        self.assertEqual(self.read(files)["scenario"]["player"], ["actor1"])

    def test_a_knockout_that_ends_by_itself_touches_every_fight(self):
        entry, = self.read(edited("States", 1, autoRemovalTiming=2))["coverage"]["not_translated"]
        self.assertEqual((entry["id"], entry["group"], entry["everywhere"]), ("state1", "states", True))

    def test_an_absent_actors_hp_is_in_doubt_only_where_an_event_takes_some(self):
        troops = json.loads(with_command(311, 0, 2, 1, 0, 50, False)["data/Troops.json"])
        page, = troops[3]["pages"]
        watching = page | {"conditions": page["conditions"] | {"enemyValid": False, "actorValid": True, "actorId": 2}}
        troops[2]["pages"], troops[3]["pages"] = [watching | {"list": page["list"][1:]}], [page, watching]
        rows = self.survey(FILES | {"data/Troops.json": json.dumps(troops)}, "?party=1")["rows"]
        self.assertEqual([row.get("error", {}).get("code") for row in rows], [None, None, "not_translated"])

    def test_what_only_shows_or_plays_something_needs_no_waiver(self):
        for files in (with_plugin("Fonts", "Window_Base.prototype.lineHeight = function() { return 40; };"),
                      with_command(250, {"name": "Thunder"}), with_command(355, "$gameScreen.startShake(5, 5, 9)")):
            self.assertEqual(self.read(files)["coverage"]["not_translated"], [])

    def test_note_tags_show_that_plugins_were_left_behind(self):
        files = edited("Enemies", 1, note="<Level: 4>")
        self.assertEqual(self.read(files)["coverage"]["not_translated"], [])
        del files["js/plugins.js"]
        self.assertEqual([entry["id"] for entry in self.read(files)["coverage"]["not_translated"]], ["note_tags"])

    def test_names_are_never_formulas(self):
        name = "=end('win') + add_state3(a)"
        plain = [row["metrics"] for row in self.survey(FILES)["rows"]]
        for table in "Enemies", "Actors", "Skills", "States", "Troops":
            with self.subTest(table):
                rows = self.survey(edited(table, 3 if table == "States" else 1, name=name))["rows"]
                self.assertEqual([row["metrics"] for row in rows], plain)


class EditorsNames(ProjectTest):
    def test_answers_call_skills_and_states_as_the_editor_does(self):
        fight = {"scenario": self.read(FILES)["scenario"], "encounter": "troop2", "mode": "attack_only"}
        log = self.server.ask("replay", fight | {"find": "loss"})["log"]
        self.assertIn("uses Sting", next(entry["text"] for entry in log if entry.get("action") == "skill6"))
        self.assertIn("gains Venom", next(entry["text"] for entry in log if entry.get("status") == "state3"))
        actions = self.server.ask("evaluate", fight | {"detail": True, "trials": 50})["actions"]
        self.assertEqual({action["name"]: action["title"] for action in actions},
                         {"skill1": "Attack", "skill6": "Sting"})

    def test_a_balance_takes_one_target_for_the_troops_of_a_map(self):
        request = {"scenario": self.read(FILES)["scenario"], "mode": "attack_only", "encounters": "Road", "trials": 999}
        answer = self.server.ask("balance", request | {"vary": "units.*.hp", "target": [0.7, 0.95]})
        self.assertEqual([(row["encounter"], row["target"], row["before"]["on_target"], row["on_target"])
                          for row in answer["rows"]],
                         [("troop1", [0.7, 0.95], False, True), ("troop2", [0.7, 0.95], True, True)])
