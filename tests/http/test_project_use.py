"""Ordinary projects, large ones among them, get no refusal or warning that their designer cannot mend."""

import json
import math

from client import command
from test_project_coverage import edited
from test_project_files import FILES, ProjectTest, zipped


def table(name):
    return json.loads(FILES[f"data/{name}.json"])


def with_tables(**tables):
    return FILES | {f"data/{name}.json": json.dumps(rows) for name, rows in tables.items()}


def with_copies_of_a_skill(count, actors):
    """Each actor's class learns that many more skills, all its own."""
    skills, classes, people, system = table("Skills"), table("Classes"), table("Actors"), table("System")
    for _ in range(actors):
        learnings = [{"level": 1, "skillId": len(skills) + i} for i in range(count)]
        skills += [skills[4] | {"id": learning["skillId"]} for learning in learnings]
        classes.append(classes[2] | {"id": len(classes), "learnings": learnings})
        people.append(people[2] | {"id": len(people), "classId": len(classes) - 1})
    system["partyMembers"] = [actor["id"] for actor in people[-actors:]]
    return with_tables(Skills=skills, Classes=classes, Actors=people, System=system)


class Use(ProjectTest):
    def request(self, files, query="", **fields):
        return {"scenario": self.read(files, query)["scenario"], "encounter": "troop2", "trials": 20} | fields

    def test_an_actor_with_more_skills_than_can_be_learned_is_refused_only_where_it_learns(self):
        request = self.request(with_copies_of_a_skill(100, 4))
        plain = self.request(with_copies_of_a_skill(1, 4))
        self.assertGreater(len(request["scenario"]["rules"]["defaults"]), 240)
        self.assertEqual(self.server.ask("evaluate", request | {"mode": "attack_only"})["metrics"],
                         self.server.ask("evaluate", plain | {"mode": "attack_only"})["metrics"])
        self.assert_problem(self.server.post("evaluate", request), 422, "scenario.not_translated.0", "first 63")

    def test_as_many_skills_as_can_be_learned_need_no_waiver(self):
        for count, left_out in (62, []), (63, ["actor3.skills"]):
            answer = self.read(with_copies_of_a_skill(count, 1))
            self.assertEqual([entry["id"] for entry in answer["coverage"]["not_translated"]], left_out)
            self.assertEqual(len(answer["scenario"]["units"]["actor3"]["policy"]["learned"]), 64)

    def test_a_game_may_give_a_default_for_each_of_its_stats(self):
        names = [f"rate{i}" for i in range(300)]
        game = {"player": {"hp": 1, "atk": 1}, "encounters": [{"id": "one", "enemy": {"hp": 1, "atk": 0}}],
                "rules": {"defaults": dict.fromkeys(names, 1)}}
        self.assertEqual(self.server.ask("evaluate", {"scenario": game, "encounter": "one"})["metrics"]["win_rate"], 1)

    def test_skills_that_auto_battle_never_picks_are_no_slip(self):
        idle = table("Skills")[4] | {"damage": table("Skills")[2]["damage"], "effects": table("Skills")[2]["effects"]}
        files = edited("Actors", 2, traits=[{"code": 62, "dataId": 0, "value": 1}])
        files["data/Skills.json"] = edited("Skills", 4, **idle)["data/Skills.json"]
        self.assertEqual(self.server.ask("evaluate", self.request(files, mode="attack_only"))["warnings"], [])

    def test_a_long_fight_may_ask_after_what_only_other_encounters_have(self):
        game = {"player": {"hp": 1, "atk": 1, "acc": 0.5, "statuses": ["mirror"]},
                "actions": {"bolt": {"tags": "magic", "damage": 1}},
                "statuses": {"mirror": {"on_targeted": "if (tagged('magic')) redirect(b)"}},
                "encounters": [{"id": "wall", "enemy": {"hp": 150, "atk": 0}},
                               {"id": "mage", "enemy": {"hp": 1, "policy": ["bolt"]}}]}
        answer = self.server.ask("evaluate", {"scenario": game, "encounter": "wall", "method": "sampled",
                                              "trials": 400})
        self.assertAlmostEqual(answer["metrics"]["avg_turns"], 300, delta=4 * math.sqrt(300 / 400))

    def test_sensitivity_does_not_nudge_which_one_a_battler_is(self):
        request = self.request(FILES, mode="attack_only")
        paths = [effect["path"] for effect in self.server.ask("sensitivity", request)["effects"]]
        self.assertIn("actor_id", request["scenario"]["units"]["actor1"])
        self.assertIn("player.actor1.atk", paths)
        self.assertNotIn("player.actor1.actor_id", paths)

    def test_a_project_with_nothing_to_fight_is_refused(self):
        self.assert_problem(self.send(with_tables(Troops=[None])), 422, "Troops.json", "no troop has an enemy")

    def test_the_note_counts_only_what_refuses_a_fight(self):
        page, = table("Troops")[3]["pages"]
        files = edited("Troops", 3, pages=[page | {"span": 2}])
        entries = self.read(files)["coverage"]["not_translated"]
        self.assertEqual([entry.get("if_reached") for entry in entries], [True])
        (path := self.folder() / "game.zip").write_bytes(zipped(files))
        self.assertFalse(command("import", str(path)).stderr)
        self.assertIn(b"only if play gets there", command("import", str(path), "--format", "text").stdout)


class Limits(ProjectTest):
    def test_a_row_with_too_long_a_list_is_refused_by_name(self):
        trait = {"code": 22, "dataId": 0, "value": 0}
        self.read(edited("Enemies", 1, traits=[trait] * 1000))
        self.assert_problem(self.send(edited("Enemies", 1, traits=[trait] * 1001)), 422, "Enemies.json.1.traits",
                            "the most is 1000")

    def test_too_many_traits_that_every_turn_would_roll_are_refused(self):
        files = edited("Enemies", 1, traits=[{"code": 61, "dataId": 0, "value": 0.5}] * 257)
        self.assert_problem(self.send(files), 422, "", "256 different traits")

    def using(self, count, effects, traits=()):
        """One troop's enemies have that many skills between them."""
        skills, enemies, troops = table("Skills"), table("Enemies"), table("Troops")
        states = table("States") + [{"name": "Hex"}] * 256
        patterns = [{"skillId": len(skills) + i, "rating": 5} for i in range(count)]
        for first in range(0, count, 256):
            troops[1]["members"].append({"enemyId": len(enemies)})
            enemies.append(enemies[1] | {"actions": patterns[first:first + 256], "traits": list(traits)})
        return with_tables(Skills=skills + [{"scope": 1, "effects": effects}] * count, Enemies=enemies, Troops=troops,
                           States=states)

    def test_more_skills_than_a_game_may_have_are_refused(self):
        self.assert_problem(self.send(self.using(2001, [])), 422, "", "more than 2000 skills")

    def test_a_small_project_that_would_be_written_out_at_great_length_is_refused(self):
        traits = [{"code": 32, "dataId": state, "value": 0.1} for state in range(2, 250)]
        files = self.using(500, [{"code": 21, "dataId": 0, "value1": 1}] * 20, traits)
        self.assert_problem(self.send(files), 422, "", "too large to translate")
