"""Analyses of a studio's own program. Expected figures are worked out from the seeds that the program was sent."""

import functools
import json
import shutil
import statistics
import unittest

from client import SANITIZED, Server, command, without_provenance
from contract import ROOT
from jobs import JobTest
from simulators import Program, scenario

EXAMPLES = ROOT / "examples/simulators"


class SimulatorTest(JobTest):
    @classmethod
    def setUpClass(cls):
        cls.program = cls.enterClassContext(Program())
        cls.flags = (*cls.program.flags, "--threads", "2", *cls.flags)
        super().setUpClass()

    def setUp(self):
        self.program.release("v1")
        self.program.take_seeds()

    def evaluate(self, trials=500, **params):
        return self.server.ask("evaluate", {"scenario": scenario(**params), "trials": trials})

    def lucks(self):
        return [seed / 2**32 for seed in set(self.program.take_seeds())]


class Figures(SimulatorTest):
    def test_each_field_is_a_metric_over_the_trials_that_have_it(self):
        answer, lucks = self.evaluate(9000, p=0.3, rare=0.001), self.lucks()
        self.assertEqual(len(lucks), 9000)
        self.assertEqual(list(answer["metrics"]), ["win_rate", "avg_luck", "avg_rare"])
        self.assertAlmostEqual(answer["metrics"]["win_rate"], sum(luck < 0.3 for luck in lucks) / 9000, 9)
        self.assertAlmostEqual(answer["metrics"]["avg_luck"], statistics.fmean(lucks), 9)
        self.assertAlmostEqual(statistics.fmean(lucks), 0.5, delta=4 * (12 * 9000) ** -0.5)
        low, high = answer["intervals"]["avg_luck"]
        self.assertAlmostEqual((high - low) / (2 * 1.96 * statistics.stdev(lucks) / 9000**0.5), 1, 2)
        self.assertEqual((answer["metrics"]["avg_rare"], answer["counts"]),
                         (7, {"avg_rare": sum(luck < 0.001 for luck in lucks)}))
        self.assertEqual((answer["provenance"]["simulators"], answer["warnings"]), ({"coin": "v1"}, []))
        self.assertEqual(len(self.program.processes()), 2)

    def test_seats_give_sole_and_shared_first_places(self):
        answer = self.evaluate(seats=["Ann", "花", "Ann"])
        tied = sum(luck < 0.25 for luck in self.lucks()) / 500
        for entry, expected in zip(answer["characters"], [("Ann", 1000, (1 - tied) / 2, 0.5), ("花", 500, 0, tied)]):
            self.assertEqual((entry["name"], entry["matches"]), expected[:2])
            self.assertAlmostEqual(entry["sole_first_rate"], expected[2])
            self.assertAlmostEqual(entry["shared_first_rate"], expected[3])
        self.assertAlmostEqual(answer["seats"][2]["avg_rank"], 1 + 2 * tied)

    def test_threads_batches_and_jobs_change_no_figure(self):
        request = {"scenario": scenario(rare=0.01), "trials": 700, "vary": {"path": "params.p", "values": [0.2, 0.6]}}
        direct = self.server.post("table", request)
        self.assertEqual(self.result(self.submit("table", request)).raw, direct.raw)
        alone = command("table", "-", "--threads", "1", *self.program.flags, request=request)
        self.assertEqual(alone.stdout, direct.raw)
        request["scenario"]["params"]["padding"] = 40_000  # a block of these would be too large an answer
        self.assertEqual(self.server.ask("table", request)["rows"], direct.json["rows"])

    def test_differences_are_paired(self):
        up = self.server.ask("sensitivity", {"scenario": scenario(), "trials": 2000})["effects"][0]["up"]
        self.assertAlmostEqual(up["change"], sum(0.5 <= luck < 0.55 for luck in self.lucks()) / 2000)
        self.assertLess(up["interval"][1] - up["interval"][0], 0.025)  # unpaired, it would be 0.062

    def test_a_tune_is_raced_and_published(self):
        request = {"scenario": scenario(), "vary": "params.p", "target": 0.7, "trials": 5000}
        job = self.submit("tune", request)
        value = self.result(job).json["values"]["params.p"]
        self.assertAlmostEqual(value, 0.7, delta=0.02)
        self.assertLess(len(self.program.take_seeds()), 8 * 5000)
        published = self.server.call("PUT", "/v1/values/live", {"job": job.rpartition("/")[2]})
        self.assertEqual(published.json["values"], {"params.p": value})

    def test_any_field_can_be_steered_by(self):
        request = {"scenario": scenario(rare=0), "vary": {"path": "params.rare", "values": [0, 1]}, "trials": 50}
        answer = self.server.ask("tune", request | {"target": {"avg_rare": 7}})
        self.assertEqual((answer["status"], answer["values"]), ("tuned", {"params.rare": 1}))
        answer = self.server.ask("evaluate", {"scenario": scenario(), "metric": "avg_luk", "trials": 9})
        self.assertIn("did you mean 'avg_luck'", answer["warnings"][0]["message"])

    def test_a_replay_is_the_trial_that_was_sampled(self):
        answer = self.server.ask("replay", {"scenario": scenario(p=0.9), "find": "loss"})
        self.assertEqual((answer["outcome"], answer["log"][0]["text"]), ("loss", "<b>A card</b> is drawn."))
        self.assertEqual(answer["result"], {"win": False, "luck": answer["simulator_seed"] / 2**32})
        self.assertGreater(answer["result"]["luck"], 0.9)

    def test_a_whole_game_is_surveyed_balanced_and_patched(self):
        game = scenario() | {"modes": {"hard": {"params.p": {"$times": 0.5}}}, "encounters": [
            {"id": "gate", "target": [0.7, 0.8]}, {"id": "keep", "set": {"params.p": 0.2}, "target": [0.1, 0.3]}]}
        self.assertLess(self.server.call("PUT", "/v1/scenarios/own", {"scenario": game}).status, 300)
        request = {"scenario": "own", "trials": 600}
        rows = self.server.ask("survey", request | {"vary": {"modes": [None, "hard"]}})["rows"]
        lucks = self.lucks()
        for row, chance in zip(rows, (0.5, 0.25, 0.2, 0.1), strict=True):
            self.assertAlmostEqual(row["metrics"]["win_rate"], sum(luck < chance for luck in lucks) / 600)
        balanced = self.server.ask("balance", request | {"vary": "params.p", "encounters": "gate"})
        self.assertEqual(balanced["status"], "tuned")
        self.assertAlmostEqual(balanced["values"]["params.p"], 0.75, delta=0.07)
        rows = self.server.ask("impact", request | {"patch": {"params.p": 0.6}})["rows"]
        self.assertEqual([row["status"] for row in rows], ["changed", "untouched"])

    def test_a_request_only_names_a_simulator(self):
        self.assertEqual(self.server.call("GET", "/v1/simulators").json, {"simulators": [{"name": "coin"}]})
        request = {"scenario": scenario() | {"simulator": "python3 simulated.py"}}
        self.assert_refused("evaluate", request, "scenario.simulator", "coin")
        reply = self.server.call("POST", "/v1/jobs", {"analysis": "evaluate", "request": request})
        self.assert_problem(reply, 422, "request.scenario.simulator")
        self.assert_refused("evaluate", {"scenario": scenario() | {"command": "ls"}}, "scenario.command")
        self.assertNotIn(b"$", command("evaluate", "-", request=scenario() | {"p": 1}).stderr)
        self.assert_refused("evaluate", {"scenario": scenario(speed=1), "set": {"params.sped": 2}}, None, "'speed'")
        self.assertIn(b"--simulator 'coin=COMMAND'", command("evaluate", "-", request=scenario()).stderr)

    def test_it_is_handed_no_secret(self):
        secrets = {"TENBIN_KEY": "hunter2" * 3, "PGPASSWORD": "hunter2", "DB": "postgresql://a:hunter2@db/x"}
        with Server(*self.program.flags, env=secrets) as server:
            metrics = server.ask("evaluate", {"scenario": scenario(environment=1), "trials": 2})["metrics"]
        self.assertEqual((metrics["avg_secrets"], metrics["avg_files"]), (0, 5))  # 3 streams, the lifeline, the listing


