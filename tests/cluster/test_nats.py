"""The ways to NATS: TLS, lists of servers, and a NATS cluster that loses a node."""

import json
import signal
import subprocess
import tempfile
import urllib.request
from pathlib import Path

from client import BINARY, Server, command
from jobs import TUNE, JobTest
from services import Nats, Postgres, Tenbin, free_port


class NatsTest(JobTest):
    """Each test joins the one PostgreSQL to a NATS of its own."""

    @classmethod
    def setUpClass(cls):
        cls.postgres = cls.enterClassContext(Postgres())

    def tearDown(self):
        pass

    def join(self, urls, env=None):
        self.flags = ("--postgres", self.postgres.url, "--nats", urls)
        self.server = self.enterContext(Server(*self.flags, env=env))

    def worker(self, *settings):
        worker = Tenbin(BINARY, "worker", "--threads", "1", *self.flags)
        worker.command = ["env", *settings, *worker.command]
        return self.enterContext(worker)

    def assert_runs_a_job(self):
        self.assertEqual(self.result(self.submit("tune", TUNE)).json["values"], {"enemy.hp": 139})

    def until_unready(self, words):
        """It is never ready in the meantime."""
        self.eventually(lambda: words in self.assert_problem(self.server.call("GET", "/readyz"), 503)["detail"])


