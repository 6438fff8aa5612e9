"""`tenbin NAME FILE --server URL`."""

import json
import os
import pty
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from client import BINARY, command
from process import DUEL, Process, environment, free_port

NO_PROXY = {"no_proxy": "127.0.0.1"}
SWEEP = {"scenario": DUEL, "vary": {"path": "enemy.hp", "from": 1, "to": 300}}
ENDLESS = {"scenario": DUEL, "method": "sampled", "trials": 1e10}
KEY = "a-key-for-these-tests-0123456789"


def remotely(url, analysis, request, *flags, env=None):
    return command(analysis, "-", "--server", url, *flags, request=request, env=NO_PROXY | (env or {}))


class Remote(unittest.TestCase):
    def setUp(self):
        self.server = self.enterContext(Process(BINARY))

    def begin(self, analysis, request, stderr=subprocess.PIPE):
        """The running command and its job's path."""
        file = Path(self.server.folder.name, "request.json")
        file.write_text(json.dumps(request))
        child = self.enterContext(subprocess.Popen(
            [BINARY, analysis, file, "--server", self.server.url], env=environment(NO_PROXY), stdout=subprocess.PIPE,
            stderr=stderr, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)))
        self.addCleanup(child.kill)
        while not (jobs := self.server.call("GET", "/v1/jobs").json["jobs"]):
            self.assertIsNone(child.poll())
            time.sleep(0.01)
        return child, f"/v1/jobs/{jobs[0]['id']}"

    def test_each_format_is_what_the_command_prints_by_itself(self):
        for name in "json", "csv", "text":
            ended = remotely(self.server.url + "/", "table", SWEEP, "--format", name)
            self.assertEqual((ended.returncode, ended.stderr), (0, b""))
            self.assertEqual(ended.stdout, command("table", "-", "--format", name, request=SWEEP).stdout)

    def test_a_comparison_that_does_not_pass_exits_with_1(self):
        cases = [{"name": "weak", "set": {"enemy.hp": 100}}, {"name": "strong", "set": {"enemy.hp": 200}}]
        for expect, status in ("decreasing", 0), ("increasing", 1):
            request = {"scenario": DUEL, "cases": cases, "expect": expect}
            self.assertEqual(remotely(self.server.url, "compare", request, "--format", "csv").returncode, status)

    def test_a_refusal_and_a_failed_job_read_as_they_do_without_a_server(self):
        for values in [-1], [1, 2, -3]:
            request = {"scenario": DUEL, "vary": {"path": "enemy.hp", "values": values}}
            ended = remotely(self.server.url, "table", request)
            self.assertEqual((ended.returncode, ended.stdout, ended.stderr),
                             (2, b"", command("table", "-", request=request).stderr))

    def test_a_terminal_shows_a_bar_and_ctrl_c_cancels_the_job(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        child, path = self.begin("evaluate", ENDLESS, terminal)
        os.close(terminal)
        self.assertIn(b"\r[", os.read(screen, 100))
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(20), -signal.SIGINT)
        self.assertEqual(self.server.call("GET", path + "?wait=10").json["state"], "cancelled")

    def test_it_waits_through_a_restart_and_hears_of_a_cancel(self):
        child, path = self.begin("evaluate", ENDLESS)
        self.server.kill()
        self.server.start()
        self.server.call("POST", path + "/cancel", b"")
        self.assertEqual(child.communicate(timeout=20), (b"", b"tenbin: the job was cancelled on the server\n"))
        self.assertEqual(child.returncode, 3)
        self.assertEqual(len(self.server.call("GET", "/v1/jobs").json["jobs"]), 1)


class Reaching(unittest.TestCase):
    def test_the_key_comes_from_a_file_or_a_variable(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "keys").write_text(f"design {KEY}\n")
        (folder / "key").write_text(f"{KEY}\r\n")
        url = self.enterContext(Process(BINARY, "--keys", str(folder / "keys"))).url
        self.assertEqual(remotely(url, "table", SWEEP, "--key-file", str(folder / "key")).returncode, 0)
        self.assertEqual(remotely(url, "table", SWEEP, env={"TENBIN_KEY": KEY}).returncode, 0)
        self.assertIn(b"set TENBIN_KEY", remotely(url, "table", SWEEP).stderr)
        mistaken = remotely(url, "table", SWEEP, "--key-file", str(folder / "keys"))
        self.assertEqual(mistaken.returncode, 2)
        self.assertNotIn(KEY.encode(), mistaken.stderr)

    def test_a_key_given_for_its_file_is_not_shown(self):
        ended = remotely(f"http://127.0.0.1:{free_port()}", "table", SWEEP, "--key-file", KEY)
        self.assertEqual(ended.returncode, 2)
        self.assertNotIn(KEY.encode(), ended.stderr)

    def test_the_key_for_this_machine_goes_through_no_proxy(self):
        url = self.enterContext(Process(BINARY)).url
        proxied = {"TENBIN_KEY": KEY, "no_proxy": "", "http_proxy": f"http://127.0.0.1:{free_port()}"}
        self.assertEqual(remotely(url, "table", SWEEP, env=proxied).returncode, 0)

    def test_an_address_where_nothing_listens_fails_at_once(self):
        ended = remotely(f"http://127.0.0.1:{free_port()}", "table", SWEEP)
        self.assertEqual(ended.returncode, 3)
        self.assertIn(b"no answer from the server", ended.stderr)

    def test_a_server_is_named_by_its_url(self):
        ended = remotely("127.0.0.1", "table", SWEEP)
        self.assertEqual(ended.returncode, 2)
        self.assertIn(b"expected a URL", ended.stderr)