class Faults(SimulatorTest):
    flags = ("--simulator-timeout", "2")

    def test_each_fault_is_explained_and_the_next_request_starts_afresh(self):
        for fault, words in {"crash": "ValueError: the deck is empty", "error": "no such deck", "hang": "in 2 s",
                             "short": "number of its results is 0", "flood": "32 MiB", "endless line": "32 MiB",
                             "huge": "4 MiB", "nan": "NaN", "null": "not an object", "empty": "no number",
                             "number": "neither true nor false", "seats": "needs a `name`", "many": "64 different"
                             }.items():
            with self.subTest(fault):
                request = {"scenario": scenario(fault=fault)}
                problem = self.assert_refused("evaluate", request, "scenario.simulator", words)
                self.assertEqual(problem["code"], "simulator_failed")
                self.eventually(lambda: not self.program.processes())
        self.assertEqual(self.evaluate()["trials"], 500)
        self.assertLess(self.server.peak_megabytes(), 2000 if SANITIZED else 80)

    def test_a_rare_crash_names_the_seed_and_params_that_show_it(self):
        request = {"scenario": scenario(fault="crash", under=0.002)}
        detail = self.assert_refused("evaluate", request, "scenario.simulator", '"under":0.002')["detail"]
        self.assertLess(int(detail.partition("at seed ")[2].partition(":")[0]), 0.002 * 2**32)

    def test_no_analysis_goes_on_past_a_failure(self):
        game = scenario() | {"encounters": [{"id": "a"}, {"id": "b", "set": {"params.fault": "error"}}]}
        self.assert_refused("survey", {"scenario": game, "trials": 9}, None, "no such deck")
        vary = {"path": "params.under", "values": [0, 1]}
        request = {"scenario": scenario(fault="error", under=0), "vary": vary, "target": 0.1, "trials": 9}
        self.assertEqual(self.look(self.submit("tune", request), 30)["error"]["code"], "simulator_failed")

    def test_luck_that_is_not_the_seeds_is_found(self):
        for fault in "unseeded", "mutating":
            problem = self.assert_refused("evaluate", {"scenario": scenario(fault=fault, p=0.01)}, None, "Math.random")
            self.assertEqual(problem["code"], "simulator_not_repeatable")
        self.assertEqual([warning["code"] for warning in self.evaluate(fault="constant")["warnings"]], ["no_variation"])

    def test_a_slow_program_is_given_batches_that_it_can_finish(self):
        self.assertEqual(self.evaluate(20, seconds=0.12)["trials"], 20)

    def test_a_program_that_is_slow_for_each_line_is_given_few(self):
        with Server(*self.program.flags) as server:  # a seed a line would pass the limit of a direct call
            answer = server.ask("evaluate", {"scenario": scenario(seconds_a_line=0.06), "trials": 250})
        self.assertEqual(answer["trials"], 250)

    def test_a_command_that_cannot_start(self):
        ended = command("evaluate", "-", "--simulator", "coin=./absent; true", request=scenario())
        self.assertEqual(ended.returncode, 2)
        self.assertIn(b"'./absent;' cannot be started: no such file", ended.stderr)
        for flag in "node sim.js", "coin=", "coin=node 'sim.js":
            self.assertIn(b"NAME=COMMAND", command("evaluate", "-", "--simulator", flag, request=scenario()).stderr)

    def test_check_says_what_is_wrong(self):
        for params, status, words in (({"p": 0.5}, 0, b"win_rate, avg_luck"), ({}, 1, b"KeyError: 'p'"),
                                      ({"p": 0.5, "fault": "unseeded"}, 1, b"two different results"),
                                      ({"p": 0.5, "fault": "constant"}, 1, b"ignoring its seeds")):
            ended = command("simulator", "check", "-", *self.program.flags, request=params)
            self.assertEqual(ended.returncode, status, ended.stdout)
            self.assertIn(words, ended.stdout)


