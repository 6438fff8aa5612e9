"""What reaches a game and a sheet from a tune: under which key, in which number type, and only if it is tuned."""

import contextlib
import json
import sqlite3
import tempfile

from client import Server, ServerTest, duel
from process import DUEL

ORC, IMP = DUEL["enemy"] | {"name": "Orc"}, DUEL["enemy"] | {"name": "Imp", "atk": 12}
ENEMIES = {"path": "enemy", "values": [ORC, IMP]}
SHEET = b"name,hp,atk\nOrc,140,9\nImp,140,12\n"

# One blow kills, and the enemy never misses, so the win rate is the player's accuracy.
ONE_BLOW = {"player": {"hp": 1, "atk": 9, "acc": 0.5}, "enemy": {"hp": 1, "atk": 9}}


def cases(**changes):
    return {"name": "case", "cases": [{"name": name, "set": each} for name, each in changes.items()]}


class Publishing(ServerTest):
    def put(self, name, body):
        return self.server.call("PUT", f"/v1/values/{name}", body)

    def tune(self, **request):
        submitted = self.server.call("POST", "/v1/jobs",
                                     {"analysis": "tune", "request": {"scenario": DUEL, "target": 0.7} | request})
        self.assertEqual(submitted.status, 202, submitted.text)
        job = submitted.json["id"]
        self.assertEqual(self.server.call("GET", f"/v1/jobs/{job}?wait=50").json["state"], "succeeded")
        return job

    def publish(self, name, **request):
        reply = self.put(name, {"job": self.tune(**request), "accept": ["cliff"]})
        self.assertLess(reply.status, 300, reply.text)
        return reply.json["values"]

    def export(self, query, sheet=SHEET):
        return self.server.call("POST", f"/v1/export?values={query}", sheet)

    def assert_typed(self, found, expected):
        self.assertEqual(json.dumps(found, sort_keys=True), json.dumps(expected, sort_keys=True))


