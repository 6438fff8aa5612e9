"""Work stops when nobody wants it, and memory stays in bounds."""

import select
import signal
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from client import SANITIZED, Server, duel
from process import DUEL

# A search may end at any moment, so nothing can foresee that this one will not.
ENDLESS = {"scenario": duel({"hp": 10**9, "atk": 1}, {"hp": 10**9, "atk": 1}, rules={"max_turns": 1000}),
           "find": "win", "trials": 10**10}


def is_busy(server):
    before = server.processor_seconds()
    time.sleep(0.2)
    return server.processor_seconds() - before > 0.015


def becomes(condition, seconds=4):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if condition():
            return True
    return False


class Stopping(unittest.TestCase):
    def start_endless_work(self, server):
        connection = server.send("POST", "/v1/replay", ENDLESS)
        self.addCleanup(connection.close)
        self.assertTrue(becomes(lambda: is_busy(server)))
        return connection

    def test_a_client_that_leaves_stops_its_computation(self):
        with Server("--threads", "1") as server:
            connection = self.start_endless_work(server)
            self.assertTrue(is_busy(server))
            connection.close()
            self.assertTrue(becomes(lambda: not is_busy(server)))
            self.assertEqual(server.ask("tune", {"scenario": DUEL, "target": 0.7})["values"], {"enemy.hp": 139})

    def test_a_client_that_stalls_or_leaves_mid_upload_harms_nobody(self):
        with Server("--threads", "1") as server:
            connection = server.send("POST", "/v1/evaluate", b'{"scenario"', {"Content-Length": "1000"})
            self.assertEqual(server.post("evaluate", {"scenario": DUEL}).status, 200)
            connection.close()
            self.assertEqual(server.post("evaluate", {"scenario": DUEL}).status, 200)

    def test_health_checks_are_answered_during_a_computation(self):
        with Server("--threads", "1") as server:
            self.start_endless_work(server)
            self.assertEqual(server.call("GET", "/healthz").status, 200)
            self.assertTrue(is_busy(server))

    def test_a_small_request_does_not_wait_behind_large_ones(self):
        with Server("--threads", "1") as server:
            server.call("PUT", "/v1/scenarios/duel", {"scenario": DUEL})  # naming it takes a request to a lane
            large = [self.start_endless_work(server) for _ in range(6)]
            self.assertEqual(server.ask("tune", {"scenario": "duel", "target": 0.7})["values"], {"enemy.hp": 139})
            self.assertEqual(server.ask("import", b"name,hp\nOrc,30\n")["roster"], [{"name": "Orc", "hp": 30}])
            self.assertEqual(select.select([connection.sock for connection in large], [], [], 0)[0], [])

    def test_a_full_line_of_computations_turns_the_next_away_but_not_a_health_check(self):
        with Server("--threads", "1") as server:
            connections = [server.send("POST", "/v1/replay", ENDLESS) for _ in range(4 + 128 + 1)]
            for connection in connections:
                self.addCleanup(connection.close)
            # Two threads read these, so the last to arrive need not be the last that was sent.
            answered = select.select([connection.sock for connection in connections], [], [], 30)[0]
            (refused,) = [connection.getresponse() for connection in connections if connection.sock in answered]
            self.assertEqual((refused.status, refused.headers["Retry-After"]), (429, "1"))
            self.assertEqual(server.call("GET", "/healthz").status, 200)
            for connection in connections:
                connection.close()
            self.assertTrue(becomes(lambda: not is_busy(server)))

    @unittest.skipIf(SANITIZED, "ten seconds once is enough")
    def test_a_request_is_stopped_after_10_seconds(self):
        with Server("--threads", "1") as server:
            start = time.monotonic()
            reply = server.post("replay", ENDLESS)
            self.assertEqual((reply.status, reply.json["code"]), (422, "use_a_job"))
            self.assertLess(time.monotonic() - start, 15)
            self.assertTrue(becomes(lambda: not is_busy(server)))

    def test_a_signal_ends_the_server_cleanly_and_tells_those_waiting(self):
        for number in signal.SIGTERM, signal.SIGINT:
            with self.subTest(number.name), ThreadPoolExecutor() as pool, Server("--threads", "2") as server:
                waiting = pool.submit(server.post, "replay", ENDLESS)
                self.assertTrue(becomes(lambda: is_busy(server)))
                server.child.send_signal(number)
                self.assertEqual(server.child.wait(5), 0)
                self.assertEqual(waiting.result().status, 503)


@unittest.skipIf(SANITIZED, "the sanitizers' own memory would hide the server's")
class Memory(unittest.TestCase):
    def test_the_idle_server_is_under_20_mb_and_does_no_work(self):
        with Server() as server:
            self.assertLess(server.resident_megabytes(), 20)
            self.assertFalse(is_busy(server))

    def test_memory_does_not_grow_with_trials(self):
        # Even one bit a trial would be 2.5 MB.
        with Server("--threads", "2") as server:
            server.ask("evaluate", {"scenario": DUEL, "method": "sampled", "trials": 200_000})
            before = server.peak_megabytes()
            server.ask("evaluate", {"scenario": DUEL, "method": "sampled", "trials": 20_000_000})
            self.assertLess(server.peak_megabytes() - before, 2)
