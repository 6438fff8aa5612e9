"""Learned players in every analysis. The duel is small, so `optimal` play gives the right answers exactly."""

import contextlib
import csv
import io
import json
import sqlite3
import tempfile
import unittest
from pathlib import Path

from client import SANITIZED, Server, command, without_provenance
from jobs import JobTest

QUICK = {"learning": 0.05, "trials": 500}
slow = unittest.skipIf(SANITIZED, "trains players in full")


def duel(policy="learned", actions=("attack", "fire", "heal"), **player):
    return {"player": {"hp": 40, "mp": 9, "policy": {policy: list(actions)}} | player,
            "enemy": {"hp": 80, "policy": ["claw"]}, "rules": {"max_turns": 30},
            "actions": {"attack": {"hit": "chance(0.9)", "damage": "d4+4"},
                        "fire": {"cost": {"mp": 3}, "damage": "d4+8"}, "heal": {"cost": {"mp": 3}, "heal": 28},
                        "claw": {"hit": "chance(0.9)", "damage": "chance(0.2)?13:d4+4"}}}


def game(policy="learned", **health):
    scenario = duel(policy)
    enemy = scenario.pop("enemy")
    return scenario | {"units": {name: enemy | {"hp": hp} for name, hp in health.items()},
                       "encounters": [{"id": name, "enemy": name, "target": [0.45, 0.55]} for name in health]}


def answer_of(analysis, request, *flags):
    run = command(analysis, "-", *flags, request=request)
    assert run.stdout, run.stderr
    return json.loads(run.stdout)


def best_win_rate(**changes):
    return answer_of("evaluate", {"scenario": duel("optimal"), "set": changes})["metrics"]["win_rate"]


class Requests(JobTest):
    def test_effort_is_checked(self):
        for learning, path in (0, "learning"), ({"effort": 101}, "learning.effort"), ({"sead": 1}, "learning.sead"):
            self.assert_refused("evaluate", {"scenario": duel(), "learning": learning}, path)

    def test_the_answer_says_what_learning_cost(self):
        learning = self.server.ask("evaluate", {"scenario": duel()} | QUICK)["learning"]
        self.assertEqual(learning["players"], 1)
        row = next(csv.DictReader(io.StringIO(
            self.server.post("evaluate?format=csv", {"scenario": duel()} | QUICK).text.lstrip("\ufeff"))))
        self.assertEqual(int(row["learning.fights"]), learning["fights"])

    def test_one_player_serves_every_skill_level(self):
        scenario = game(orc=70, ogre=80) | {"params": {"slip": 0}}
        scenario["player"]["mistakes"] = "=params.slip"
        for path in "params.slip", "player.mistakes":
            answer = answer_of("survey", {"scenario": scenario, "vary": {"path": path, "values": [0, 0.5, 1]}} | QUICK)
            self.assertEqual(answer["learning"]["players"], 2)
            rates = [row["metrics"]["win_rate"] for row in answer["rows"][:3]]
            self.assertGreater(rates[0], rates[2])

    @slow
    def test_skill_may_be_any_axis_and_need_not_be_written(self):
        scenario = game(orc=60)
        scenario["player"] = [scenario["player"]]
        vary = [{"path": "player.*.mistakes", "values": [0, 0.2, 0.4]}, {"path": "units.orc.hp", "values": [60, 64]}]
        self.assertEqual(answer_of("survey", {"scenario": scenario, "vary": vary} | QUICK)["learning"]["players"], 2)

    @slow
    def test_one_player_serves_every_seed_and_pilot(self):
        for analysis, more in (("convergence", {"sizes": [100], "seeds": [1, 2, 3]}), ("evaluate", {"precision": 0.05}),
                               ("replay", {"find": "loss"})):
            answer = self.server.ask(analysis, {"scenario": duel(), "learning": 0.05} | more)
            self.assertEqual(answer["learning"]["players"], 1, analysis)

    @slow
    def test_a_table_is_the_same_on_any_threads_and_in_pieces(self):
        request = {"scenario": duel(), "vary": {"path": "enemy.hp", "from": 70, "to": 82, "step": 2}} | QUICK
        alone, shared = (without_provenance(answer_of("table", request, "--threads", n)) for n in ("1", "3"))
        self.assertEqual(alone, shared)
        self.assertEqual(without_provenance(self.result(self.submit("table", request)).json), alone)

    def test_matchups_train_the_roster_and_refuse_a_learned_enemy(self):
        scenario = duel()
        hero, wolf = scenario.pop("player") | {"name": "hero"}, scenario.pop("enemy") | {"name": "wolf"}
        answer = self.server.ask("matchups", {"scenario": scenario, "roster": [hero], "against": [wolf]} | QUICK)
        self.assertEqual(answer["learning"]["players"], 1)
        reply = self.server.post("matchups", {"scenario": scenario, "roster": [hero, wolf]} | QUICK)
        self.assertEqual(reply.status, 422)
        self.assertTrue(reply.json["path"].startswith("roster.0.policy"), reply.text)

    @slow
    def test_training_noise_is_no_significant_change(self):
        """A limit of 31 turns is never reached, but it makes another player, and at this effort a very unlike one."""
        cases = [{"name": str(turns), "set": {"rules.max_turns": turns}} for turns in range(30, 34)]
        request = {"scenario": duel(), "learning": 0.05, "trials": 10000}
        answer = answer_of("compare", request | {"cases": cases, "expect": "increasing"})
        self.assertEqual([case["significant"] for case in answer["cases"][1:]], [False] * 3)
        self.assertEqual(answer["inversions"], [])
        rows = self.server.ask("impact", request | {"patch": {"rules.max_turns": 31}})["rows"]
        self.assertFalse(rows[0]["significant"])

    def test_slight_nudges_keep_the_player(self):
        request = {"scenario": duel(), "set": {"enemy.hp": 60}, "vary": ["enemy.hp", "player.hp"]} | QUICK
        answer = answer_of("sensitivity", request | {"trials": 2000})
        self.assertEqual(answer["learning"]["players"], 1)
        self.assertTrue(all(effect["up"]["significant"] for effect in answer["effects"]))


