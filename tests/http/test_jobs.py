"""The routes of jobs, and whose turn it is."""

import json
import time

import contract
from client import command, with_damage
from jobs import ENDLESS, ONE_LONG_CHUNK, TUNE, JobTest, sweep
from process import DUEL


class Routes(JobTest):
    flags = ("--threads", "2", "--max-jobs", "5")

    def test_a_result_is_the_direct_answer_in_every_format(self):
        for analysis, request in ("tune", TUNE), ("table", sweep(2)), ("evaluate", ENDLESS | {"trials": 50_000}):
            job = self.submit(analysis, request)
            for form in "json", "csv", "text":
                with self.subTest(analysis, form=form):
                    direct = self.server.send("POST", f"/v1/{analysis}?format={form}", request)
                    self.addCleanup(direct.close)
                    self.assertEqual(self.result(job, f"?format={form}").raw, direct.getresponse().read())
            ended = self.look(job)
            self.assertEqual((ended["progress"]["done"], ended["request"]), (ended["progress"]["total"], request))

    def test_rows_are_paged(self):
        job, rows = self.submit("table", sweep(1)), self.server.ask("table", sweep(1))["rows"]
        for offset, limit in (0, 3), (95, 20), (100, 1), (7, 0):
            self.assertEqual(self.result(job, f"?offset={offset}&limit={limit}").json["rows"], rows[offset:][:limit])
        self.assert_problem(self.server.call("GET", f"{job}/result?offset=-1"), 422, "offset")

    def test_finished_rows_can_be_read_while_it_runs_and_after_a_cancel(self):
        job = self.submit("table", sweep(50_000))
        self.eventually(lambda: self.server.call("GET", f"{job}/result?limit=3").json["rows"])
        self.assertGreater(self.eventually(lambda: self.look(job)["eta_seconds"]), 0)
        self.assert_problem(self.server.call("GET", f"{job}/result"), 409, "", "running", "offset")
        self.assertEqual(self.server.call("POST", f"{job}/cancel").json["state"], "cancelled")
        page = self.server.call("GET", f"{job}/result?limit=3").json
        self.assertEqual((page["partial"], page["rows"]), (True, self.server.ask("table", sweep(1))["rows"][:3]))

    def test_a_wrong_submission_is_refused_at_its_place(self):
        good = {"analysis": "tune", "request": TUNE}
        for body, path in [([], ""), ({"request": TUNE}, "analysis"), ({"analysis": "tune"}, "request"),
                           (good | {"analysis": "tunes"}, "analysis"), (good | {"priority": 101}, "priority"),
                           (good | {"priorty": 1}, "priorty"), (good | {"request": 3}, "request"),
                           (good | {"request": TUNE | {"target": 70}}, "request.target")]:
            with self.subTest(path):
                self.assert_problem(self.server.call("POST", "/v1/jobs", body), 422, path)
        self.assertEqual(self.server.call("GET", "/v1/jobs").json["jobs"], [])

    def test_a_job_fails_with_the_error_of_the_direct_call(self):
        request = {"scenario": with_damage("a.atk"), "vary": [{"path": "player.atk", "from": 10, "to": 60},
                                                              {"path": "enemy.hp", "values": [100] * 50 + [-1, -2]}]}
        direct, job = self.assert_refused("table", request, None), self.submit("table", request)
        self.assertEqual(self.look(job, 50)["error"], {key: direct[key] for key in ("code", "detail", "path")})
        self.assertEqual(self.server.call("GET", f"{job}/result").json, direct)

    def test_a_key_stands_for_one_request(self):
        key = {"Idempotency-Key": "nightly'; --"}
        job = self.submit("tune", TUNE, key)
        self.assertEqual(self.submit("tune", TUNE, key), job)
        other = {"analysis": "tune", "request": TUNE | {"target": 0.5}}
        self.assert_problem(self.server.call("POST", "/v1/jobs", other, key), 422, "", "Idempotency-Key")
        self.assert_problem(self.server.call("POST", "/v1/jobs", other, {"Idempotency-Key": "k" * 256}), 422, "", "255")

    def test_a_rerun_keeps_the_scenario_that_was_pinned(self):
        self.server.call("PUT", "/v1/scenarios/boss", {"scenario": DUEL})
        job = self.submit("tune", TUNE | {"scenario": "boss"}, priority=3)
        self.server.call("PUT", "/v1/scenarios/boss", {"scenario": with_damage("1")})
        again = self.server.call("POST", f"{job}/rerun")
        self.assertEqual((again.status, again.json["priority"], again.json["rerun_of"]), (202, 3, self.look(job)["id"]))
        self.assertEqual(self.result(again.headers["Location"]).json["values"], {"enemy.hp": 139})

    def test_the_list_is_filtered_and_paged(self):
        ended = [self.look(self.submit("tune", TUNE), 50)["id"] for _ in range(3)]
        self.until_running(self.submit("evaluate", ENDLESS))
        first = self.server.call("GET", "/v1/jobs?state=succeeded&limit=2").json
        second = self.server.call("GET", f"/v1/jobs?state=succeeded&limit=2&before={first['next']}").json
        self.assertEqual(([job["id"] for job in first["jobs"] + second["jobs"]], second["next"]), (ended[::-1], None))
        self.assert_problem(self.server.call("GET", "/v1/jobs?state=done"), 422, "state")
        metrics = self.server.call("GET", "/metrics").text
        self.assertIn('tenbin_jobs{state="running"} 1\ntenbin_jobs{state="succeeded"} 3\n', metrics)

    def test_a_full_queue_says_when_to_come_back(self):
        jobs = [self.submit("evaluate", ENDLESS) for _ in range(5)]
        reply = self.server.call("POST", f"{jobs[0]}/rerun")
        self.assert_problem(reply, 429, "", "--max-jobs")
        self.assertGreater(int(reply.headers["Retry-After"]), 0)
        self.server.call("POST", f"{jobs[0]}/cancel")
        self.submit("tune", TUNE)

    def test_a_deleted_job_is_gone(self):
        job = self.until_running(self.submit("evaluate", ENDLESS))
        self.assertEqual(self.server.call("DELETE", job).status, 204)
        for method, step in [("GET", ""), ("DELETE", ""), ("GET", "/result"), ("GET", "/events"), ("POST", "/cancel"),
                             ("POST", "/rerun"), ("GET", "%ff")]:
            self.assert_problem(self.server.call(method, job + step), 404)

    def test_cancelling_leaves_an_ended_job_as_it_is(self):
        job = self.submit("tune", TUNE)
        self.assertEqual(self.look(job, 50), self.server.call("POST", f"{job}/cancel").json)

    def test_events_tell_of_progress_and_the_end(self):
        blocker = self.until_running(self.submit("tune", ONE_LONG_CHUNK, priority=1))
        job = self.submit("table", sweep(12))
        connection = self.server.send("GET", f"{job}/events")
        self.addCleanup(connection.close)
        stream = connection.getresponse()
        opening = [stream.readline() for _ in range(5)]
        self.assertEqual(opening[3], b": heartbeat\n")
        self.server.call("DELETE", blocker)
        lines = (b"".join(opening) + stream.read()).decode().splitlines()
        names = [line.removeprefix("event: ") for line in lines if line.startswith("event: ")]
        seen = [json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")]
        self.assertEqual(names, ["progress"] * (len(seen) - 1) + ["done"])
        self.assertEqual((seen[0]["state"], seen[-1]["state"]), ("queued", "succeeded"))
        contract.validate(seen[-1], contract.SCHEMAS["Job"])


class Turns(JobTest):
    flags = ("--threads", "1")

    def test_huge_jobs_do_not_starve_a_small_one(self):
        huge = [self.until_running(self.submit(*job)) for job in (("tune", ONE_LONG_CHUNK), ("table", sweep(50_000)))]
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})
        self.assertEqual([self.look(job)["state"] for job in huge], ["running", "running"])

    def test_a_higher_priority_goes_first(self):
        self.until_running(self.submit("tune", ONE_LONG_CHUNK, priority=-1))
        urgent = self.until_running(self.submit("evaluate", ENDLESS, priority=1))
        usual = self.submit("tune", TUNE)
        self.assertEqual(self.look(usual, 0.8)["state"], "queued")
        self.server.call("POST", f"{urgent}/cancel")
        self.assertEqual(self.look(usual, 50)["state"], "succeeded")

    def test_a_cancelled_job_stops_computing(self):
        job = self.until_running(self.submit("tune", ONE_LONG_CHUNK, priority=1))
        waiting = self.submit("tune", TUNE)
        self.server.call("POST", f"{job}/cancel")
        self.assertEqual(self.look(waiting, 50)["state"], "succeeded")
        before = self.server.processor_seconds()
        time.sleep(0.3)
        self.assertLess(self.server.processor_seconds() - before, 0.1)


class Retention(JobTest):
    flags = ("--keep-jobs", "0.000003")

    def test_only_ended_jobs_expire(self):
        running, ended = self.submit("evaluate", ENDLESS), self.submit("tune", TUNE)
        self.eventually(lambda: self.server.call("GET", ended).status == 404)
        self.assertEqual(self.look(running)["state"], "running")

    def test_wrong_settings_are_refused(self):
        for flag, value in ("--keep-jobs", "-1"), ("--keep-jobs", "7d"), ("--max-jobs", "0"), ("--max-jobs", "10001"):
            refusal = command("serve", flag, value)
            self.assertEqual(refusal.returncode, 2)
            self.assertIn(flag.encode(), refusal.stderr)
