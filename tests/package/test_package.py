"""Tenbin away from its checkout: installed, packaged and cloned. TEST_BUILD names a folder that has been built."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TEST_BUILD", ROOT / "build")).resolve()
DUEL = {"player": {"hp": 100, "atk": 12, "acc": 0.9, "crit": 0.1},
        "enemy": {"hp": 140, "atk": 9, "acc": 0.85, "crit": 0.05}}


class ElsewhereTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *words, stdin=None, **variables):
        ended = subprocess.run(words, cwd=self.folder, env=os.environ | variables, input=stdin, text=True,
                               capture_output=True)
        self.assertEqual(ended.returncode, 0, f"{words}: {ended.stdout}{ended.stderr}")
        return ended.stdout

    def assert_tunes(self, binary):
        answer = self.call(self.folder / binary, "tune", "-", stdin=json.dumps({"scenario": DUEL, "target": 0.7}))
        self.assertEqual(json.loads(answer)["values"], {"enemy.hp": 139})


class Installed(ElsewhereTest):
    def setUp(self):
        super().setUp()
        self.call("cmake", "--install", BUILD, "--prefix", "prefix")
        self.prefix = self.folder / "prefix"
        self.example = self.prefix / "share/doc/tenbin/examples/library"

    def flags(self):
        folder = next(self.prefix.rglob("tenbin.pc")).parent
        return self.call("pkg-config", "--cflags", "--libs", "tenbin", PKG_CONFIG_PATH=str(folder)).split()

    def test_the_binary_tunes(self):
        self.assert_tunes("prefix/bin/tenbin")

    def test_a_program_builds_with_pkg_config_as_c_and_as_c_plus_plus(self):
        for compiler in "cc", "c++":
            self.call(compiler, "-pedantic", "-Werror", self.example / "tune.c", "-o", "tune", *self.flags())
            self.assertEqual(self.call("./tune"), "enemy.hp 139\n")

    def test_a_program_builds_with_cmake(self):
        self.call("cmake", "-G", "Ninja", "-S", self.example, "-B", "built", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "built")
        self.assertEqual(self.call("built/tune"), "enemy.hp 139\n")

    def test_each_header_stands_alone(self):
        headers = list(self.prefix.glob("include/tenbin/*.h"))
        self.assertTrue(headers)
        self.call("cc", "-fsyntax-only", "-Wall", "-Werror", "-Iprefix/include", *headers)


class Symbols(ElsewhereTest):
    def defined(self, *libraries):
        return re.findall(r"^[0-9a-f]+ [A-Z] (\S+)$", self.call("nm", "--defined-only", *libraries), re.MULTILINE)

    def test_the_library_takes_no_name_outside_its_prefix(self):
        self.assertEqual([name for name in self.defined(BUILD / "core/libtenbin.a") if not name.startswith("tb_")], [])

    def test_no_name_is_defined_twice(self):
        """The linker would silently take the first."""
        names = self.defined(*(next(BUILD.glob(f"{layer}/*.a")) for layer in ("core", "api", "server")))
        self.assertIn("tb_analyse", names)
        self.assertEqual({name for name in names if names.count(name) > 1}, set())


class Packaged(ElsewhereTest):
    def test_the_deb_tunes_and_depends_on_what_it_links(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        package = next(self.folder.glob("tenbin_*.deb"))
        self.call("dpkg-deb", "--extract", package, "root")
        self.assert_tunes("root/usr/bin/tenbin")
        depends = {entry.split()[0] for entry in self.call("dpkg-deb", "--field", package, "Depends").split(",")}
        linked = re.findall(r"NEEDED +(\S+)", self.call("objdump", "--private-headers", "root/usr/bin/tenbin"))
        self.assertTrue(linked)
        for library in linked:
            owners = {line.split(":")[0] for line in self.call("dpkg", "--search", f"*/{library}").splitlines()}
            self.assertTrue(owners & depends, library)

    @unittest.skipUnless((ROOT / ".git").exists(), "this is not a git checkout")
    def test_a_clone_builds_and_tunes(self):
        self.call("git", "clone", "--quiet", ROOT.as_uri(), "clone")
        self.call("clone/run", "build")
        self.assert_tunes("clone/build/tenbin")


class Deployed(ElsewhereTest):
    def test_every_variable_in_the_deployments_is_a_setting(self):
        flags = re.findall(r"--([a-z-]+)", self.call(BUILD / "tenbin", "--help"))
        settings = {"TENBIN_" + flag.upper().replace("-", "_") for flag in flags} | {"TENBIN_COMMIT"}
        for file in ROOT / "Dockerfile", ROOT / "deploy/tenbin.service", *ROOT.glob("deploy/**/*.yaml"):
            self.assertLessEqual(set(re.findall(r"TENBIN_[A-Z_]+", file.read_text())), settings, file)

    def test_each_kubernetes_workload_selects_its_own_pods(self):
        things = [thing for file in ROOT.glob("deploy/kubernetes/*") for thing in yaml.safe_load_all(file.read_text())]
        workloads = [thing["spec"] for thing in things if thing["kind"] != "Service"]
        self.assertEqual(len(workloads), 3)
        for workload in workloads:
            self.assertEqual(workload["selector"]["matchLabels"], workload["template"]["metadata"]["labels"])

    @unittest.skipUnless(shutil.which("systemd-analyze"), "systemd is not installed")
    def test_systemd_accepts_the_unit(self):
        unit = (ROOT / "deploy/tenbin.service").read_text().replace("/usr/bin/tenbin", str(BUILD / "tenbin"))
        (self.folder / "tenbin.service").write_text(unit)
        self.assertEqual(self.call("sh", "-c", "systemd-analyze verify ./tenbin.service 2>&1"), "")
