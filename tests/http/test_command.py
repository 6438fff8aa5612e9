"""The analyses as commands."""

import json
import os
import pty
import re
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor

import contract
from client import ServerTest, command
from process import DUEL, parse_json

TUNE = {"scenario": DUEL, "target": 0.7}
ANALYSES = ["evaluate", "table", "tune", "sensitivity", "convergence"]


def read_to_end(terminal):
    shown = b""
    try:
        while part := os.read(terminal, 4096):
            shown += part
    except OSError:  # how Linux reports that the other end has closed
        pass
    return shown


class Command(ServerTest):
    def test_a_file_and_standard_input_get_what_the_server_answers(self):
        with tempfile.NamedTemporaryFile("w") as file:
            json.dump(TUNE, file)
            file.flush()
            for ended in command("tune", file.name), command("tune", "-", request=TUNE):
                self.assertEqual((ended.returncode, ended.stderr), (0, b""))
                self.assertEqual(parse_json(ended.stdout), self.server.ask("tune", TUNE))

    def test_the_example_in_the_help_works(self):
        example = re.search(r"echo '(.*?)' \| tenbin (.*?)\n", command("--help").stdout.decode(), re.DOTALL)
        self.assertIn(b"139", command(*example[2].split(), request=example[1].encode()).stdout)

    def test_format_gives_what_the_server_gives(self):
        for name in "csv", "text":
            self.assertEqual(command("tune", "-", "--format", name, request=TUNE).stdout,
                             self.server.post(f"tune?format={name}", TUNE).raw)

    def test_a_variable_stands_for_a_flag_and_the_flag_wins(self):
        env = {"TENBIN_FORMAT": "csv"}
        self.assertEqual(command("tune", "-", request=TUNE, env=env).stdout,
                         self.server.post("tune?format=csv", TUNE).raw)
        self.assertEqual(command("tune", "-", "--format=json", request=TUNE, env=env).stdout,
                         self.server.post("tune", TUNE).raw)

    def test_a_port_in_use_is_reported(self):
        ended = command("serve", "--listen", f"127.0.0.1:{self.server.port}", cwd=self.server.folder.name)
        self.assertEqual(ended.returncode, 3)
        self.assertIn(str(self.server.port).encode(), ended.stderr)


class Usage(unittest.TestCase):
    def assert_fails(self, ended, *mentions):
        self.assertEqual((ended.returncode, ended.stdout), (2, b""), ended.stderr)
        for words in mentions:
            self.assertIn(words, ended.stderr.decode())

    def test_help_lists_the_commands_and_shows_an_example(self):
        ended = command("--help")
        self.assertEqual(ended.returncode, 0)
        for words in *ANALYSES, "serve", '"scenario"':
            self.assertIn(words, ended.stdout.decode())

    def test_every_command_has_help(self):
        for name in *ANALYSES, "serve":
            ended = command(name, "--help")
            self.assertEqual(ended.returncode, 0)
            self.assertIn(name.encode(), ended.stdout)

    def test_the_version_is_that_of_the_api_description(self):
        self.assertIn(contract.DOCUMENT["info"]["version"].encode(), command("--version").stdout)

    def test_a_mistake_on_the_command_line_exits_2_and_says_what_would_work(self):
        self.assert_fails(command(), "serve")
        self.assert_fails(command("tuen", "-"), "tune")
        self.assert_fails(command("tune"), "FILE")
        self.assert_fails(command("tune", "-", "--fromat", "csv"), "--format")
        self.assert_fails(command("tune", "-", "--format", "xml"), "csv")
        self.assert_fails(command("tune", "-", "--threads", "0"), "threads")
        self.assert_fails(command("tune", "-", request=TUNE, env={"TENBIN_KERNEL": "quick"}), "scalar")

    def test_a_bad_request_exits_2_and_says_where(self):
        self.assert_fails(command("tune", "no-such-file.json"), "no-such-file.json")
        self.assert_fails(command("tune", "-", request=b'{"target": '), "line 1")
        self.assert_fails(command("tune", "-", request=TUNE | {"target": 70}), "target")

    def test_an_answer_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            ended = command("tune", "-", request=TUNE, stdout=full)
        self.assertEqual(ended.returncode, 3)
        self.assertIn(b"cannot write", ended.stderr)

    def test_a_terminal_gets_a_progress_bar_and_the_answer_stays_clean(self):
        # The bar waits a moment before it appears, so the work grows until it lasts long enough on this machine.
        for trials in 10**6, 10**7, 10**8:
            terminal, device = pty.openpty()
            with ThreadPoolExecutor() as pool, open(terminal, "rb"):
                with open(device, "wb"):
                    shown = pool.submit(read_to_end, terminal)
                    ended = command("evaluate", "-", "--threads", "1", env={"TERM": "xterm"}, stderr=device,
                                    request={"scenario": DUEL, "method": "sampled", "trials": trials})
                if shown.result():
                    break
        self.assertRegex(shown.result().decode(), r"\r[^\r]*\d+%")
        self.assertEqual(parse_json(ended.stdout)["trials"], trials)
