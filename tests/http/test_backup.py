"""What was published survives kills and a full disk, and a backup made while serving can be restored."""

import http.client
import resource
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from client import Server, ServerTest, command
from process import DUEL

LIVE = "/v1/values/live"


class Durability(ServerTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def publish_until_killed(self, server, acknowledged):
        try:
            for count in range(5000):
                reply = server.call("PUT", LIVE, {"values": {"count": count, "ballast": "x" * 20000}})
                acknowledged[reply.json["version"]] = count
        except (OSError, http.client.HTTPException):
            return

    def while_publishing(self, server, acknowledged, action):
        """Does the action amid a stream of writes, and then kills the server and starts it again."""
        with ThreadPoolExecutor(1) as pool:
            enough = len(acknowledged) + 5
            writer = pool.submit(self.publish_until_killed, server, acknowledged)
            while len(acknowledged) < enough and not writer.done():
                time.sleep(0.001)
            outcome = action()
            server.kill()
            writer.result()
        server.start()
        return outcome

    def assert_holds(self, server, acknowledged):
        for version, count in acknowledged.items():
            self.assertEqual(server.call("GET", f"{LIVE}?version={version}").json["values"]["count"], count)

    def test_a_kill_loses_no_acknowledged_version(self):
        acknowledged = {}
        with Server() as server:
            for _ in range(3):
                self.while_publishing(server, acknowledged, lambda: None)
            self.assert_holds(server, acknowledged)

    def test_a_full_disk_refuses_the_write_and_serves_the_old_values(self):
        with Server() as server:
            server.call("PUT", LIVE, {"values": {"x": 1}})
            usual = resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (400_000, usual[1]))
            large = {"values": {"x": "x" * 900_000}}
            self.assert_problem(server.call("PUT", LIVE, large), 507, None, "full")
            self.assertEqual(server.call("GET", LIVE).json["values"], {"x": 1})
            resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, usual)
            self.assertEqual(server.call("PUT", LIVE, large).json["version"], 2)

    def test_a_backup_made_amid_writes_is_restored_by_copying_it(self):
        acknowledged = {}
        with Server() as server:
            server.call("PUT", "/v1/scenarios/boss", {"scenario": DUEL})
            before, ended = self.while_publishing(server, acknowledged, lambda: (
                dict(acknowledged), command("backup", f"{self.folder}/nightly/", "--data", server.data)))
            self.assertEqual(ended.returncode, 0, ended.stderr)
            backup = Path(ended.stdout.decode().strip())
            self.assertEqual(list((self.folder / "nightly").iterdir()), [backup])
            lost = server.call("PUT", LIVE, {"values": {}})
        (self.folder / "restored").mkdir()
        shutil.copy(backup, self.folder / "restored/tenbin.db")
        with Server("--data", str(self.folder / "restored")) as server:
            self.assert_holds(server, before)
            self.assertEqual(server.call("GET", "/v1/scenarios/boss").json["scenario"], DUEL)
            while server.call("PUT", LIVE, {"values": {}}).json["version"] < lost.json["version"]:
                pass
            self.assertEqual(server.call("GET", LIVE, None, {"If-None-Match": lost.headers["ETag"]}).status, 200)

    def test_a_backup_replaces_nothing_and_leaves_nothing_when_it_fails(self):
        taken, data = self.folder / "taken.db", ("--data", self.server.data)
        taken.write_text("precious")
        for arguments, status, words in (((taken, *data), 2, b"exists"), (data, 2, b"name a folder"),
                                         (("new.db", "--data", "nowhere"), 2, b"--data"),
                                         (("no/such.db", *data), 3, b"cannot write")):
            ended = command("backup", *arguments, cwd=self.folder)
            self.assertEqual(ended.returncode, status, ended.stderr)
            self.assertIn(words, ended.stderr)
        ended = command("backup", "new.db", *data, cwd=self.folder,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
        self.assertEqual(ended.returncode, 3, ended.stderr)
        self.assertEqual((list(self.folder.iterdir()), taken.read_text()), ([taken], "precious"))
