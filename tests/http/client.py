"""The tests' way to the binary. Every reply that comes through here has been checked against openapi.yaml."""

import json
import os
import subprocess
import time
import unittest

import contract
from process import DUEL, Process, environment

BINARY = os.environ.get("TEST_BINARY", str(contract.ROOT / "build/tenbin"))
SANITIZED = "TEST_SANITIZED" in os.environ


class Server(Process):
    def __init__(self, *flags, env=None):
        super().__init__(BINARY, *flags, env=env)

    def call(self, method, path, body=None, headers=None):
        reply = super().call(method, path, body, headers)
        contract.check_reply(method, path, reply)
        if reply.status < 300 and isinstance(body, dict):
            contract.check_request(method, path, body)  # whatever the server accepts must be described
        return reply

    def post(self, analysis, request, headers=None):
        return self.call("POST", f"/v1/{analysis}", request, headers)

    def ask(self, analysis, request):
        reply = self.post(analysis, request)
        assert reply.status == 200, f"{analysis} answered {reply.status}: {reply.text[:600]}"
        return reply.json


def learns(request):
    return '"learned"' in json.dumps(request)


def with_brief_training(request):
    """For a test of an answer's form, where the player's strength does not matter."""
    return request | {"learning": 0.05, "trials": min(request.get("trials", 500), 500)} if learns(request) else request


class ServerTest(unittest.TestCase):
    """The tests of one class share a server."""

    flags = ()

    @classmethod
    def setUpClass(cls):
        cls.server = Server(*cls.flags)
        cls.addClassCleanup(cls.server.stop)

    def eventually(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            self.assertLess(time.monotonic(), deadline, "it never came to pass")
            time.sleep(0.02)
        return found

    def assert_problem(self, reply, status, path=None, *mentions):
        self.assertEqual(reply.status, status, reply.text[:600])
        if path is not None:
            self.assertEqual(reply.json.get("path"), path, reply.text)
        for words in mentions:
            self.assertIn(words, reply.json["detail"])
        return reply.json

    def assert_refused(self, analysis, request, path, *mentions):
        return self.assert_problem(self.server.post(analysis, request), 422, path, *mentions)


def command(*arguments, request=None, env=None, **streams):
    """Runs the binary to its end, with `request` (JSON, or bytes as they are) on its standard input."""
    body = json.dumps(request).encode() if isinstance(request, dict) else request or b""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([BINARY, *arguments], input=body, env=environment(env), timeout=60, **streams)


def duel(player=None, enemy=None, **more):
    """The plain duel with some stats changed and some fields added."""
    return {"player": DUEL["player"] | (player or {}), "enemy": DUEL["enemy"] | (enemy or {})} | more


def with_damage(formula):
    return duel(actions={"attack": {"damage": formula}})


def without_provenance(answer):
    return {key: value for key, value in answer.items() if key != "provenance"}
