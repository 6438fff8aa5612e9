"""An RPG Maker project as people store and send it, and tuned values back in its Enemies.json."""

import io
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

from client import ServerTest, command
from contract import ROOT

EXAMPLE = ROOT / "examples/rpg-maker"
FILES = {str(path.relative_to(EXAMPLE)): path.read_bytes() for path in sorted(EXAMPLE.rglob("*.*"))}
ENEMIES = FILES["data/Enemies.json"]
MIB = 1 << 20
REPLACES_A_RULE = b"Game_Action.prototype.makeDamageValue = function() { return 1; };"


class RawName(zipfile.ZipInfo):
    """An entry named in a code page, with no flag to say so."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp932"), self.flag_bits


def zipped(files, entry=zipfile.ZipInfo, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(entry(name), content, method, compresslevel=1)
    return packed.getvalue()


def under(folder, files=FILES):
    return {folder + name: content for name, content in files.items()}


def without(name):
    return {key: content for key, content in FILES.items() if not key.startswith(name)}


def with_plugin(name, source, file=None):
    listed = json.dumps([{"name": name, "status": True, "parameters": {}}], ensure_ascii=False)
    return FILES | {"js/plugins.js": f"var $plugins =\n{listed};\n", f"js/plugins/{file or name}.js": source}


def form(**files):
    body = b"".join(f'--cut\r\nContent-Disposition: form-data; name="{name}"; filename="a"\r\n\r\n'.encode()
                    + content + b"\r\n" for name, content in files.items())
    return body + b"--cut--\r\n", {"Content-Type": "multipart/form-data; boundary=cut"}


class ProjectTest(ServerTest):
    def send(self, files, query=""):
        return self.server.call("POST", f"/v1/import{query}", zipped(files) if isinstance(files, dict) else files)

    def read(self, files, query=""):
        reply = self.send(files, query)
        self.assertEqual(reply.status, 200, reply.text)
        return reply.json

    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))


class ProjectForms(ProjectTest):
    def test_every_way_of_zipping_gives_the_same_game(self):
        def indented(text):
            return json.dumps(json.loads(text), indent="\t").replace("\n", "\r\n")

        litter = {"__MACOSX/Game/data/._System.json": b"\0\5\26\7", "Game/.DS_Store": b"\0", "Game/data/": b""}
        forms = {
            "a top folder, by macOS": under("Game/") | litter,
            "www": under("Game/www/") | {"Game/package.json": "{}"},
            "backslashes": {name.replace("/", "\\"): content for name, content in under("Game/").items()},
            "Shift_JIS names, one with the byte of a backslash": zipped(under("ソフト表/"), RawName),
            "letter case": {name.upper(): content for name, content in FILES.items()},
            "pictures, sound and a workbook": zipped({"img/a.png": bytes(MIB), "audio/a.ogg": b"OggS", "a.xlsx": zipped(
                {"[Content_Types].xml": ""})} | FILES, method=zipfile.ZIP_STORED),
            "backups": FILES | {"data - Copy/System.json": "", "build/www/data/System.json": "", "Enemies.json": ""},
            "byte order marks": {name: b"\xef\xbb\xbf" + content for name, content in FILES.items()},
            "UTF-16": {name: content.decode().encode("utf-16") for name, content in FILES.items()},
            "indented, with CRLF": {name: indented(text) if "data/" in name else text for name, text in FILES.items()},
        }
        plain = self.read(FILES)
        self.assertEqual([plain[key] for key in ("engine", "version", "data", "warnings")], ["MZ", None, "data/", []])
        for name, files in forms.items():
            with self.subTest(name):
                self.assertEqual(self.read(files) | {"data": "data/"}, plain)
        self.assertEqual(self.server.call("POST", "/v1/import", *form(file=zipped(FILES))).json, plain)

    def test_the_command_takes_the_project_its_www_its_data_its_file_or_a_zip(self):
        folder, files = self.folder(), with_plugin("Rules", REPLACES_A_RULE)
        zipfile.ZipFile(io.BytesIO(zipped(under("Game/www/", files)))).extractall(folder)
        (folder / "Game/game.rmmzproject").write_text("RPGMZ 1.8.0")
        expected = self.read(files) | {"data": ""}
        for path in "", "Game", "Game/www/", "Game/www/data", "Game/game.rmmzproject":
            with self.subTest(path):
                self.assertEqual(json.loads(command("import", folder / path).stdout) | {"data": ""}, expected)
        self.assertEqual(json.loads(command("import", "-", request=zipped(files)).stdout) | {"data": ""}, expected)

    def test_data_alone_says_that_plugins_are_unknown(self):
        loose = {name.removeprefix("data/"): content for name, content in without("js/").items()}
        for files in without("js/"), loose:
            self.assertEqual([each["code"] for each in self.read(files)["warnings"]], ["plugins_unknown"])

    def test_the_engines_files_outrank_the_data(self):
        mv = {"js/rpg_core.js": "/* RPGMAKER_VERSION */ Utils.RPGMAKER_VERSION = '1.6.2';"}
        mz = {"js/rmmz_core.js": 'Utils.RPGMAKER_VERSION = "1.10.0";'}
        old = {key: value for key, value in json.loads(FILES["data/System.json"]).items()
               if key not in ("advanced", "battleSystem")}
        for more, expected in ((mv, ("MV", "1.6.2")), (mz, ("MZ", "1.10.0")),
                               (mv | mz | {"js/main.js": "PluginManager.setup($plugins);"}, ("MV", "1.6.2")),
                               (mv | mz | {"js/main.js": '["js/rmmz_core.js"]'}, ("MZ", "1.10.0")),
                               ({"data/System.json": json.dumps(old)}, ("MV", None))):
            answer = self.read(FILES | more)
            self.assertEqual((answer["engine"], answer["version"]), expected)

    def test_a_damaged_map_costs_only_its_tag(self):
        answer = self.read(FILES | {"data/Map002.json": FILES["data/Map002.json"][:-30]})
        self.assertEqual([(each["code"], each["path"]) for each in answer["warnings"]],
                         [("unread_map", "data/Map002.json")])


class ProjectRefusals(ProjectTest):
    def test_a_damaged_or_partial_project_is_refused_at_its_place(self):
        def enemies(content):
            return FILES | {"data/Enemies.json": content}

        whole, name = zipped(FILES), "data/Enemies.json"
        column = ENEMIES.splitlines()[3].index(b'"Hornet"') + len("Hornet")
        locked = whole.replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1")
        for files, path, words in (
                (without("data/S"), "data/", "lacks Skills.json, States.json, System.json"),
                (enemies(b""), name, "empty or cut short"), (enemies(ENEMIES[:500]), name, "cut short"),
                (enemies(ENEMIES[:-1]), name, "cut short"), (enemies(ENEMIES + b"]"), name, "line 6"),
                (enemies(ENEMIES.replace(b'"Hornet"', b"Hornet")), name, f"line 4, column {column}:"),
                (enemies(ENEMIES.replace(b'{"id":2', b'<<<<<<< HEAD\n{"id":2')), name, "line 4 is not as the editor"),
                (enemies(ENEMIES.replace(b"Hornet", "蜂".encode("cp932"))), name, "line 4 is not UTF-8"),
                (enemies(ENEMIES.replace(b'"value":0.95', b'"value":"n/a"')), name, "'n/a' in place of a number"),
                (enemies(b"N4IgdghgtgpiBcIAq"), name, "encrypted"), (enemies(b"[null,3]"), name, "line 1"),
                (FILES | {"data/System.json": "[]"}, "data/System.json", "line 1"),
                (without(name) | {"data/enemies.json": ENEMIES, "data/ENEMIES.json": ENEMIES}, name, "two files"),
                (FILES | {"js/plugins.js": "var $plugins = []; $plugins.push(x);"}, "js/plugins.js", "not just a list"),
                (under("A/") | under("B/"), None, "in A/data/ and B/data/"),
                ({"img/a.png": ""}, None, "no data/System.json"),
                ({"Data/Enemies.rvdata2": ""}, "Data/Enemies.rvdata2", "older than MV"),
                (whole[:-200], None, "damaged or cut short"), (locked, "data/System.json", "password"),
                (zipped(FILES, method=zipfile.ZIP_STORED).replace(b"Hornet", b"Hornex"), name, "damaged in the zip"),
                (zipped(FILES, method=zipfile.ZIP_BZIP2), "data/System.json", "Deflate")):
            with self.subTest(words):
                self.assert_problem(self.send(files), 422, path, words)

    def test_an_oversized_project_is_refused(self):
        name, blanks = "data/Enemies.json", b" " * (33 * MIB)
        for files, words in ((FILES | {name: blanks}, "larger than 32 MiB"),
                             (FILES | {name: b"[" + b"null," * 10_001 + b"null]"}, "10,000 rows"),
                             (FILES | {name: b'[{"a":' + b"[" * 99 + b"]" * 99 + b"}]"}, "64 levels"),
                             (zipped(FILES) + b"PK\1\2" * 50_000, "zip only the project's data and js")):
            with self.subTest(words):
                self.assert_problem(self.send(files), 413, None, words)
        self.assertIn(b"data and js", command("import", "-", request=zipped(FILES) + blanks).stderr)
        reply = self.server.call("POST", "/v1/import", b"", {"Content-Length": str(33 * MIB)})
        self.assert_problem(reply, 413, None, "zip only the data and js folders")

    def test_options_are_checked_against_the_project(self):
        for query, words in (("party=1,9", "id 9"), ("party=1,1", "twice"), ("party=Bram", "actors' ids"),
                             ("party=1:2", "actors' ids"), ("party=1,2,3,4,5", "at most 4"), ("items=1:100", "0 to 99"),
                             ("items=2", "id 2"), ("switches=6", "id 6"), ("variables=1", "whole numbers"),
                             ("variables=1:0.5", "whole numbers"), ("waive=", "such as plugins")):
            with self.subTest(query):
                self.assert_problem(self.send(FILES, "?" + query), 422, query.partition("=")[0], words)
        self.assert_problem(self.send(FILES, "?player=Bram"), 422, None, "player")
        self.assert_problem(self.send(b"name,hp\nOrc,3\n", "?party=1"), 422, "party", "the file is not one")


class EnemiesExport(ProjectTest):
    def export(self, values, file=ENEMIES, query=""):
        return self.server.call("POST", f"/v1/export{query}", *form(file=file, values=json.dumps(values).encode()))

    def test_only_the_numbers_change(self):
        stats = dict(zip(("hp", "mp", "atk", "def", "mat", "mdf", "agi", "luk"), (999999, 1, 2, 3, 4, 5, 6, 7.0)))
        values = {f"units.enemy2.{stat}": value for stat, value in stats.items()} | {"Grain Rat.gold": 77,
                                                                                     "enemy3.hp": 1200}
        for encoding, newline in ("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"):
            text = ENEMIES.decode().replace("\n", newline).replace('"note":""', r'"note":"蜂 \"params\":[1] \\"')
            expected = text.replace("[200,0,20,12,8,10,22,10]", "[999999,1,2,3,4,5,6,7]")
            expected = expected.replace('"gold":5,', '"gold":77,')
            done = command("export", "-", "--values", self.saved(values), request=text.encode(encoding))
            self.assertEqual((done.stdout, done.stderr),
                             (expected.encode(encoding), b"Numbers changed: 9. Values left out: 0\n"))

    def saved(self, values):
        (path := self.folder() / "values.json").write_text(json.dumps(values))
        return path

    def test_published_and_unpublished_values_give_the_same_file(self):
        self.server.call("PUT", "/v1/values/mill", {"values": {"enemy3.hp": 950}})
        answer = {"status": "tuned", "values": {"units.enemy3.hp": 950}, "provenance": {}}
        for reply in (self.server.call("POST", "/v1/export?values=mill", ENEMIES), self.export(answer),
                      self.export(answer | {"status": "conflict"}, query="?accept=conflict")):
            self.assertEqual((reply.raw, reply.headers["Tenbin-Changed-Cells"]),
                             (ENEMIES.replace(b"[1200", b"[950"), "1"))
        self.assert_problem(self.export(answer | {"status": "conflict"}), 422, "values", "accept=conflict")
        self.assert_problem(self.export(answer, query="?values=mill"), 422, "values", "once")
        self.assertEqual(self.export({"units.Orc.hp": 5}, b"name,hp\nOrc,3\n").raw, b"name,hp\nOrc,5\n")

    def test_what_the_editor_would_not_take_is_refused(self):
        for key, value, words in (("hp", 0, "1 to 999999"), ("hp", 1e6, "1 to 999999"), ("hp", 12.5, "whole"),
                                  ("mp", 10000, "0 to 9999"), ("atk", 1000, "1 to 999"), ("def", -1, "1 to 999")):
            self.assert_problem(self.export({f"enemy1.{key}": value}, query="?unmatched=skip"), 422, "values", words)
        self.assert_problem(self.export({"enemy1.hp": 180, "Grain Rat.hp": 5}), 422, "values", "differ")
        self.assert_problem(self.export({"enemy1.hp": 5}, FILES["data/Weapons.json"]), 422, None, "no enemies")
        self.assert_problem(self.export({"enemy1.hp": 5}, zipped(FILES)), 422, None, "only its data/Enemies.json")
        beyond = ENEMIES.replace(b"[180,0,18", b"[180,0,1800")
        self.assertEqual(self.export({"enemy1.atk": 1800}, beyond).raw, beyond)

    def test_no_value_is_dropped_unless_that_is_asked_for(self):
        twins = ENEMIES.replace(b"Hornet", b"Grain Rat")
        for key, value in (("units.actor1.hp", 5), ("enemy4.hp", 5), ("enemy0.hp", 5), ("troop1.enemy1.hp", 5),
                           ("enemy1.eva", 1), ("params.level", 5), ("Grain Rat.hp", 5), ("enemy1.hp", "5"), ("hp", 5)):
            with self.subTest(key):
                self.assert_problem(self.export({key: value}, twins), 422, "values", "unmatched=skip")
                reply = self.export({key: value}, twins, "?unmatched=skip")
                self.assertEqual((reply.raw, reply.headers["Tenbin-Unmatched-Keys"]), (twins, "1"))

    def test_the_command_replaces_the_file_whole_or_not_at_all(self):
        file = Path(shutil.copy(EXAMPLE / "data/Enemies.json", self.folder()))
        file.chmod(0o640)
        for hp, status, expected in (0, 2, ENEMIES), (950, 0, ENEMIES.replace(b"[1200", b"[950")):
            done = command("export", file, "--values", "-", "--output", file, request={"enemy3.hp": hp})
            self.assertEqual((done.returncode, file.read_bytes()), (status, expected))
        self.assertEqual((file.stat().st_mode & 0o777, list(file.parent.iterdir())), (0o640, [file]))