class Keys(Publishing):
    def test_a_value_of_another_unit_keeps_that_unit_and_reaches_no_cell(self):
        alone = [self.server.ask("tune", {"scenario": duel(enemy=enemy), "target": 0.7, "vary": "player.hp"})
                 for enemy in (ORC, IMP)]
        orc, imp = (answer["values"]["player.hp"] for answer in alone)
        for rows in ENEMIES, cases(Orc={"enemy": ORC}, Imp={"enemy": IMP}), cases(Orc={}, Imp={"enemy": IMP}):
            with self.subTest(rows):
                self.assertEqual(self.publish("other", vary="player.hp", for_each=rows),
                                 {"Orc.player.hp": orc, "Imp.player.hp": imp})
                self.assert_problem(self.export("other"), 422, "values", "player.hp")
                self.assertEqual(self.export("other&unmatched=skip").raw, SHEET)

    def test_a_value_of_the_replaced_unit_is_its_stat(self):
        values = self.publish("own", vary="enemy.hp", for_each=ENEMIES)
        self.assertEqual((sorted(values), values["Orc.hp"]), (["Imp.hp", "Orc.hp"], 139))
        self.assertEqual(self.export("own").raw, b"name,hp,atk\nOrc,139,9\nImp,%d,12\n" % values["Imp.hp"])

    def test_a_maximum_that_hp_carried_is_published_with_it(self):
        full = {"hp": 100, "max_hp": 100}
        self.assertEqual(self.publish("full", scenario=duel(enemy=full), vary="enemy.hp"),
                         {"enemy.hp": 139, "enemy.max_hp": 139})
        rows = {"path": "enemy", "values": [ORC | full, ORC | {"name": "Imp", "hp": 200, "max_hp": 200}]}
        self.assertEqual(self.publish("rows", vary="enemy.hp", for_each=rows),
                         {"Orc.hp": 139, "Orc.max_hp": 139, "Imp.hp": 139})

    def test_the_maximum_of_another_unit_reaches_no_cell(self):
        values = self.publish("hero", scenario=duel(player={"hp": 50, "max_hp": 50}), vary="player.hp",
                              for_each=cases(Orc={"enemy.atk": 10}))
        self.assertEqual(values["Orc.max_hp"], values["Orc.hp"])
        sheet = b"name,hp,max hp\nOrc,9,9\n"
        self.assertEqual(self.export("hero&unmatched=skip", sheet).raw, sheet)

    def test_the_members_of_a_side_are_told_apart(self):
        scenario = ONE_BLOW | {"enemy": [{"name": "Boss", "hp": 1, "atk": 9}, {"name": "Bat", "hp": 1, "atk": 9}]}
        rows = {"path": "enemy.1", "values": [{"name": "Imp", "hp": 1, "atk": 9}]}
        for path, key in ("enemy.Boss.hp", "Imp.enemy.Boss.hp"), ("enemy.1.hp", "Imp.hp"):
            job = self.tune(scenario=scenario, vary={"path": path, "values": [1, 2]}, for_each=rows)
            self.assertEqual(list(self.put("side", {"job": job, "accept": ["unreachable"]}).json["values"]), [key])

    def test_other_keys_stay_and_export_goes_by_their_evidence(self):
        by_param = duel(player={"hp": "=params.hp"}, params={"hp": 100})
        for request in ({"vary": "player.hp", "for_each": cases(Orc={"enemy.atk": 10})},
                        {"scenario": by_param, "vary": "params.hp", "for_each": cases(Orc={"enemy": ORC})}):
            with self.subTest(request):
                self.assertEqual(list(self.publish("doubt", **request)), ["Orc.hp"])
                self.put("promoted", {"from": "doubt"})
                self.assert_problem(self.export("promoted"), 422, "values", "Orc.hp", request["vary"])
                self.assertEqual(self.export("promoted&unmatched=skip").raw, SHEET)
        self.put("doubt", {"values": {"Orc.hp": 150}})
        self.assertEqual(self.export("doubt").raw, SHEET.replace(b"140,9", b"150,9"))

    def test_no_case_carries_another_units_value_into_its_row(self):
        by_param = duel(enemy={"atk": "=params.atk"}, params={"atk": 9})
        pair = duel() | {"enemy": [ORC | {"hp": 50}, IMP | {"hp": 50}]}
        for request in ({"for_each": cases(Orc={}, Imp={"enemy.atk": 12})},
                        {"for_each": cases(Orc={"enemy.atk": 10, "player.atk": 13})},
                        {"for_each": cases(Orc={"params.atk": 10}), "scenario": by_param},
                        {"for_each": cases(Orc={}), "scenario": pair, "vary": "enemy.Imp.hp", "method": "sampled"}):
            with self.subTest(request):
                self.assertIn("Orc.hp", self.publish("stray", **{"vary": "player.hp"} | request))
                self.assertEqual(self.export("stray&unmatched=skip").raw, SHEET)

    def test_cases_of_heroes_reach_the_heroes_rows(self):
        values = self.publish("heroes", vary="player.hp", for_each=cases(Monk={}, Mage={"player.atk": 15}))
        self.assertEqual(self.export("heroes", b"name,hp\nMonk,1\nMage,1\n").raw,
                         b"name,hp\nMonk,101\nMage,%d\n" % values["Mage.hp"])

    def test_a_row_that_is_a_number_is_no_id(self):
        self.assertEqual(self.publish("number", vary="enemy.hp", for_each={"path": "enemy.atk", "values": [9]}),
                         {"9.hp": 139})
        self.assert_problem(self.export("number", b"id,name,hp\n9,Bat,30\n"), 422, "values", "9.hp")

    def test_a_key_that_names_two_cells_is_refused(self):
        self.put("twice", {"values": {"Orc.fire.res": 5}})
        reply = self.export("twice", b"name,hp,res,fire.res\nOrc,1,2,3\nOrc.fire,4,6,7\n")
        self.assert_problem(reply, 422, "values", "more than one cell")

    def test_a_cell_that_says_true_takes_no_number(self):
        self.put("truth", {"values": {"Orc.boss": 0}})
        self.assert_problem(self.export("truth", b"name,hp,boss\nOrc,1,TRUE\n"), 422, "values", "holds text")

    def test_a_dry_run_gives_the_outcome_and_stores_nothing(self):
        body = {"job": self.tune(), "merge": True}
        self.assertEqual(self.put("dry", body | {"dry_run": True}).status, 200)
        self.assert_problem(self.server.call("GET", "/v1/values/dry"), 404)
        self.put("dry", {"values": {"gold": 5}})
        self.assertEqual(self.put("dry", body | {"dry_run": True}).json["values"], {"enemy.hp": 139, "gold": 5})
        self.assertEqual(self.put("dry", body).json["version"], 2)

    def test_a_job_is_the_evidence_for_only_the_given_values_that_it_chose(self):
        job = self.tune(scenario=ONE_BLOW, target=0.75, vary="player.acc")
        for name, values, cited in [("same", {"player.acc": 0.75, "gold": 5}, ["player.acc"]),
                                    ("rounded", {"player.acc": 0.8}, []), ("text", {"player.acc": "0.75"}, [])]:
            self.assertEqual(self.put(name, {"values": values, "evidence": job}).json["values"], values)
            evidence = self.server.call("GET", f"/v1/values/{name}/evidence").json
            self.assertEqual(list(evidence["sources"]), cited)
            self.assertEqual(len(evidence["tunes"]), len(cited))
            self.assertEqual(evidence["origin"], {"job": job} if cited else {})
        self.assert_problem(self.put("same", {"values": {}, "evidence": "gone"}), 422, "evidence", "no job")
        self.assert_problem(self.put("same", {"job": job, "evidence": job}), 422, "evidence", "only with 'values'")

    def test_a_flag_may_have_a_slash(self):
        self.put("slash", {"values": {"area/1.hp": 7}})
        self.assertEqual(self.server.call("POST", "/ofrep/v1/evaluate/flags/slash.area%2F1.hp", {}).json["value"], 7)


