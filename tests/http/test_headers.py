"""What RFC 9110 asks of content negotiation and of a 304."""

import http.client
from urllib.parse import urlsplit

from client import ServerTest
from process import DUEL


class Headers(ServerTest):
    def test_accept_heeds_wildcards(self):
        for accept, expected in ("text/*", "text/csv"), ("text/csv;q=0.1, */*", "application/json"):
            reply = self.server.post("evaluate", {"scenario": DUEL}, {"Accept": accept})
            self.assertEqual(reply.headers.get_content_type(), expected)

    def test_ruling_out_every_format_is_refused_unless_one_is_named(self):
        job = self.server.post("jobs", {"analysis": "evaluate", "request": {"scenario": DUEL}}).headers["Location"]
        self.server.call("GET", job + "?wait=30")
        for method, path, body in ("POST", "/v1/evaluate", {"scenario": DUEL}), ("GET", job + "/result", None):
            self.assert_problem(self.server.call(method, path, body, {"Accept": "*/*;q=0"}), 406, "", "text/csv")
            self.assertEqual(self.server.call(method, path + "?format=csv", body, {"Accept": "*/*;q=0"}).status, 200)

    def test_a_304_announces_no_body(self):
        self.server.call("PUT", "/v1/values/live", {"values": {"hp": 1}})
        self.server.call("PUT", "/v1/scenarios/duel", {"scenario": DUEL})
        connection = http.client.HTTPConnection(urlsplit(self.server.url).netloc, timeout=30)
        self.addCleanup(connection.close)

        def fetch(path, headers):
            is_flags = path.startswith("/ofrep")
            connection.request("POST" if is_flags else "GET", path, b'{"context": {}}' if is_flags else None, headers)
            reply = connection.getresponse()
            return reply, reply.read()

        paths = ["/v1/values/live", "/v1/values/live?version=1", "/v1/scenarios/duel", "/ofrep/v1/evaluate/flags"]
        for path in paths + ["/"] * (fetch("/", {})[0].status == 200):
            with self.subTest(path):
                whole, body = fetch(path, {})
                same, nothing = fetch(path, {"If-None-Match": whole.headers["ETag"]})
                self.assertEqual((same.status, nothing, same.headers["Transfer-Encoding"]), (304, b"", None))
                self.assertIsNone(same.headers["Content-Length"])
                self.assertEqual(fetch(path, {})[1], body)
