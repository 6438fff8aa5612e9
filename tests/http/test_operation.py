"""Keys, the log, the metrics, and clients that only take up room."""

import contextlib
import json
import resource
import socket
import sqlite3
import tempfile
import time

from client import Server, ServerTest, command
from process import DUEL

KEYS = {role: f"secret-for-{role}-0123456789" for role in ("read", "design", "publish")}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def keys_file(text):
    file = tempfile.NamedTemporaryFile("w")
    file.write(text)
    file.flush()
    return file


def logged(server, count):
    for _ in range(200):
        lines = [json.loads(line) for line in server.log.read_text().splitlines() if line.startswith("{")]
        if len(lines) >= count:
            break
        time.sleep(0.02)
    return lines


class Keys(ServerTest):
    @classmethod
    def setUpClass(cls):
        file = keys_file("# the studio's keys\r\n\r\n" + "".join(f" {role}\t{key}\r\n" for role, key in KEYS.items()))
        cls.addClassCleanup(file.close)
        cls.flags = ("--keys", file.name)
        super().setUpClass()

    def test_each_role_reaches_only_its_own_routes(self):
        callers = [{}, bearer("x"), bearer(KEYS["publish"][:-1]), bearer(KEYS["publish"] + "0")]
        callers += map(bearer, KEYS.values())
        for method, path, body in ("POST", "/v1/evaluate", {"scenario": DUEL}), ("GET", "/metrics", None):
            self.assertEqual([self.server.call(method, path, body, caller).status for caller in callers],
                             [401, 401, 401, 401, 403, 200, 200])
        self.assertEqual(self.server.call("GET", "/metrics").headers["WWW-Authenticate"], "Bearer")
        self.assertEqual([self.server.call("GET", path).status for path in ("/healthz", "/readyz")], [200, 200])

    def test_any_host_is_answered_but_not_any_origin(self):
        headers = bearer(KEYS["design"]) | {"Host": "balance.example"}
        for origin, status in ("https://balance.example", 200), ("https://other.example", 403):
            reply = self.server.post("evaluate", {"scenario": DUEL}, headers | {"Origin": origin})
            self.assertEqual(reply.status, status)

    def test_no_key_reaches_the_log(self):
        before = len(logged(self.server, 0))
        self.server.call("GET", f"/metrics?key={KEYS['read']}", None, bearer(KEYS["design"]))
        self.assertIn("design", [line["role"] for line in logged(self.server, before + 1)])
        self.assertNotIn("secret", self.server.log.read_text())

    def test_a_bad_file_is_refused_by_line_without_quoting_it(self):
        good = f"read {KEYS['read']}\n"
        for text, mention in (("", b"no key"), (good + f"{KEYS['design']} design\n", b"line 2"),
                              ("read secret\n", b"16 to 255"), (good + good, b"earlier line")):
            with keys_file(text) as file:
                ended = command("serve", "--keys", file.name)
            self.assertEqual(ended.returncode, 2)
            self.assertIn(mention, ended.stderr)
            self.assertNotIn(b"secret", ended.stderr)


class Watching(ServerTest):
    def test_a_request_is_one_line_whatever_its_path_holds(self):
        with Server() as server:
            server.call("GET", "/a%0A%22b%FF")
            line = logged(server, 2)[1]
        self.assertEqual((line["event"], line["path"], line["status"], line["code"]),
                         ("request", '/a?"b?', 404, "not_found"))

    def test_the_request_log_can_be_turned_off(self):
        with Server("--request-log", "off") as server:
            server.child.terminate()
            server.child.wait()
            self.assertEqual(logged(server, 0), [])

    def test_requests_are_counted_by_route_and_status(self):
        for request in {"scenario": DUEL}, {"scenario": DUEL}, {}:
            self.server.post("evaluate", request)
        self.server.call("GET", "/invented")
        for status in b'status="422"', b'status="404"':  # a request is counted once its reply has gone
            self.eventually(lambda: status in self.server.call("GET", "/metrics").raw, seconds=4)
        text = self.server.call("GET", "/metrics").text
        self.assertIn('tenbin_request_seconds_count{route="/v1/evaluate",status="200"} 2\n', text)
        self.assertIn('tenbin_request_seconds_bucket{route="/v1/evaluate",status="422",le="+Inf"} 1\n', text)
        self.assertNotIn("invented", text)

    def test_idle_and_stalled_clients_cannot_use_up_the_connections(self):
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
        with Server() as server, contextlib.ExitStack() as clients:
            for number in range(1100):
                client = clients.enter_context(socket.create_connection(("127.0.0.1", server.port)))
                client.sendall(b"POST /v1/evaluate HTTP/1.1\r\nContent-Length: 9\r\n\r\n{" * (number % 2))
            time.sleep(0.5)
            self.assertEqual(server.post("evaluate", {"scenario": DUEL}).status, 200)

    def test_a_second_server_cannot_have_the_same_folder(self):
        ended = command("serve", "--listen", "127.0.0.1:0", "--data", str(self.server.data))
        self.assertEqual(ended.returncode, 3)
        self.assertIn(b"another server", ended.stderr)

    def test_a_store_from_a_newer_release_is_refused(self):
        with tempfile.TemporaryDirectory() as folder:
            Server("--data", folder).stop()
            with contextlib.closing(sqlite3.connect(f"{folder}/tenbin.db")) as store, store:
                store.execute("INSERT INTO migrations VALUES (999, 0)")
            ended = command("serve", "--listen", "127.0.0.1:0", "--data", folder)
        self.assertEqual(ended.returncode, 3)
        self.assertIn(b"version 999", ended.stderr)
