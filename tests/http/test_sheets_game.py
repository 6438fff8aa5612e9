"""A whole game from a roster and a sheet of encounters, and its balanced values back in the roster."""

import csv
import datetime
import io
import json
import urllib.parse

from client import ServerTest, command
from contract import ROOT
from test_sheets import workbook

ROSTER = "name,hp,atk\nHero,30,5\nSlime,6,2\nOgre,34,5\nWolf,11,3\nスライム,6,2\nオーガ,34,5\nとかげ,5,1\n" \
         'Slime 2,9,2\n"Knight, Dark",9,2\nWolf+,20,4\nXorn,9,2\n'
SLIMES = {"$unit": "Slime", "count": 3}

# The hero kills in one blow or is killed by the reply, so the win rate is the hero's accuracy.
ONE_BLOW = "name,hp,atk,acc\nHero,1,9,0.5\norc,1,9,1\nrat,1,9,1\n"


def table(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


class GameTest(ServerTest):
    def send(self, encounters, roster=ROSTER, **options):
        body = b""
        for name, file in (("file", roster), ("encounters", encounters)):
            if file is not None:
                body += f'--cut\r\nContent-Disposition: form-data; name="{name}"; filename="a"\r\n\r\n'.encode()
                body += (file.encode() if isinstance(file, str) else file) + b"\r\n"
        return self.server.call("POST", "/v1/import?" + urllib.parse.urlencode(options, doseq=True),
                                body + b"--cut--\r\n", {"Content-Type": "multipart/form-data; boundary=cut"})

    def game(self, encounters, roster=ROSTER, **options):
        reply = self.send(encounters, roster, **options)
        self.assertEqual(reply.status, 200, reply.text)
        return reply.json["scenario"]


class Reading(GameTest):
    def first(self, *rows, **options):
        encounter = self.game(table(*rows), **options)["encounters"][0]
        return {key: value for key, value in encounter.items() if key != "id"}

    def test_enemies_are_read_as_designers_type_them(self):
        japanese = [{"$unit": "スライム", "count": 3}, "オーガ"]
        for texts, side in (
                (("slime x3, ogre", "3x slime + Ogre", "3 slimes and ogre", "Slime×3；Ogre", "slime (x3)\nogre",
                  "SLIME*3 & 1 ogre,", "ｓｌｉｍｅ　ｘ３，ｏｇｒｅ", "3 x slimes, ogre x 1"), [SLIMES, "Ogre"]),
                (("スライム×3、オーガ", "ｽﾗｲﾑ×３､ｵｰｶﾞ", "スライム3体とオーガ", "3匹のスライム、オーガ"), japanese),
                (("オーガ、とかげ", "オーガととかげ"), ["オーガ", "とかげ"]),
                (("Slime 2, Knight, Dark, Wolf+", "slime_2 + knight, dark + wolf+"),
                 ["Slime 2", "Knight, Dark", "Wolf+"]),
                (("2 wolves", "wolf x2"), {"$unit": "Wolf", "count": 2}),
                (("2 xorns",), {"$unit": "Xorn", "count": 2})):
            for text in texts:
                self.assertEqual(self.first(["enemies"], [text]), {"enemy": side}, text)

    def test_waves_and_columns_of_enemies(self):
        for rows in ((["enemies"], ["slime x3 > ogre"]), (["waves"], ["3 slimes / ogre"]),
                     (["Wave 1", "Wave 2", "Wave 3"], ["slime x3", "ogre", ""]), (["敵"], ["slime×3→ogre"])):
            self.assertEqual(self.first(*rows), {"waves": [SLIMES, "Ogre"]}, rows)
        self.assertEqual(self.first(["Enemy 1", "Count 1", "Enemy 2", "Count 2"], ["slime", 3, "ogre", 1]),
                         {"enemy": [SLIMES, "Ogre"]})

    def test_targets_are_read_as_designers_type_them(self):
        for texts, target in ((("80-90%", "80〜90%", "８０～９０％", "80% - 90%", "0.8–0.9", "0,8-0,9", "80 to 90", "85±5%",
                                "[0.8, 0.9]"), [0.8, 0.9]),
                              ((">=0.9", "≥ 90%", "90%以上", "90%+", "90%〜"), [0.9, 1]), (("<=20%", "20%以下"), [0, 0.2]),
                              (("60%", "0.6", "60", "約60%"), 0.6), (("1", "100%"), 1)):
            for text in texts:
                self.assertEqual(self.first(["enemies", "target"], ["ogre", text])["target"], target, text)
        self.assertEqual(self.first(["enemies", "target", "turns"], ["ogre", "60%", "5-8"])["target"],
                         {"win_rate": 0.6, "avg_turns": [5, 8]})

    def test_a_guess_that_could_change_a_number_is_refused_at_its_cell(self):
        head = "id,enemies,target\n"
        for sheet, cell, words in (
                (head + "a,slme x3,", "B2", "did you mean 'Slime'"), (head + "a,スライモ×3,", "B2", "'スライム'"),
                (head + "a,slimes,", "B2", "how many"), (head + "a,ogre 3,", "B2", "'Ogre'"),
                (head + "a,ogre x0,", "B2", "1 to 32"), (head + "a,ogre x1-3,", "B2", "no unit"),
                (head + "a,slime / ogre,", "B2", "no unit"), (head + "a,,80%", "B2", "no enemies"),
                (head + "a,slime x3, ogre,80%", "C2", "quotes"), (head + "a,ogre,90-80%", "C2", "low to high"),
                (head + "a,ogre,0.8-90%", "C2", "may be"), (head + "a,ogre,80\nb,ogre,1", "C3", "1% or 100%"),
                (head + "a,ogre,hard", "C2", "not a target"), (head + "a,ogre,120%", "C2", "100"),
                (head + "a,ogre,\na,slime,", "A3", "row 2"), (head + "a,ogre,\n,slime,", "A3", "one row"),
                ("enemies,levle\nogre,2", "B1", "level"), ("enemies,level\nogre,2\nogre,", "B3", "level"),
                ("enemies,level\nogre,2-3", "B2", "level"), ('waves\n"slime, ogre"', "A2", "one wave or several"),
                ("enemies,notes,more\nslime, ogre,x", "B2", "quotes"), ("enemies,count\nslime x2,3", "B2", "count")):
            self.assert_problem(self.send(sheet), 422, f"encounters!{cell}", words)
        self.assert_problem(self.send("enemies\nSlime", ROSTER + "Slime,8,2\n"), 422, "encounters!A2", "more than one")

    def test_what_the_sheets_leave_unsaid_is_asked_for(self):
        self.assert_problem(self.send("enemies\nrat", "name,hp\nAria,5\nrat,5"), 422, "player", "player=NAME")
        self.assert_problem(self.send("enemies\nogre", player="Herro"), 422, "player", "'Hero'")
        self.assert_problem(self.send("enemies,level\nogre,2"), 422, "growth", "growth=hp:12")
        self.assert_problem(self.send("enemies\nogre", growth="akt:2"), 422, "growth", "'atk'")
        self.assert_problem(self.send("enemies\nrat", "name,hp,atk,def\nHero,5,2,1\nrat,5,2,0"), 422, "damage", "b.def")
        self.assert_problem(self.send("enemies\nrat", "name,hp,hp growth\nHero,5,1\nrat,5,1"), 422, "C3", "enemy")
        self.assert_problem(self.send(None, player="Hero"), 422, "encounters", "second file")

    def test_a_tag_has_one_spelling(self):
        game = self.game("enemies,tags\nogre,early\nogre,Early.\nogre,ｅａｒｌｙ")
        self.assertEqual([each["tags"] for each in game["encounters"]], [["early"]] * 3)

    def test_japanese_sheets_in_shift_jis(self):
        roster = "名前,体力,攻撃力,HP成長\r\n勇者,30,5,4\r\nスライム,6,2,\r\n".encode("cp932")
        sheet = "第1章,,,,\r\n番号,戦闘名,敵編成,想定レベル,目標勝率\r\n1,沼,スライム×３,Lv.２,８０～９０％\r\n".encode("cp932")
        self.assertEqual(self.game(sheet, roster)["encounters"], [
            {"id": "1", "name": "沼", "enemy": {"$unit": "スライム", "count": 3}, "set": {"params.level": 2},
             "target": [0.8, 0.9]}])

    def test_two_worksheets_of_a_workbook(self):
        units = list(csv.reader(io.StringIO(ROSTER)))
        fights = [["id", "enemies", "target", "tags"], ["a", "slime x3", 0.6, "early, cave"], ["-- act 2 --"]]
        reply = self.send(None, workbook({"C2": "0%"}, Fights=fights, Units=units), player="Hero")
        self.assertEqual(reply.json["scenario"]["encounters"],
                         [{"id": "a", "tags": ["early", "cave"], "enemy": SLIMES, "target": 0.6}])
        self.assertEqual((reply.json["warnings"], [row["row"] for row in reply.json["encounters"]["skipped"]]),
                         ([], [3]))
        fights[1][2] = datetime.date(2026, 5, 8)
        self.assert_problem(self.send(None, workbook(Units=units, Fights=fights), player="Hero"), 422,
                            "encounters!C2", "date")


class Playing(GameTest):
    def play(self, game, **more):
        return self.server.ask("evaluate", {"scenario": game, "encounter": "a"} | more)

    def job(self, analysis, **request):
        submitted = self.server.call("POST", "/v1/jobs", {"analysis": analysis, "request": request})
        self.assertEqual(submitted.status, 202, submitted.text)
        self.assertEqual(self.server.call("GET", f"/v1/jobs/{submitted.json['id']}?wait=50").json["state"], "succeeded")
        return submitted.json["id"]

    def publish(self, name, job, **more):
        reply = self.server.call("PUT", f"/v1/values/{name}", {"job": job} | more)
        self.assertLess(reply.status, 300, reply.text)
        self.assertEqual(self.server.call("GET", f"/v1/values/{name}/evidence").status, 200)
        return reply.json["values"]

    def export(self, name, roster):
        return self.server.call("POST", f"/v1/export?values={name}", roster.encode())

    def test_level_and_damage_are_those_of_the_sheets(self):
        roster = "name,lv,hp,atk,def,atk/lv\nHero,2,100,10,1,3\nogre,,60,3,4,\n"
        game = self.game("id,enemies,level\na,ogre,4", roster, growth="hp:10%", damage="a.atk - b.def",
                         mode="hard:enemy.*.hp*2")
        # At level 4 the hero has 120 HP and deals 16 - 4. The ogre deals 3 - 1, in every turn but the last.
        for mode, turns in (({}, 5), ({"mode": "hard"}, 10)):
            metrics = self.play(game, **mode)["metrics"]
            self.assertEqual((metrics["avg_turns"], metrics["avg_hp_left"]), (turns, 120 - 2 * (turns - 1)))

    def test_a_maximum_grows_with_hp(self):
        game = self.game("id,enemies,level\na,rat,3", "name,hp,max hp,atk\nHero,10,10,9\nrat,1,1,1", growth="hp:5")
        self.assertEqual(self.play(game)["metrics"]["avg_hp_left"], 20)

    def test_crits_still_count_under_a_damage_formula(self):
        game = self.game("id,enemies\na,rat", "name,hp,atk,crit\nHero,1,5,25%\nrat,10,9,0%", damage="a.atk")
        self.assertAlmostEqual(self.play(game)["metrics"]["win_rate"], 0.25)

    def test_a_slip_in_a_formula_is_refused_at_its_option(self):
        self.assert_problem(self.send("enemies\nogre", damage="a.atack"), 422, "damage", "atk")
        self.assert_problem(self.send("enemies\nogre", mode="hard:enemy.*.hpp*2"), 422, "mode", "'hp'")

    def test_the_command_prints_a_scenario(self):
        sheets = ROOT / "examples/sheets"
        done = command("import", sheets / "roster.csv", "--encounters", sheets / "encounters.csv",
                       "--damage", "max(1, a.atk - b.def)")
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        self.assertEqual(self.play(json.loads(done.stdout), encounter="road")["warnings"], [])

    def test_a_tuned_unit_is_published_under_its_name(self):
        game = self.game("id,enemies\norc,rat", ONE_BLOW)
        job = self.job("tune", scenario=game, encounter="orc", vary="units.Hero.acc", target=0.7)
        self.assertEqual(self.publish("one", job), {"Hero.acc": 0.7})
        self.assertEqual(self.export("one", ONE_BLOW).text, ONE_BLOW.replace("0.5", "0.7"))

    def test_a_stat_tuned_at_one_level_is_not_the_rosters(self):
        game = self.game("id,enemies,level\na,rat,3", ONE_BLOW, growth="acc:5%")
        vary = {"path": "units.Hero.acc", "values": [0.5, 0.7]}
        job = self.job("tune", scenario=game, encounter="a", vary=vary, target=0.7)
        self.assertEqual(self.publish("grown", job), {"units.Hero.acc": 0.7})
        self.assert_problem(self.export("grown", ONE_BLOW), 422, "values", "units.Hero.acc")

    def test_a_row_called_as_a_unit_does_not_reach_that_unit(self):
        game = self.game("id,enemies\norc,rat", ONE_BLOW)
        for path, key in (("units.Hero.acc", "orc.Hero.acc"), ("player.acc", "orc.player.acc")):
            job = self.job("tune", scenario=game, for_each={"encounters": "*"}, vary=path, target=0.7)
            self.assertEqual(self.publish("rows", job), {key: 0.7})
            self.assert_problem(self.export("rows", ONE_BLOW), 422, "values", key)

    def test_a_row_that_is_a_unit_reaches_only_its_own_stats(self):
        units = {"hero": {"hp": 1, "atk": 9, "acc": 0.5}, "orc": {"hp": 1, "atk": 9, "acc": 0.5}}
        request = {"scenario": {"units": units, "player": "hero", "enemy": "orc"}, "target": 0.8,
                   "for_each": {"path": "enemy", "values": ["orc"]}}
        for path, key in (("enemy.acc", "orc.acc"), ("player.acc", "orc.player.acc")):
            self.assertEqual(list(self.publish("own", self.job("tune", vary=path, **request))), [key])

    def test_a_raised_hp_takes_its_maximum_along(self):
        units = {"hero": {"hp": 99, "atk": 1, "variance": 0}, "orc": {"hp": 5, "max_hp": 5, "atk": 1}}
        game = {"units": units, "player": "hero", "encounters": [{"id": "a", "enemy": "orc"}]}
        job = self.job("tune", scenario=game, encounter="a", vary="units.orc.hp", target={"avg_turns": 8})
        self.assertEqual(self.publish("most", job), {"orc.hp": 8, "orc.max_hp": 8})

    def test_a_balance_goes_back_into_the_roster(self):
        roster = "Name;HP;Attack\r\nHero;99;1\r\nSt. Orc;5;1\r\nrat;3;1\r\nunmet;7;1\r\n"
        game = self.game("id,enemies,turns\na,St. Orc,8\nb,2 rats,4", roster, damage="a.atk")
        vary = ["units.St\\. Orc.hp", "units.rat.hp", "units.unmet.hp"]
        self.server.call("PUT", "/v1/values/live", {"values": {"rat.hp": 3.0}})
        values = self.publish("live", self.job("balance", scenario=game, vary=vary))
        self.assertEqual(json.dumps(values), '{"St. Orc.hp": 8, "rat.hp": 2.0, "unmet.hp": 7}')
        self.assertEqual(self.export("live", roster).text, roster.replace(";5;", ";8;").replace(";3;", ";2;"))

    def test_a_conflict_is_published_only_if_accepted(self):
        game = self.game("id,enemies,target\na,orc,90%\nb,orc,30%", ONE_BLOW)
        job = self.job("balance", scenario=game, vary=["units.Hero.acc"])
        self.assert_problem(self.server.call("PUT", "/v1/values/torn", {"job": job}), 422, "job", '["conflict"]')
        self.assertEqual(list(self.publish("torn", job, accept=["conflict"])), ["Hero.acc"])