class Tls(NatsTest):
    """With --trace, NATS logs each CONNECT that it gets, which is the message that holds the password."""

    def certify(self, name):
        """Gives the flags for NATS, and the file that a client must trust."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        key, certificate = str(folder / "key"), str(folder / "certificate")
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
                        "-nodes", "-subj", "/CN=test", "-addext", f"subjectAltName={name}", "-keyout", key, "-out",
                        certificate], check=True, capture_output=True)
        return ("--tls", "--tlscert", certificate, "--tlskey", key), certificate

    def logins(self, nats):
        return nats.log.read_text().count("[CONNECT ")

    def test_no_password_goes_to_a_server_without_tls(self):
        nats = self.enterContext(Nats("--trace"))
        self.join(nats.url.replace("nats:", "tls:"))
        worker = self.worker()
        self.until_unready("does not require TLS")
        self.eventually(lambda: "does not require TLS" in worker.log.read_text())
        self.assertEqual(self.logins(nats), 0)
        self.join(nats.url)
        self.eventually(lambda: self.logins(nats))

    def test_no_password_goes_to_a_server_that_is_not_the_one_named(self):
        for name, is_trusted in ("IP:127.0.0.1", False), ("DNS:elsewhere.invalid", True), ("IP:127.0.0.2", True):
            with self.subTest(name):
                flags, certificate = self.certify(name)
                nats = self.enterContext(Nats("--trace", *flags))
                self.join(nats.url.replace("nats:", "tls:"), {"SSL_CERT_FILE": certificate} if is_trusted else None)
                self.until_unready("certificate must list the host")
                self.assertEqual(self.logins(nats), 0)

    def test_jobs_run_over_tls_and_stop_if_the_server_comes_back_without_it(self):
        flags, certificate = self.certify("IP:127.0.0.1,DNS:localhost")
        nats = self.enterContext(Nats("--trace", *flags))
        self.join(nats.url.replace("nats:", "tls:"), {"SSL_CERT_FILE": certificate})
        self.flags = (*self.flags[:3], self.flags[3].replace("127.0.0.1", "localhost"))
        self.worker(f"SSL_CERT_FILE={certificate}")
        self.assert_runs_a_job()
        nats.stop()
        before = self.logins(nats)
        nats.command[-len(flags):] = ["--debug"]
        nats.start()
        self.eventually(lambda: nats.log.read_text().count("Client connection closed") >= 12)
        self.eventually(lambda: self.server.call("GET", "/readyz").status == 503)
        self.assertEqual(self.logins(nats), before)


class Lists(NatsTest):
    def test_a_list_connects_however_it_is_written(self):
        nats = self.enterContext(Nats(password="a,b@c"))
        dead = f"127.0.0.1:{free_port()}"
        login = f"nats://tenbin:{nats.password}@"
        for urls in (f"{login}{dead},{nats.url}", f"{nats.url}, {login}{dead}", f"{login}{dead},{nats.address}",
                     f"{login}{dead},nats://{nats.address},"):
            with self.subTest(urls), Server("--postgres", self.postgres.url, "--nats", urls) as self.server:
                with Tenbin(BINARY, "worker", "--threads", "1", "--postgres", self.postgres.url, "--nats", urls):
                    self.assert_runs_a_job()

    def test_a_bad_list_is_refused_without_being_shown(self):
        for urls, words in (("tls://u:hunter2@127.0.0.1:1,nats://127.0.0.1:2", b"mixes"),
                            ("nats://u:hunter2@127.0.0.1:1,tls://127.0.0.1:2", b"mixes"),
                            ("nats://u:hunter2@127.0.0.1:1;127.0.0.1:2", b"commas"),
                            ("nats://u:hunter2@", b"expected"), ("u:hunter2@127.0.0.1:1", b"expected")):
            ended = command("worker", "--postgres", self.postgres.url, "--nats", urls)
            self.assertEqual(ended.returncode, 2, urls)
            self.assertIn(words, ended.stderr)
            self.assertNotIn(b"hunter2", ended.stderr)


class ThreeNodes(NatsTest):
    def setUp(self):
        routes = [f"nats://127.0.0.1:{free_port()}" for _ in range(3)]
        self.nodes, self.monitors = [], [free_port() for _ in routes]
        for number, route in enumerate(routes):
            self.nodes.append(self.enterContext(Nats(
                "--name", f"node{number}", "--cluster_name", "test", "--cluster", route, "--routes", ",".join(routes),
                "--http_port", str(self.monitors[number]), password="shared-password")))

    def leaders(self):
        """The node that leads the "stream" and that of its "consumer", if it sees two other copies up to date."""
        found = {}
        for number, port in enumerate(self.monitors):
            with urllib.request.urlopen(f"http://127.0.0.1:{port}/jsz?consumers=true") as reply:
                accounts = json.load(reply).get("account_details", [])
            for stream in (stream for account in accounts for stream in account.get("stream_detail", [])):
                for role, part in zip(("stream", "consumer"), (stream, *stream.get("consumer_detail", []))):
                    group = part.get("cluster", {})
                    current = [replica for replica in group.get("replicas", []) if replica["current"]]
                    if group.get("leader") == f"node{number}" and len(current) == 2:
                        found[role] = self.nodes[number]
        return found

    def until_on_every_node(self):
        return self.eventually(lambda: len(found := self.leaders()) == 2 and found, 90)

    def assert_jobs_go_on_without(self, choose_node):
        """Each loss has a cluster of its own, since a killed node of NATS 2.9 does not always catch up."""
        self.join(",".join(node.url for node in self.nodes))
        self.worker()
        choose_node(self.until_on_every_node()).stop(signal.SIGKILL)
        self.assert_runs_a_job()
        self.eventually(lambda: self.server.call("GET", "/readyz").status == 200)

    def test_jobs_go_on_without_the_leader_of_the_stream(self):
        self.assert_jobs_go_on_without(lambda leaders: leaders["stream"])

    def test_jobs_go_on_without_the_leader_of_the_consumer(self):
        self.assert_jobs_go_on_without(lambda leaders: leaders["consumer"])

    def test_jobs_go_on_without_a_follower(self):
        self.assert_jobs_go_on_without(lambda leaders: (set(self.nodes) - set(leaders.values())).pop())

    def test_jobs_go_on_without_the_only_node_that_was_named(self):
        self.join(self.nodes[0].url)
        self.worker()
        self.assert_runs_a_job()
        self.until_on_every_node()
        self.nodes[0].stop(signal.SIGKILL)
        self.assert_runs_a_job()

    def test_a_queue_made_while_a_node_was_down_is_copied_once_it_is_back(self):
        self.nodes[0].stop(signal.SIGKILL)
        self.join(",".join(node.url for node in self.nodes))
        self.worker()
        self.assert_runs_a_job()
        self.nodes[0].start()
        self.until_on_every_node()
        self.assert_runs_a_job()
