"""The server is for this machine alone, and a web page from elsewhere cannot use it through a browser."""

import os

from client import ServerTest, command
from process import DUEL

REQUEST = {"scenario": DUEL}
ALLOWED = "https://tools.example"


class Access(ServerTest):
    flags = ("--allow-origin", ALLOWED)

    def test_a_loopback_host_is_answered(self):
        for host in "127.0.0.1", "localhost", "LOCALHOST", "[::1]":
            for port in "", f":{self.server.port}":
                with self.subTest(host + port):
                    self.assertEqual(self.server.post("evaluate", REQUEST, {"Host": host + port}).status, 200)

    def test_any_other_host_is_refused(self):
        for host in "game.example", "localhost.example", "127.0.0.1.example", "localhost@game.example", "192.0.2.1":
            with self.subTest(host):
                self.assert_problem(self.server.post("evaluate", REQUEST, {"Host": host}), 403, None, "Host")

    def test_the_servers_own_origin_is_answered(self):
        self.assertEqual(self.server.post("evaluate", REQUEST, {"Origin": self.server.url}).status, 200)

    def test_another_origin_is_refused(self):
        for origin in "https://a.example", "null", "http://127.0.0.1:1", ALLOWED + ".example", "http://tools.example":
            with self.subTest(origin):
                reply = self.server.post("evaluate", REQUEST, {"Origin": origin})
                self.assert_problem(reply, 403, None, "--allow-origin")
                self.assertNotIn("Access-Control-Allow-Origin", reply.headers)

    def test_a_listed_origin_may_read_answers_and_errors(self):
        for request, status in (REQUEST, 200), ({}, 422):
            reply = self.server.post("evaluate", request, {"Origin": ALLOWED})
            self.assertEqual((reply.status, reply.headers["Access-Control-Allow-Origin"]), (status, ALLOWED))
            self.assertIn("Origin", reply.headers["Vary"])

    def test_a_listed_origin_passes_the_preflight(self):
        asking = {"Origin": ALLOWED, "Access-Control-Request-Method": "POST",
                  "Access-Control-Request-Headers": "content-type"}
        reply = self.server.call("OPTIONS", "/v1/evaluate", None, asking)
        self.assertEqual((reply.status, reply.headers["Access-Control-Allow-Origin"]), (204, ALLOWED))
        self.assertIn("POST", reply.headers["Access-Control-Allow-Methods"])
        self.assertIn("content-type", reply.headers["Access-Control-Allow-Headers"].lower())

    def test_listening_beyond_loopback_is_refused(self):
        # No machine has this address (RFC 5737), so nothing is exposed even if the check is broken.
        ended = command("serve", "--listen", "192.0.2.1:8080", cwd=os.path.dirname(self.server.log))
        self.assertEqual(ended.returncode, 2)
        self.assertIn(b"loopback", ended.stderr)
