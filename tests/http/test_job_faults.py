"""Jobs through kills, crash loops and a full disk."""

import contextlib
import resource
import sqlite3
import tempfile

from client import Server, command
from jobs import ONE_LONG_CHUNK, TUNE, JobTest, long_request, sweep


class Faults(JobTest):
    flags = ("--threads", "2")

    def open_store(self):
        return contextlib.closing(sqlite3.connect(self.server.data / "tenbin.db", timeout=30))

    def stored(self, query, job):
        with self.open_store() as store:
            return store.execute(query, [job.rpartition("/")[2]]).fetchall()

    def attempts(self, job):
        return self.stored("SELECT coalesce(max(attempts), 0) FROM job_attempts WHERE job = ?", job)[0][0]

    def restart(self):
        self.server.kill()
        self.server.start()

    def test_kills_lose_no_progress_and_change_no_figure(self):
        job, done = self.submit("table", sweep(50_000)), 0
        for _ in range(8):
            done = self.until_past(job, done)
            self.restart()
            self.assertGreaterEqual(self.look(job)["progress"]["done"], done)
        self.eventually(lambda: self.server.call("GET", f"{job}/result?offset={done}&limit=1").json["rows"])
        for value in range(0, done // 100, done // 500):
            same = sweep(1)
            same["vary"][0] = {"path": "player.hp", "values": [round(100 + value / 1000, 3)]}
            page = self.server.call("GET", f"{job}/result?offset={value * 100}&limit=100").json
            self.assertEqual(page["rows"], self.server.ask("table", same)["rows"])

    def test_a_job_that_keeps_killing_its_process_fails_and_its_neighbour_does_not(self):
        innocent = self.until_running(self.submit("tune", ONE_LONG_CHUNK))
        guilty = self.submit("tune", ONE_LONG_CHUNK, priority=1)
        for deaths in range(6):
            self.eventually(lambda: self.attempts(guilty) == deaths + 1)
            self.restart()
        self.assertEqual(self.look(guilty, 30)["error"]["code"], "job_crashed")
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})
        self.assertEqual(self.look(innocent)["state"], "running")

    def test_an_orderly_stop_is_no_crash(self):
        job = self.until_running(self.submit("tune", ONE_LONG_CHUNK))
        self.server.child.terminate()
        self.assertEqual(self.server.child.wait(10), 0)
        self.assertEqual(self.attempts(job), 0)
        self.server.start()
        self.eventually(lambda: self.attempts(job) == 1)

    def test_a_result_that_the_store_refuses_fails_its_job_with_the_reason(self):
        for table in "job_chunks", "job_endings":
            with self.subTest(table), self.open_store() as store:
                store.execute(f"CREATE TRIGGER never BEFORE INSERT ON {table} BEGIN SELECT RAISE(ABORT, 'no'); END")
                job = self.look(self.submit("tune", TUNE), 30)
                store.execute("DROP TRIGGER never")
                self.assertEqual((job["state"], job["error"]["code"]), ("failed", "storage_refused"))
                self.assertIn("(no)", job["error"]["detail"])
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})

    def test_a_full_disk_pauses_a_job_until_there_is_room(self):
        job = self.submit("table", sweep(50_000))
        self.until_past(job, 0)
        limits = resource.prlimit(self.server.child.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.server.child.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
        try:
            self.assertEqual(self.eventually(lambda: self.look(job)["paused"])["code"], "storage_full")
            self.assert_problem(self.server.call("POST", "/v1/jobs", {"analysis": "tune", "request": TUNE}), 507)
            done = self.look(job)["progress"]["done"]
        finally:
            resource.prlimit(self.server.child.pid, resource.RLIMIT_FSIZE, limits)
        self.until_past(job, done)
        self.eventually(lambda: self.look(job)["paused"] is None)


class Resuming(JobTest):
    """A trigger keeps a copy of each batch of the journal, so that what was measured can be counted afterwards."""

    flags = ("--threads", "1")

    def watch(self, folder):
        store = self.enterContext(contextlib.closing(sqlite3.connect(f"{folder}/tenbin.db", timeout=30)))
        store.executescript("""CREATE TABLE IF NOT EXISTS seen (entries TEXT); DELETE FROM seen;
                               CREATE TRIGGER IF NOT EXISTS see AFTER INSERT ON job_journal
                               BEGIN INSERT INTO seen VALUES (new.entries); END""")
        return lambda table: [row[0] for row in store.execute(f"SELECT entries FROM {table} ORDER BY rowid")]

    def test_a_killed_job_measures_nothing_that_its_journal_has(self):
        for analysis in "tune", "sensitivity", "compare", "balance":
            with self.subTest(analysis):
                batches, request = self.watch(self.server.data), long_request(analysis)
                job = self.submit(analysis, request)
                self.eventually(lambda: len(batches("seen")) >= 2)
                done = self.until_past(job, 0)
                self.server.kill()
                kept = len(batches("job_journal"))
                self.server.start()
                self.assertGreaterEqual(self.look(job)["progress"]["done"], done)
                self.assert_as_direct(job, analysis, request)
                self.assert_resumed(batches("seen"), kept)
                self.assertEqual(batches("job_journal"), [])

    def test_a_job_resumes_from_a_backup(self):
        batches, folder = self.watch(self.server.data), self.enterContext(tempfile.TemporaryDirectory())
        job = self.submit("compare", long_request("compare"))
        self.eventually(lambda: batches("seen"))
        self.assertEqual(command("backup", f"{folder}/tenbin.db", "--data", str(self.server.data)).returncode, 0)
        expected = self.result(job).raw
        with contextlib.closing(sqlite3.connect(f"{folder}/tenbin.db")) as store:
            (kept,), = store.execute("SELECT count(*) FROM job_journal")
            with Server("--data", folder, *self.flags) as restored:
                restored.call("GET", f"{job}?wait=50")
                self.assertEqual(restored.call("GET", f"{job}/result").raw, expected)
            self.assert_resumed([row[0] for row in store.execute("SELECT entries FROM seen ORDER BY rowid")], kept)

    def test_cancelling_deletes_the_journal(self):
        batches, job = self.watch(self.server.data), self.submit("sensitivity", long_request("sensitivity", 100))
        self.eventually(lambda: batches("job_journal"))
        self.server.call("POST", f"{job}/cancel")
        self.result(self.submit("tune", TUNE))
        self.assertEqual(batches("job_journal"), [])