class Lifetime(SimulatorTest):
    SLOW = {"scenario": scenario(seconds=0.002), "trials": 1500}

    def hang(self):
        job = self.submit("evaluate", {"scenario": scenario(fault="hang")})
        self.eventually(lambda: len(self.program.processes()) == 4)
        return job

    def test_a_cancelled_job_leaves_no_process(self):
        job = self.hang()
        self.assertEqual(self.server.call("GET", "/healthz").status, 200)
        self.server.call("DELETE", job)
        self.eventually(lambda: not self.program.processes(), 10)

    def test_nor_does_a_server_that_is_stopped_or_killed(self):
        for end in lambda: (self.server.child.terminate(), self.server.child.wait()), self.server.kill:
            job = self.hang()
            end()
            self.eventually(lambda: not self.program.processes(), 10)
            self.server.start()
            self.server.call("DELETE", job)
            self.eventually(lambda: not self.program.processes(), 10)

    def interrupted(self, version):
        with self.program.held_at(1400):
            job = self.submit("evaluate", self.SLOW)
            self.until_past(job, 0.7)
            self.server.kill()
            self.eventually(lambda: not self.program.processes())
        self.program.release(version)
        self.program.take_seeds()
        self.server.start()
        return job

    def test_a_job_resumes(self):
        answer = self.result(self.interrupted("v1")).json
        self.assertLess(len(self.program.take_seeds()), 1500)
        self.assertEqual(without_provenance(answer), without_provenance(self.evaluate(1500)))

    def test_two_versions_are_never_mixed(self):
        self.assertRegex(self.look(self.interrupted("v2"), 30)["error"]["detail"], "'v1'.*'v2'|'v2'.*'v1'")

    def test_nor_from_one_row_to_the_next(self):
        vary = {"path": "params.p", "values": [row / 20 for row in range(21)]}
        for value in vary["values"][1:]:  # within a chunk, and between two
            job = self.submit("table", {"scenario": scenario(patched_from=value), "trials": 4, "vary": vary})
            error = self.look(job, 30)["error"]
            self.assertEqual(error["code"], "simulator_failed")
            self.assertIn("'v1.1'", error["detail"])

    def test_nor_in_the_search_for_a_replay(self):
        request = {"scenario": scenario(seconds=0.0005, turns=9), "find": "longest", "trials": 3000}
        with self.program.held_at(2800):
            job = self.submit("replay", request)
            self.until_past(job, 0.5)
            self.server.child.terminate()
            self.server.child.wait()
        self.program.release("v2")
        self.server.start()
        self.assertRegex(self.look(job, 30)["error"]["detail"], "'v1'.*'v2'")


