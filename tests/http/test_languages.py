"""Messages in the reader's language, over HTTP, from the command and from stored jobs."""

import json
import unicodedata

from client import command, duel
from jobs import JobTest
from process import DUEL

JA = {"Accept-Language": "ja"}
KANA = "[ぁ-んァ-ン]"
WRONG = {"scenario": DUEL, "trials": []}
IDLE = {"scenario": duel(enemy={"gold": 5})}


def width(text):
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


class Languages(JobTest):
    def test_the_header_chooses_by_quality(self):
        for header, tag in {"ja": "ja", "JA-jp": "ja", "en-US,en;q=0.9,ja;q=0.8": "en", "en;q=0.5, ja": "ja",
                            "fr, ja;q=0.1": "ja", "ja;q=0": "en", "fr": "en", "*": "en", "en;q=0, *": "ja",
                            "jam": "en", "ja, en": "ja", "en, ja": "en", ";,;q=": "en"}.items():
            reply = self.server.post("evaluate", WRONG, {"Accept-Language": header})
            self.assertEqual(reply.headers["Content-Language"], tag, header)
            self.assertEqual(reply.json["detail"].isascii(), tag == "en", header)
            self.assertIn("Accept-Language", reply.headers["Vary"])

    def test_only_the_words_of_a_problem_change(self):
        english, japanese = (self.server.post("evaluate", WRONG, headers).json for headers in (None, JA))
        self.assertEqual({key for key in english if english[key] != japanese[key]}, {"title", "detail"})
        self.assertRegex(english["detail"], r"^expected a whole number from 1 to \d+, not an empty list$")
        self.assertRegex(japanese["detail"], r"^空のリストではなく、1 以上 \d+ 以下の整数を指定してください$")

    def test_a_users_text_is_never_an_id_or_a_format(self):
        for name in "a list", "%s%n%1$s", "\u00f8\u0001a list\u00f8\u0003", "\\u0000\\u0001a list":
            self.assertIn(f"'{name}'", self.server.post("evaluate", {"scenario": DUEL, name: 1}, JA).json["detail"])
        reply = self.server.call("POST", "/v1/evaluate?format=%F8%01a%20list%F8%03", {"scenario": DUEL}, JA)
        self.assertIn("a list", reply.json["detail"])

    def test_a_name_that_is_cut_keeps_whole_characters(self):
        detail = self.server.post("evaluate", {"scenario": DUEL, "竜" * 60: 1}, JA).json["detail"]
        self.assertIn("'" + "竜" * 33 + "'", detail)

    def test_each_example_is_described_in_japanese(self):
        english, japanese = (self.server.call("GET", "/v1/examples", None, each).json["examples"] for each in ({}, JA))
        for one, other in zip(english, japanese, strict=True):
            self.assertEqual(one["request"], other["request"])
            self.assertEqual(one["description"], one["request"].get("scenario", {}).get("description", ""))
            if one["description"]:
                self.assertRegex(other["description"], KANA)

    def test_the_flag_wins_over_the_variable_and_that_over_the_locale(self):
        locale = {"LC_ALL": "", "LC_MESSAGES": "", "LANG": "ja_JP.UTF-8"}
        for flags, env, is_english in ((["--lang", "ja"], {}, False), (["--lang=en"], locale, True),
                                       ([], locale, False), ([], locale | {"LC_ALL": "C"}, True),
                                       ([], locale | {"TENBIN_LANG": "en"}, True),
                                       (["--lang=ja"], {"TENBIN_LANG": "en"}, False)):
            ended = command("evaluate", "-", *flags, request=WRONG, env=env)
            self.assertEqual((ended.returncode, ended.stderr.isascii()), (2, is_english), (flags, env))
        self.assertEqual(command("--help", "--lang", "fr").stderr, b"tenbin: --lang: no language 'fr'; use en or ja\n")
        for words in ["--help"], ["import", "--help"]:
            self.assertIn("使い方", command(*words, "--lang", "ja").stdout.decode())

    def test_a_remote_call_says_what_a_local_one_does(self):
        for request in WRONG, IDLE:
            words = "evaluate", "-", "--lang", "ja", "--format", "text"
            here, there = (command(*words, *more, request=request) for more in ([], ["--server", self.server.url]))
            self.assertRegex((here.stdout + here.stderr).decode(), "警告|ください")
            self.assertEqual((here.stdout, here.stderr), (there.stdout, there.stderr))

    def test_a_japanese_table_lines_up(self):
        cases = [{"name": "やさしい", "set": {"enemy.hp": 120}}, {"name": "hard", "set": {"enemy.hp": 150}}]
        text = command("compare", "-", "--lang=ja", "--format=text", request={"scenario": DUEL, "cases": cases}).stdout
        heading, *rows = text.decode().split("\n")[:3]
        self.assertTrue(heading.startswith("ケース"), heading)
        end = width(heading[:heading.index("win_rate")] + "win_rate")
        self.assertEqual([width(row[:row.index("%") + 1]) for row in rows], [end, end])

    def test_a_stored_result_follows_its_reader(self):
        sweep = IDLE | {"vary": [{"path": "enemy.hp", "values": [100, 120]}]}
        for analysis, request in ("evaluate", IDLE), ("replay", IDLE), ("table", sweep):
            job = self.submit(analysis, request, JA)
            self.result(job)
            for headers in {}, JA:
                for form in "json", "csv", "text":
                    stored = self.server.call("GET", f"{job}/result?format={form}", None, headers).text
                    direct = self.server.call("POST", f"/v1/{analysis}?format={form}", request, headers).text
                    self.assertEqual(stored.split('"provenance"')[0], direct.split('"provenance"')[0])
                    self.assertNotIn("\\u0000", stored)
                answer = self.server.call("GET", f"{job}/result", None, headers).json
                self.assertEqual(json.dumps(answer["warnings"], ensure_ascii=False).isascii(), not headers)

    def test_a_stored_error_follows_its_reader(self):
        request = {"scenario": DUEL, "vary": [{"path": "enemy.hp", "values": [100, 120, -5, 130, 140]}]}
        job = self.submit("table", request, JA)
        self.assertEqual(self.look(job, 50)["state"], "failed")
        for headers in {}, JA:
            direct = self.server.post("table", request, headers).json["detail"]
            self.assertEqual(direct.isascii(), not headers)
            self.assertEqual(self.server.call("GET", job, None, headers).json["error"]["detail"], direct)
            self.assertEqual(self.server.call("GET", f"{job}/result", None, headers).json["detail"], direct)