class Jobs(JobTest):
    LONG = {"scenario": duel(), "learning": 100}

    def test_a_direct_request_that_cannot_finish_is_refused_on_its_pace(self):
        request = self.LONG | {"vary": {"path": "enemy.hp", "from": 60, "to": 100}}
        self.assertEqual(self.assert_refused("table", request, "", "at its pace")["code"], "use_a_job")

    def test_training_shows_progress_and_stops(self):
        job = self.submit("evaluate", self.LONG)
        self.until_past(job, self.until_past(job, 0))
        self.server.call("POST", f"{job}/cancel")
        self.assertEqual(self.look(job, 20)["state"], "cancelled")

    @slow
    def test_training_goes_on_from_its_checkpoint(self):
        request, folder = {"scenario": duel(), "learning": 2}, self.enterContext(tempfile.TemporaryDirectory())
        with Server("--data", folder, "--threads", "1") as first:
            job = first.call("POST", "/v1/jobs", {"analysis": "evaluate", "request": request}).headers["Location"]
            self.eventually(lambda: (now := first.call("GET", job).json["progress"])["done"] > 0.3 * now["total"])
        with contextlib.closing(sqlite3.connect(f"{folder}/tenbin.db")) as store:
            self.assertGreater(store.execute("SELECT max(length(entries)) FROM job_journal").fetchone()[0], 10000)
        with Server("--data", folder) as second:
            second.call("GET", f"{job}?wait=50")
            self.assertEqual(second.call("GET", f"{job}/result").raw, command("evaluate", "-", request=request).stdout)


