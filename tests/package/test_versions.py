"""A system that is too old is told so before anything is built or installed."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class TooOld(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def stand_in(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def attempt(self, *command):
        env = os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}", "PKG_CONFIG_PATH": str(self.folder)}
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
        return done.returncode, " ".join(done.stderr.split())

    def configure(self):
        return self.attempt("cmake", "-S", ROOT, "-B", self.folder / "build", "-DTENBIN_TESTS=OFF")

    def test_cmake_names_an_old_library_and_sees_a_newer_one_afterwards(self):
        (self.folder / "libnats.pc").write_text("Name: nats\nDescription: old\nVersion: 3.2.0\nLibs: -lnats\n")
        status, said = self.configure()
        self.assertEqual(status, 1)
        self.assertIn("libnats 3.4 or later, and found 3.2.0", said)
        (self.folder / "libnats.pc").unlink()
        self.assertEqual(self.configure(), (0, ""))

    @unittest.skipUnless(shutil.which("npm"), "without npm, that is what it names")
    def test_cmake_names_an_old_node(self):
        self.stand_in("node", "echo 12.22.9")
        status, said = self.configure()
        self.assertEqual(status, 1)
        self.assertIn("Node 18 or later, and this is 12.22.9", said)

    def test_run_installs_nothing_if_apt_offers_too_little(self):
        self.stand_in("dpkg-query", "exit 1")
        self.stand_in("sudo", 'exec "$@"')
        self.stand_in("apt-get", f'echo "$1" >>{self.folder}/asked')
        self.stand_in("apt-cache", 'case $2 in libnats-dev) echo "  Candidate: 4:3.2.0-1";; libuv1-dev) ;;'
                                   '*) echo "  Candidate: 99";; esac')
        status, said = self.attempt(ROOT / "run", "build")
        self.assertEqual((status, (self.folder / "asked").read_text()), (2, "update\n"))
        self.assertIn("libnats-dev 3.4 or later, and apt offers 3.2.0-1", said)
        self.assertIn("libuv1-dev 1.34 or later, and apt offers none", said)
        self.assertNotIn("needs libsqlite3-dev", said)