@functools.cache
def chance_of_winning(ours, theirs):
    """Of examples/simulators/duel.json, with the player to strike. A round in which both miss is played again."""
    def after_our_blow(left, may_miss):
        if left <= 0:
            return 1
        hurt = sum(0.085 * chance_of_winning(ours - harm, left) for harm in range(1, min(ours, 11)))
        return hurt + (0.15 * chance_of_winning(ours, left) if may_miss else 0)

    landed = sum(0.075 * after_our_blow(theirs - harm, True) for harm in range(1, 13))
    return (landed + 0.1 * after_our_blow(theirs, False)) / (1 - 0.1 * 0.15)


class Examples(unittest.TestCase):
    def test_each_adapter_plays_the_duel(self):
        folder = self.enterContext(Program()).name  # where Godot leaves its settings and logs
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        for program in "node duel.mjs", "/usr/bin/python3 duel.py", "godot3-server --script duel.gd":
            with self.subTest(program):
                ended = command("evaluate", "duel.json", "--trials", "3000", "--simulator", f"duel={program}",
                                cwd=folder, env={"HOME": folder})
                self.assertEqual(ended.returncode, 0, ended.stderr)
                self.assertAlmostEqual(json.loads(ended.stdout)["metrics"]["win_rate"], chance_of_winning(60, 70),
                                       delta=0.035)

    def test_the_adapter_lets_no_slip_pass_for_a_figure(self):
        adapter = (EXAMPLES / "adapter.mjs").as_uri()
        for slip, words in ("hp = 0 / 0", b"hp is NaN"), ("params.p++", b"changed params"):
            with Program() as program:
                (program.folder / "sim.mjs").write_text(f"""import {{ serve }} from '{adapter}';
                    serve((params, random) => {{ let hp = 1; if (random() < 0.001) {slip}; return {{ hp }}; }});""")
                ended = command("evaluate", "-", "--simulator", f"coin=node '{program.folder}/sim.mjs'",
                                request=scenario())
            self.assertIn(words, ended.stderr)

    def test_like_drafters_come_first_equally_often(self):
        ended = command("evaluate", EXAMPLES / "draft.json", "--encounter", "silver", "--trials", "3000", "--set",
                        "params.drafters.*.whim=1", "--simulator", f"draft=node {EXAMPLES}/draft.mjs")
        answer = json.loads(ended.stdout)
        for character in answer["characters"]:
            self.assertAlmostEqual(character["split_first_rate"], 0.25, delta=0.032)
        self.assertEqual(answer["metrics"]["win_rate"], answer["characters"][-1]["sole_first_rate"])
