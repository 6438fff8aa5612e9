"""A job that fills the disk leaves room to publish, roll back, cancel and delete."""

import contextlib
import resource
import subprocess
import tempfile
from pathlib import Path

from client import Server
from jobs import TUNE, JobTest, sweep

LIVE = "/v1/values/live"
DISK = 12 * 1024 * 1024


class FullDisk(JobTest):
    """A limit on the size of files stands for the disk."""

    @classmethod
    def setUpClass(cls):
        pass

    def tearDown(self):
        pass

    def start_on_a_small_disk(self):
        self.server = self.enterContext(Server("--threads", "1"))
        resource.prlimit(self.server.child.pid, resource.RLIMIT_FSIZE, (DISK, DISK))

    def setUp(self):
        self.start_on_a_small_disk()
        self.assertEqual(self.server.call("PUT", LIVE, {"values": {"hp": 1}}).status, 201)

    def fill_with_a_job(self):
        job = self.submit("table", sweep(50_000))
        self.assertEqual(self.eventually(lambda: self.look(job)["paused"], 120)["code"], "storage_full")
        return job

    def assert_publishes_and_rolls_back(self):
        for hp in range(2, 22):
            self.assertEqual(self.server.call("PUT", LIVE, {"values": {"hp": hp}}).status, 200)
        self.assertLess(self.server.call("POST", f"{LIVE}/rollback", {"version": 1}).status, 300)
        self.assertEqual(self.server.call("GET", LIVE).json["values"], {"hp": 1})

    def assert_cancels_and_deletes(self, job):
        self.assertEqual(self.server.call("POST", f"{job}/cancel").json["state"], "cancelled")
        self.assertEqual(self.server.call("DELETE", job).status, 204)

    def assert_recovered(self):
        self.eventually(lambda: self.server.call("GET", "/readyz").status == 200)
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})

    def test_a_job_leaves_room_for_the_rest(self):
        for _ in range(2):
            job = self.fill_with_a_job()
            self.eventually(lambda: "too full" in self.server.call("GET", "/readyz").json.get("detail", ""))
            self.assert_publishes_and_rolls_back()
            self.assert_cancels_and_deletes(job)
            self.assert_recovered()

    def test_publishing_leaves_room_to_delete(self):
        job = self.fill_with_a_job()
        for size in 200_000, 5000:
            statuses = (self.server.call("PUT", LIVE, {"values": {"x": "x" * size}}).status for _ in range(1000))
            self.assertEqual(next(status for status in statuses if status != 200), 507)
        self.assert_problem(self.server.call("GET", "/readyz"), 503, None, "too full")
        self.assert_cancels_and_deletes(job)
        self.assert_publishes_and_rolls_back()
        self.assert_recovered()


class FullFileSystem(FullDisk):
    """The disk is a small tmpfs that only one process has mounted, and that the server joins."""

    def start_on_a_small_disk(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        script = f'mount -t tmpfs -o size={DISK} tmpfs "$0" && echo && exec cat'
        words = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
        holder = self.enterContext(subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        if not holder.stdout.readline():
            self.skipTest("this system allows no user namespaces")
        self.disk = Path(f"/proc/{holder.pid}/root{folder}")
        self.server = self.enterContext(Server("--threads", "1"))
        self.server.kill()
        self.server.command = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials",
                               *self.server.command, "--data", folder]
        self.server.start()

    def test_room_is_held_against_other_programs_and_across_a_crash(self):
        job = self.fill_with_a_job()
        self.server.kill()
        with contextlib.suppress(OSError), (self.disk / "other").open("wb", buffering=0) as other:
            for _ in range(DISK // 4096):
                other.write(bytes(4096))
        self.server.start()
        self.assert_problem(self.server.call("GET", "/readyz"), 503, None, "too full")
        self.assert_publishes_and_rolls_back()
        self.assert_cancels_and_deletes(job)
        self.assert_recovered()
