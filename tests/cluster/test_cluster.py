"""A cluster of real servers on loopback. Whatever goes wrong, a job's answer is the one that a lone server gives."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import time
import unittest
from pathlib import Path

from client import BINARY, SANITIZED, Server, command, without_provenance
from jobs import ENDLESS, ONE_LONG_CHUNK, TUNE, JobTest, long_request
from process import DUEL, processor_seconds
from services import Nats, Postgres, Tenbin
from test_learning_analyses import game
from test_releases import RELEASES, as_far_as

SWEEP = {"scenario": DUEL, "method": "sampled", "trials": 40_000 if SANITIZED else 400_000,
         "vary": [{"path": "enemy.atk", "from": 6, "to": 13}, {"path": "player.atk", "from": 8, "to": 22}]}


class ClusterTest(JobTest):
    @classmethod
    def setUpClass(cls):
        cls.postgres, cls.nats = cls.enterClassContext(Postgres()), cls.enterClassContext(Nats())
        cls.flags = ("--postgres", cls.postgres.url, "--nats", cls.nats.url)
        super().setUpClass()

    def worker(self):
        worker = self.enterContext(Tenbin(BINARY, "worker", "--threads", "1", *self.flags))
        self.addCleanup(self.assert_discreet, worker)
        self.addCleanup(lambda: self.assertIn(worker.stop(), (0, -signal.SIGKILL), worker.log.read_text()[-4000:]))
        return worker

    def assert_discreet(self, process):
        for service in self.postgres, self.nats:
            self.assertNotIn(service.password, process.log.read_text())

    def status_of(self, path):
        return self.server.call("GET", path).status

    def tearDown(self):
        super().tearDown()
        self.assert_discreet(self.server)


class Faults(ClusterTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        with Server() as alone:
            cls.expected = without_provenance(alone.ask("table", SWEEP))

    def half_done(self):
        job = self.submit("table", SWEEP)
        self.assertLess(self.until_past(job, 0), 120, "the job ended before its fault")
        return job

    def assert_right(self, job):
        self.assertEqual(without_provenance(self.result(job).json), self.expected)

    def test_a_killed_worker(self):
        doomed = self.worker()
        job = self.half_done()
        doomed.stop(signal.SIGKILL)
        self.worker()
        self.assert_right(job)

    def test_a_paused_worker_that_comes_back_late(self):
        sleeper = self.worker()
        job = self.half_done()
        sleeper.child.send_signal(signal.SIGSTOP)
        other = self.worker()
        self.assert_right(job)
        self.assertEqual(other.stop(), 0)
        sleeper.child.send_signal(signal.SIGCONT)
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})
        self.assert_right(job)

    def test_a_killed_server(self):
        self.worker()
        job = self.half_done()
        self.server.kill()
        self.addCleanup(setattr, self, "server", self.server)
        self.addCleanup(self.server.start)
        self.server = self.enterContext(Server(*self.flags))
        self.assert_right(job)

    def test_nats_restarted_with_its_storage_wiped(self):
        self.worker()
        job = self.half_done()
        self.nats.stop(signal.SIGKILL)
        self.nats.wipe()
        self.eventually(lambda: self.status_of("/readyz") == 503)
        self.assertIn("NATS", self.server.call("GET", "/readyz").json["detail"])
        later = self.submit("tune", TUNE)
        self.nats.start()
        self.assert_right(job)
        self.assertEqual(self.result(later).json["values"], {"enemy.hp": 139})
        self.assertEqual(self.status_of("/readyz"), 200)

    def test_postgres_restarted(self):
        self.worker()
        self.server.call("PUT", "/v1/values/kept", {"values": {"hp": 1}})
        job = self.half_done()
        self.assertEqual(self.status_of("/v1/values/kept"), 200)
        self.postgres.stop(signal.SIGQUIT)
        self.assertEqual([self.status_of(path) for path in ("/readyz", job, "/healthz", "/v1/values/kept")],
                         [503, 503, 200, 200])
        with Server(*self.flags) as latecomer:
            self.assert_problem(latecomer.call("GET", "/readyz"), 503, None, "PostgreSQL")
            self.postgres.start()
            self.assertEqual(latecomer.call("GET", "/readyz").status, 200)
            self.assert_discreet(latecomer)
        self.assert_right(job)


class Sharing(ClusterTest):
    """Several workers on a job's only chunk. Triggers keep a copy of each batch of its journal and of each claim."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.postgres.run("""
            CREATE TABLE seen (batch BIGINT, entries TEXT); CREATE TABLE holders (holder TEXT PRIMARY KEY);
            CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN INSERT INTO seen VALUES (new.batch, new.entries); RETURN new; END';
            CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN INSERT INTO holders VALUES (new.holder) ON CONFLICT DO NOTHING; RETURN new; END';
            CREATE TRIGGER see AFTER INSERT ON job_journal FOR EACH ROW EXECUTE FUNCTION see();
            CREATE TRIGGER hold AFTER INSERT OR UPDATE ON job_claims
                FOR EACH ROW WHEN (new.claimed <> '') EXECUTE FUNCTION hold()""")

    def setUp(self):
        self.postgres.run("TRUNCATE seen, holders")

    def count(self, rows):
        return int(self.postgres.run(f"SELECT count(*) FROM {rows}"))

    def batches(self):
        return json.loads(self.postgres.run("SELECT json_agg(entries ORDER BY batch) FROM seen"))

    def assert_right(self, job, analysis, request):
        self.assert_as_direct(job, analysis, request)
        self.assertEqual((self.count("job_journal"), self.count("job_claims")), (0, 0))

    def test_workers_divide_the_measurements_of_one_job(self):
        for _ in range(2):
            self.worker()
        roster = [{"name": str(n), "hp": 300 + 9 * n, "atk": 20 - n} for n in range(6)]
        matchups = {"scenario": {}, "roster": roster, "method": "sampled", "trials": 10**5 if SANITIZED else 10**6}
        for analysis in "tune", "sensitivity", "compare", "matchups":
            with self.subTest(analysis):
                self.setUp()
                request = matchups if analysis == "matchups" else long_request(analysis)
                self.assert_right(self.submit(analysis, request), analysis, request)
                self.assertEqual(self.count("holders"), 2)
                entries = "".join(self.batches()).splitlines()
                self.assertLess(len(entries), 1.5 * len(set(entries)), "2 would mean that both measured everything")

    @unittest.skipIf(SANITIZED, "trains players in full")
    def test_workers_divide_the_players_of_a_survey(self):
        for _ in range(2):
            self.worker()
        request = {"scenario": game(**{f"orc{hp}": hp for hp in range(70, 76)}), "learning": 0.3, "trials": 1000}
        self.assert_right(self.submit("survey", request), "survey", request)
        self.assertEqual(self.count("holders"), 2)
        players = [entry for entry in "".join(self.batches()).splitlines() if len(entry) > 10000]
        self.assertLess(len(players), 1.5 * len(set(players)), "2 would mean that both trained every one")

    def test_a_worker_is_killed_in_a_sensitivity_job(self):
        request = long_request("sensitivity")
        for victim in "owner", "assistant":
            with self.subTest(victim):
                self.setUp()
                workers = {"owner": self.worker()}
                job = self.until_running(self.submit("sensitivity", request))
                workers["assistant"] = self.worker()
                self.eventually(lambda: self.count("job_claims WHERE claimed <> ''") == 2)
                workers.pop(victim).stop(signal.SIGKILL)
                self.assertEqual(self.look(job)["state"], "running")
                self.assert_right(job, "sensitivity", request)
                self.assertEqual(workers.popitem()[1].stop(), 0)

    def test_another_worker_resumes_where_the_only_one_was_killed(self):
        doomed, request = self.worker(), long_request("sensitivity")
        job = self.submit("sensitivity", request)
        self.eventually(lambda: self.count("job_journal") >= 2)
        doomed.stop(signal.SIGKILL)
        kept = self.count("job_journal")
        self.worker()
        self.assert_right(job, "sensitivity", request)
        self.assert_resumed(self.batches(), kept)

    def test_a_shared_job_makes_way_for_another(self):
        for _ in range(2):
            self.worker()
        long = self.submit("sensitivity", long_request("sensitivity", 100))
        self.eventually(lambda: self.count("holders") == 2)
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})
        self.until_past(long, self.look(long)["progress"]["done"])


class Outages(ClusterTest):
    def tearDown(self):
        self.assert_discreet(self.server)

    def test_a_change_to_one_document_leaves_the_other_values_in_memory(self):
        with Server(*self.flags) as other:
            for name in "steady", "busy":
                self.server.call("PUT", f"/v1/values/{name}", {"values": {"hp": 1}})
            for version in 1, 2, 3:
                self.assertEqual(other.call("GET", "/v1/values/busy").json["version"], version)
                self.assertEqual(other.call("GET", "/v1/values/steady").status, 200)
                self.server.call("PUT", "/v1/values/busy", {"values": {"hp": 2}})
                other.call("GET", f"/v1/values/busy?after={version}&wait=30")
            self.postgres.stop()
            self.addCleanup(self.postgres.start)
            self.assertEqual(other.call("GET", "/v1/values/steady").status, 200)

    def test_a_store_that_comes_back_with_another_history_is_believed(self):
        self.server.call("PUT", "/v1/values/forked", {"values": {"hp": 1}})
        time.sleep(0.3)  # so that the server has noticed its own change, and keeps what it reads next
        self.assertEqual(self.server.call("GET", "/v1/values/forked").json["values"], {"hp": 1})
        self.postgres.run("ALTER TABLE documents RENAME TO away")
        self.postgres.run("""UPDATE document_versions SET content = '{"hp":2}', created_at = created_at + 1
                             WHERE name = 'forked'; SELECT pg_sleep(0.5)""")
        self.postgres.run("ALTER TABLE away RENAME TO documents")
        self.eventually(lambda: self.server.call("GET", "/v1/values/forked").json["values"] == {"hp": 2})

    def test_requests_do_not_queue_up_behind_a_stalled_postgres(self):
        with self.postgres.stalled():  # in turn, these would outlast the client's patience twice over
            waiting = [self.server.send("GET", "/readyz") for _ in range(160)]
            deadline = time.monotonic() + 60
            for connection in waiting:
                self.addCleanup(connection.close)
                connection.sock.settimeout(max(deadline - time.monotonic(), 0.01))
                self.assertEqual(connection.getresponse().status, 503)
        self.eventually(lambda: self.status_of("/readyz") == 200)

    def test_a_database_that_cannot_be_used_says_why(self):
        self.postgres.run("CREATE DATABASE narrow ENCODING 'LATIN1' TEMPLATE template0")
        self.postgres.run(f"CREATE USER crowded PASSWORD '{self.postgres.password}' CONNECTION LIMIT 0")
        for url, advice in ((self.postgres.url.removesuffix("postgres") + "narrow", "UTF8"),
                            (self.postgres.url.replace("//tenbin", "//crowded"), "max_connections")):
            with Server("--postgres", url, "--nats", self.nats.url) as server:
                self.assert_problem(server.call("GET", "/readyz"), 503, None, advice)


class Working(ClusterTest):
    def test_a_value_reaches_another_server_within_a_second(self):
        with Server(*self.flags) as other:
            self.server.call("PUT", "/v1/values/live", {"values": {"hp": 1}})
            self.assertEqual(other.call("GET", "/v1/values/live").json["version"], 1)
            self.server.call("PUT", "/v1/values/live", {"values": {"hp": 2}})
            self.assertEqual(other.call("GET", "/v1/values/live?after=1&wait=1").json["values"], {"hp": 2})

    def test_cancel_reaches_the_worker(self):
        worker = self.worker()
        job = self.until_running(self.submit("tune", ONE_LONG_CHUNK))
        self.server.call("POST", f"{job}/cancel")
        time.sleep(1)
        before = processor_seconds(worker.child)
        time.sleep(0.5)
        self.assertLess(processor_seconds(worker.child) - before, 0.1)

    def test_a_small_job_passes_a_huge_one(self):
        self.worker()
        huge = self.until_running(self.submit("evaluate", ENDLESS))
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})
        self.assertEqual(self.look(huge)["state"], "running")

    def test_a_chunk_with_an_error_fails_its_job_with_the_reason(self):
        self.worker()
        scenario = DUEL | {"params": {"x": 1}, "actions": {"attack": {"damage": "9 / params.x"}}}
        request = {"scenario": scenario, "vary": {"path": "params.x", "values": [1, 0]}}
        job = self.look(self.submit("table", request), 30)
        self.assertEqual(job["state"], "failed")
        self.assertIn("division by zero", job["error"]["detail"])

    def test_a_result_that_postgres_refuses_fails_its_job_with_the_reason(self):
        self.worker()
        for table in "job_chunks", "job_endings":
            with self.subTest(table):
                self.postgres.run(f"ALTER TABLE {table} ADD CONSTRAINT never CHECK (false) NOT VALID")
                job = self.look(self.submit("tune", TUNE), 30)
                self.postgres.run(f"ALTER TABLE {table} DROP CONSTRAINT never")
                self.assertEqual((job["state"], job["error"]["code"]), ("failed", "storage_refused"))
                self.assertIn("never", job["error"]["detail"])
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})

    def test_a_chunk_that_keeps_killing_its_worker_fails_its_job(self):
        doomed = self.worker()
        job = self.until_running(self.submit("tune", ONE_LONG_CHUNK))
        self.postgres.run("UPDATE job_attempts SET attempts = 5")  # to spare waiting out a lease for each death
        for attempts in "5", "6":
            self.eventually(lambda: self.postgres.run("SELECT attempts FROM job_attempts") == attempts)
            doomed.stop(signal.SIGKILL)
            doomed.start()
        self.assertEqual(self.look(job, 30)["error"]["code"], "job_crashed")

    def test_a_wrong_password_is_told_without_being_shown(self):
        wrong = [flag.replace(":" + service.password, ":hunter2") for service, flag in
                 zip([self.postgres] * 2 + [self.nats] * 2, self.flags)]
        with Server(*wrong) as server:
            self.assert_problem(server.call("GET", "/readyz"), 503, None, "password")
            self.eventually(lambda: "jobs_paused" in server.log.read_text())
            self.assertNotIn("hunter2", server.log.read_text())
        ended = command("worker", "--postgres", "postgresql://u:hunter2%@host/db", "--nats", self.nats.url)
        self.assertEqual(ended.returncode, 2)
        self.assertNotIn(b"hunter2", ended.stderr)


class Stores(JobTest):
    def test_the_tests_of_the_store_pass_on_postgres(self):
        with Postgres() as postgres:
            for name in "documents", "jobs":
                ended = subprocess.run([Path(BINARY).parent / f"tests/server_{name}_test"], capture_output=True,
                                       env=os.environ | {"TEST_POSTGRES": postgres.url}, text=True)
                self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)

    def test_each_release_is_migrated_on_postgres(self):
        """Its SQL is the same there, so its tables are made from the statements that SQLite kept."""
        for release in RELEASES:
            with (Postgres() as postgres, Nats() as nats,
                  contextlib.closing(sqlite3.connect(f"file:{release}/tenbin.db?immutable=1", uri=True)) as old):
                made = old.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid").fetchall()
                rows = [line for line in old.iterdump() if line.startswith("INSERT")]
                postgres.run_script("".join(f"{sql};" + "".join(row for row in rows if row.split('"')[1] == name)
                                            for name, sql in made))
                unfinished = postgres.run("SELECT id FROM jobs WHERE state = 'running'")
                flags = ("--postgres", postgres.url, "--nats", nats.url)
                with Server(*flags, "--keep-jobs", "0") as server, Tenbin(BINARY, "worker", *flags):
                    for exchange in json.loads((release / "exchanges.json").read_bytes()):
                        if exchange["method"] == "GET":
                            reply, before = server.call("GET", exchange["path"]), exchange["answer"]
                            now = reply.text if isinstance(before, str) else reply.json
                            self.assertEqual(as_far_as(before, now), before, exchange["path"])
                    server.call("GET", f"/v1/jobs/{unfinished}?wait=55")
                    self.assertEqual(server.call("GET", f"/v1/jobs/{unfinished}/result").json["values"],
                                     {"enemy.hp": 139})

    def test_an_unfinished_job_is_copied_with_its_journal(self):
        self.until_past(self.submit("sensitivity", long_request("sensitivity", 100)), 0)
        self.server.kill()
        with Postgres() as postgres, contextlib.closing(sqlite3.connect(self.server.data / "tenbin.db")) as store:
            status = command("copy", "--data", str(self.server.data), "--postgres", postgres.url).returncode
            batches = [row[0] for row in store.execute("SELECT entries FROM job_journal ORDER BY batch")]
            self.server.start()
            self.assertEqual(status, 0)
            self.assertEqual(json.loads(postgres.run("SELECT json_agg(entries ORDER BY batch) FROM job_journal")),
                             batches)

    def test_a_backup_of_a_folder_does_not_pass_for_one_of_a_cluster(self):
        ended = command("backup", self.server.folder.name, "--data", str(self.server.data),
                        env={"TENBIN_POSTGRES": "postgresql://127.0.0.1/tenbin"})
        self.assertEqual((ended.returncode, ended.stdout), (2, b""))
        self.assertIn(b"pg_dump", ended.stderr)

    def test_a_data_folder_is_copied_whole(self):
        job = self.submit("tune", TUNE)
        self.result(job)
        self.server.call("PUT", "/v1/scenarios/boss", {"scenario": DUEL, "note": "ボス's \\ note"})
        self.server.call("PUT", "/v1/values/live", {"job": job.split("/")[-1]})
        for version in range(20):
            self.server.call("PUT", "/v1/values/live", {"values": {"x": version / 10}, "merge": True})
        paths = (job, f"{job}/result", "/v1/jobs", "/v1/scenarios/boss", "/v1/values/live", "/v1/values/live?version=2",
                 "/v1/values/live/versions", "/v1/values/live/evidence")
        before = [self.server.call("GET", path).json for path in paths]
        with Postgres() as postgres, Nats() as nats:
            copying = ("copy", "--data", str(self.server.data), "--postgres", postgres.url)
            self.assertIn(b"another server", command(*copying).stderr)
            self.server.kill()
            statuses = [command(*copying).returncode for _ in range(2)]
            self.server.start()
            self.assertEqual(statuses, [0, 2])
            with Server("--postgres", postgres.url, "--nats", nats.url) as moved:
                self.assertEqual([moved.call("GET", path).json for path in paths], before)
