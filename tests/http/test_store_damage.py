"""A store that has been emptied or damaged is never taken for a new one, or for a sound one."""

import contextlib
import os
import shutil
import sqlite3
import tempfile
from pathlib import Path

from client import Server, ServerTest, command

LIVE = "/v1/values/live"
PAGE = 4096


def overwrite(file, offset, size):
    with file.open("r+b") as stream:
        stream.seek(offset)
        stream.write(b"\xa5" * size)


def replace_with_another_database(file):
    file.unlink()
    with contextlib.closing(sqlite3.connect(file)) as other:
        other.execute("CREATE TABLE recipes (name)")


HARMS = {
    "emptied": lambda file: os.truncate(file, 0),
    "cut to a byte": lambda file: os.truncate(file, 1),
    "cut in half": lambda file: os.truncate(file, file.stat().st_size // 2),
    "header overwritten": lambda file: overwrite(file, 0, 100),
    "all but the first page overwritten": lambda file: overwrite(file, PAGE, file.stat().st_size - PAGE),
    "replaced": replace_with_another_database,
}


class Damage(ServerTest):
    @classmethod
    def setUpClass(cls):
        """A store as an orderly stop leaves it."""
        cls.sound = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        with Server("--data", str(cls.sound)) as server:
            for version in range(30):
                server.call("PUT", LIVE, {"values": {"hp": version, "text": "x" * 3000}})

    def copy(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        return Path(shutil.copy(self.sound / "tenbin.db", folder))

    def assert_refused_untouched(self, file, words):
        before = file.read_bytes() if file.exists() else None
        ended = command("serve", "--listen", "127.0.0.1:0", "--data", file.parent)
        self.assertEqual(ended.returncode, 3, ended.stderr)
        self.assertIn(words, ended.stderr)
        self.assertEqual(file.read_bytes() if file.exists() else None, before)

    def test_a_damaged_store_is_neither_served_nor_backed_up(self):
        harms = HARMS | {"one page overwritten": lambda file: overwrite(file, file.stat().st_size - PAGE, PAGE)}
        for name, harm in harms.items():
            with self.subTest(name):
                harm(file := self.copy())
                self.assert_refused_untouched(file, b"copy a backup")
                self.assertEqual(command("backup", file.parent / "new.db", "--data", file.parent).returncode, 3)
                self.assertFalse((file.parent / "new.db").exists())

    def test_a_store_that_is_damaged_while_served_is_not_ready_and_takes_no_writes(self):
        for name, harm in (HARMS | {"removed": Path.unlink}).items():
            file = self.copy()
            with self.subTest(name), Server("--data", str(file.parent)) as server:
                self.assertEqual(server.call("GET", LIVE).json["values"]["hp"], 29)
                self.assertEqual(server.call("GET", "/readyz").status, 200)
                harm(file)
                self.assert_problem(server.call("GET", "/readyz"), 503, None, "backup")
                self.assert_problem(server.call("PUT", "/v1/values/other", {"values": {"hp": 1}}), 503, None, "backup")
                self.assertEqual(server.call("GET", LIVE).json["values"]["hp"], 29)

    def test_the_log_of_a_crash_is_applied_only_to_its_own_store(self):
        file = self.copy()
        backup, own = file.with_name("backup.db"), file.with_name("own.db")
        with Server("--data", str(file.parent)) as server:
            self.assertEqual(command("backup", backup, "--data", file.parent).returncode, 0)
            server.call("PUT", LIVE, {"values": {"hp": 30}})
            server.kill()
            file.rename(own)
            self.assert_refused_untouched(file, b"is missing")
            file.touch()
            self.assert_refused_untouched(file, b"emptied")
            backup.rename(file)
            self.assert_refused_untouched(file, b"tenbin.db-wal")
            own.rename(file)
            server.start()
            self.assertEqual(server.call("GET", LIVE).json["values"], {"hp": 30})

    def test_a_link_to_a_store_that_is_not_there_is_not_a_new_store(self):
        file = self.copy()
        file.unlink()
        file.symlink_to(file.with_name("unmounted.db"))
        self.assert_refused_untouched(file, b"cannot read")

    def test_a_first_start_that_was_cut_short_is_made_again(self):
        file = self.copy()
        os.truncate(file.rename(file.with_name("tenbin.db.partial")), 10)
        with Server("--data", str(file.parent)) as server:
            self.assertEqual(server.call("PUT", LIVE, {"values": {"hp": 1}}).status, 201)