class NumberTypes(Publishing):
    VALUES = {"hp": 140, "mult": 2.0, "zero": 0.0, "big": 1e21, "text": "2.0 \" 3", "deep": [1, 1.0, {"a": -3.0}]}

    def test_a_type_lasts_through_history_merge_rollback_promotion_and_ofrep(self):
        self.assert_typed(self.put("a", {"values": self.VALUES}).json["values"], self.VALUES)
        self.assert_typed(self.put("a", {"values": {"mult": 3}, "merge": True}).json["values"],
                          self.VALUES | {"mult": 3})
        self.server.call("POST", "/v1/values/a/rollback", {"version": 1})
        self.put("b", {"from": "a"})
        for rest in "a", "a?version=1", "b", "b/evidence":
            self.assert_typed(self.server.call("GET", f"/v1/values/{rest}").json["values"], self.VALUES)
        flags = self.server.call("POST", "/ofrep/v1/evaluate/flags", {}).json["flags"]
        self.assert_typed({flag["key"][2:]: flag["value"] for flag in flags if flag["variant"] == "b@1"}, self.VALUES)

    def test_a_type_lasts_through_a_restart(self):
        server = Server()
        self.addCleanup(server.stop)
        server.call("PUT", "/v1/values/live", {"values": self.VALUES})
        server.kill()
        server.start()
        for key, value in self.VALUES.items():
            self.assert_typed(server.call("POST", f"/ofrep/v1/evaluate/flags/live.{key}", {}).json["value"], value)

    def test_a_tuned_chance_or_multiplier_is_a_float_even_when_whole(self):
        self.assert_typed(self.publish("chance", scenario=ONE_BLOW, target=1, vary="player.acc"), {"player.acc": 1.0})
        # Half the blows are critical, and only one that is doubled kills.
        scenario = {"player": {"hp": 1, "atk": 10, "variance": 0, "crit": 0.5, "crit_mult": 1},
                    "enemy": {"hp": 20, "atk": 9}}
        vary = {"path": "player.crit_mult", "values": [1, 2]}
        self.assert_typed(self.publish("mult", scenario=scenario, target=0.5, vary=vary), {"player.crit_mult": 2.0})
        self.assert_typed(self.publish("stat"), {"enemy.hp": 139})

    def test_a_tune_keeps_the_type_of_a_key_that_the_set_has(self):
        self.put("kept", {"values": {"enemy.hp": 150.0}})
        self.assert_typed(self.publish("kept"), {"enemy.hp": 139.0})
        self.put("kept", {"values": {"player.acc": 0}})
        self.assert_typed(self.publish("kept", scenario=ONE_BLOW, target=1, vary="player.acc"), {"player.acc": 1})
        reply = self.put("kept", {"job": self.tune(scenario=ONE_BLOW, vary="player.acc")})
        self.assert_problem(reply, 422, "job", "player.acc", "integer", "1.0")


class Verdicts(Publishing):
    def test_a_stalemate_is_not_published(self):
        job = self.tune(scenario=duel(player={"hp": 5000}, enemy={"atk": 0}))
        self.assert_problem(self.put("stalemate", {"job": job}), 422, "job", "unreachable")

    def test_a_tune_on_the_wrong_side_of_its_pick_is_not_published(self):
        job = self.tune(scenario=ONE_BLOW, pick="at_least", vary={"path": "player.acc", "values": [0.5, 0.699]})
        self.assert_problem(self.put("pick", {"job": job}), 422, "job")

    def test_an_earlier_releases_tune_of_a_slip_is_not_published(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        marked = {"mark": 3}
        with Server("--data", folder) as self.server:
            sound = self.tune(for_each=ENEMIES)
            slips = [self.tune(scenario=duel(enemy=marked)),
                     self.tune(for_each=ENEMIES | {"values": [ORC, IMP | marked]})]
        # As 1.0.0 stored them: it gave no `types`, and let a defence go unread.
        with contextlib.closing(sqlite3.connect(f"{folder}/tenbin.db")) as store, store:
            for table, column in ("job_requests", "request"), ("job_endings", "ending"), ("job_chunks", "row_text"):
                store.execute(f"UPDATE {table} SET {column} = replace(replace({column}, ?, ?), ?, ?)",
                              ('"mark"', '"def"', '"types"', '"other"'))
        with Server("--data", folder) as self.server:
            self.assertEqual(self.put("old", {"job": sound}).json["values"]["Orc.hp"], 139)
            for job in slips:
                self.assert_problem(self.put("old", {"job": job}), 422, "job", "earlier release", "enemy.def")