@slow
class Adapting(JobTest):
    def test_a_tuned_value_holds_for_best_play(self):
        answer = answer_of("tune", {"scenario": duel(), "set": {"enemy.hp": 30}, "target": 0.5, "learning": 0.3})
        self.assertEqual(answer["status"], "tuned")
        self.assertAlmostEqual(best_win_rate(**answer["values"]), 0.515, delta=0.05)
        self.assertLessEqual(answer["learning"]["players"], 5)
        checked = answer["verification"]
        alone = answer_of("evaluate", {"scenario": duel(), "set": answer["values"], "learning": 0.3})
        self.assertEqual(checked["learning"]["fights"], alone["learning"]["fights"], "both learnt it from nothing")
        self.assertAlmostEqual(checked["metrics"]["win_rate"], alone["metrics"]["win_rate"], delta=0.025)

    def test_a_tune_finds_a_use_that_the_held_player_never_learnt(self):
        """A player who learnt without MP has no use for it, so to that one no amount reaches the target."""
        start = {"player.mp": 0, "enemy.hp": 40}
        least = next(mp for mp in range(10) if best_win_rate(**start | {"player.mp": mp}) >= 0.95)
        answer = answer_of("tune", {"scenario": duel(), "set": start, "vary": {"path": "player.mp", "from": 0, "to": 9},
                                    "target": [0.95, 1], "learning": 0.2, "trials": 4000})
        self.assertEqual((answer["status"], answer["values"]), ("tuned", {"player.mp": least}))

    def test_a_tune_is_corrected_by_the_player_who_checks_it(self):
        """The player that came from a hopeless fight is poor, and settles on an HP at which good play wins 96%."""
        answer = answer_of("tune", {"scenario": duel(), "set": {"enemy.hp": 150}, "target": 0.85, "learning": 0.3})
        self.assertEqual(answer["status"], "tuned")
        self.assertAlmostEqual(best_win_rate(**answer["values"]), 0.865, delta=0.035)

    def test_unreachable_holds_for_a_player_who_learnt_the_end(self):
        answer = answer_of("tune", {"scenario": duel(), "vary": {"path": "player.mp", "from": 0, "to": 6},
                                    "target": 0.9, "learning": 0.3, "trials": 4000})
        self.assertEqual((answer["status"], answer["values"]), ("unreachable", {"player.mp": 6}))
        self.assertAlmostEqual(answer["metrics"]["win_rate"], best_win_rate(**answer["values"]), delta=0.04)

    def test_an_easy_fight_is_not_dragged_out(self):
        """Guarding is safe and wins nothing, so a good player is done sooner than one who only attacks."""
        scenario = json.loads((Path(__file__).parent.parent / "bench/scenarios/dragon.json").read_bytes())
        scenario["enemy"] = [foe | {"hp": foe["hp"] / 2, "atk": foe["atk"] / 2} for foe in scenario["enemy"]]
        learnt = answer_of("evaluate", {"scenario": scenario, "trials": 1000})["metrics"]
        scenario["player"] = [hero | {"policy": ["attack"]} for hero in scenario["player"]]
        plain = answer_of("evaluate", {"scenario": scenario, "trials": 1000})["metrics"]
        self.assertGreater(learnt["win_rate"], 0.995)
        self.assertLess(learnt["avg_turns"], plain["avg_turns_to_win"])

    def test_a_balance_holds_for_best_play(self):
        request = {"scenario": game(orc=55, ogre=110), "vary": ["units.*.hp"], "trials": 4000, "learning": 0.3}
        answer = answer_of("balance", request)
        self.assertEqual(answer["status"], "tuned")
        for hp in answer["values"].values():
            self.assertAlmostEqual(best_win_rate(**{"enemy.hp": hp}), 0.515, delta=0.065)

    def test_a_fair_value_holds_for_best_play(self):
        request = {"scenario": game(orc=40), "fair": {"path": "units.orc.hp", "target": 0.5}, "trials": 4000}
        fair = answer_of("survey", request | {"learning": 0.3})["rows"][0]["fair"]
        self.assertAlmostEqual(best_win_rate(**{"enemy.hp": fair}), 0.53, delta=0.05)

    def test_worth_is_what_best_play_loses(self):
        scenario = duel(actions=("attack", "fire", "heal", "nova"))
        scenario["actions"]["nova"] = {"cost": {"mp": 99}, "damage": 99}
        answer = answer_of("worth", {"scenario": scenario, "learning": 0.3, "trials": 4000})
        found = {action["name"]: action for action in answer["actions"]}
        loss = best_win_rate() - best_win_rate(**{"rules.banned": ["heal"]})
        self.assertAlmostEqual(found["heal"]["worth"], loss, delta=0.04)
        self.assertEqual((found["heal"]["verdict"], found["nova"]["verdict"]), ("essential", "unused"))
