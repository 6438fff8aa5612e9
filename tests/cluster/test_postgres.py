"""A PostgreSQL that answers, but that Tenbin cannot or must not use."""

from pathlib import Path

from client import Server, ServerTest, command
from services import Nats, Postgres

LIVE = "/v1/values/live"


class Unusable(ServerTest):
    @classmethod
    def setUpClass(cls):
        cls.postgres, cls.nats = cls.enterClassContext(Postgres()), cls.enterClassContext(Nats())

    def join(self, url):
        return self.enterContext(Server("--postgres", url, "--nats", self.nats.url))

    def new_database(self, name):
        self.postgres.run(f"CREATE DATABASE {name}")
        return self.postgres.url.removesuffix("postgres") + name

    def test_a_user_who_does_not_own_the_database_is_told_to(self):
        self.postgres.run(f"CREATE USER guest PASSWORD '{self.postgres.password}'")
        url = self.new_database("borrowed").replace("//tenbin", "//guest")
        self.postgres.run("GRANT ALL ON DATABASE borrowed TO guest")
        server = self.join(url)
        self.assert_problem(server.call("GET", "/readyz"), 503, None, "must own the database")
        self.postgres.run("ALTER DATABASE borrowed OWNER TO guest")
        self.assertEqual(server.call("PUT", LIVE, {"values": {"hp": 1}}).status, 201)

    def test_a_database_that_takes_no_writes_is_not_ready(self):
        server = self.join(self.new_database("frozen"))
        server.call("PUT", LIVE, {"values": {"hp": 1}})
        self.postgres.run("ALTER DATABASE frozen SET default_transaction_read_only = on")
        self.postgres.run("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = 'frozen'")
        self.eventually(lambda: "takes no writes" in server.call("GET", "/readyz").json.get("detail", ""))
        self.assert_problem(server.call("PUT", LIVE, {"values": {"hp": 2}}), 503)
        self.assertEqual(server.call("GET", LIVE).json["values"], {"hp": 1})

    def test_nothing_is_written_once_a_later_release_has_migrated_the_store(self):
        server = self.join(self.postgres.url)
        server.call("PUT", LIVE, {"values": {"hp": 1}})
        self.postgres.run("INSERT INTO migrations VALUES (999, 0)")
        self.addCleanup(self.postgres.run, "DELETE FROM migrations WHERE version = 999")
        self.assert_problem(server.call("PUT", LIVE, {"values": {"hp": 2}}), 503, None, "schema version 999")
        self.assert_problem(server.call("GET", "/readyz"), 503, None, "schema version 999")
        self.assertEqual(server.call("GET", LIVE).json["values"], {"hp": 1})

    def test_sslmode_is_heeded(self):
        server = self.join(self.postgres.url + "?sslmode=require")
        self.assert_problem(server.call("GET", "/readyz"), 503, None, "offers no TLS")

    def test_a_password_in_a_flag_is_wiped_from_the_list_of_processes(self):
        words = Path(f"/proc/{self.join(self.postgres.url).child.pid}/cmdline").read_text()
        self.assertIn("--nats", words)
        for service in self.postgres, self.nats:
            self.assertNotIn(service.password, words)

    def test_a_misplaced_password_is_refused_without_being_shown(self):
        url = "postgresql://u:hunter2@127.0.0.1:1/db"
        for words in (("serve", "--data", url), ("serve", "--listen", url), ("serve", url),
                      ("worker", "--nats", self.nats.url, "--postgres", url.replace("hunter2", "x@hunter2"))):
            ended = command(*words)
            self.assertEqual(ended.returncode, 2, words)
            self.assertNotIn(b"hunter2", ended.stderr)
