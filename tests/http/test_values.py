"""Stored scenarios and published values: versions, conditions, waiting, and what a tune leaves behind."""

import json
from concurrent.futures import ThreadPoolExecutor

from client import ServerTest, command, duel, without_provenance
from process import DUEL

TUNE = {"scenario": DUEL, "target": 0.7}
TIERS = {"name": "tier", "cases": [{"name": "slime", "set": {}}, {"name": "ogre", "set": {"enemy.atk": 14}}]}


class Publishing(ServerTest):
    def put(self, name, body, headers=None):
        return self.server.call("PUT", f"/v1/values/{name}", body, headers)

    def get(self, rest, headers=None):
        return self.server.call("GET", f"/v1/values/{rest}", None, headers)


class Values(Publishing):
    def test_versions_never_change_and_a_rollback_is_a_new_one(self):
        first = {"enemy.hp": 139, "題": "火\n\"", "on": True, "drops": [1, {"a": None}], "rate": 0.1}
        self.assertEqual(self.put("history", {"values": first, "note": "it's \"new\""}).status, 201)
        self.assertEqual(self.put("history", {"values": {"enemy.hp": 150}}).status, 200)
        self.assertEqual(self.get("history").json["values"], {"enemy.hp": 150})
        self.assertEqual(self.server.call("POST", "/v1/values/history/rollback", {"version": 1}).status, 200)
        newest, old = self.get("history").json, self.get("history?version=1").json
        self.assertEqual((newest["version"], newest["values"], newest["origin"]), (3, first, {"rollback": 1}))
        self.assertEqual((old["values"], old["note"]), (first, "it's \"new\""))
        for query, versions in ("", [3, 2, 1]), ("?limit=2", [3, 2]), ("?offset=2", [1]), ("?offset=3", []):
            page = self.get(f"history/versions{query}").json
            self.assertEqual((page["total"], [each["version"] for each in page["versions"]]), (3, versions))
        listed = self.server.call("GET", "/v1/values").json["values"]
        self.assertEqual([each["version"] for each in listed if each["name"] == "history"], [3])
        self.assert_problem(self.get("history?version=4"), 404, "version")
        self.assert_problem(self.server.call("POST", "/v1/values/history/rollback", {"version": 4}), 404, "version")

    def test_tags_guard_reads_and_writes(self):
        body = {"values": {"x": 1}}
        self.assert_problem(self.put("tags", body, {"If-Match": "*"}), 412)
        tag = self.put("tags", body, {"If-None-Match": "*"}).headers["ETag"]
        self.assert_problem(self.put("tags", body, {"If-None-Match": "*"}), 412, None, "exists")
        for header in tag, f"W/{tag}", f'"other", {tag}':
            reply = self.get("tags", {"If-None-Match": header})
            self.assertEqual((reply.status, reply.headers["ETag"]), (304, tag))
        self.assertEqual(self.put("tags", body, {"If-Match": tag}).status, 200)
        self.assertEqual(self.get("tags", {"If-None-Match": tag}).status, 200)
        self.assertEqual(self.get("tags?version=1", {"If-None-Match": tag}).status, 304)
        late = self.server.call("POST", "/v1/values/tags/rollback", {"version": 1}, {"If-Match": tag})
        self.assert_problem(late, 412)

    def test_of_writers_with_one_tag_exactly_one_wins(self):
        tag = self.put("race", {"values": {}}).headers["ETag"]
        with ThreadPoolExecutor(8) as pool:
            replies = pool.map(lambda i: self.put("race", {"values": {"x": i}}, {"If-Match": tag}), range(8))
        self.assertEqual(sorted(reply.status for reply in replies), [200] + [412] * 7)

    def test_an_acknowledged_merge_is_seen_at_once_and_never_lost(self):
        def write(key):
            for count in range(15):
                self.put("busy", {"values": {key: count}, "merge": True})
                self.assertEqual(self.get("busy").json["values"][key], count)

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(write, "abcd"))
        self.assertEqual(self.get("busy").json["values"], dict.fromkeys("abcd", 14))

    def test_a_merge_keeps_replaces_adds_and_removes(self):
        self.put("merged", {"values": {"d": 1, "b": 2, "f": 3, "h": 4}})
        reply = self.put("merged", {"values": {"a": 5, "d": 6, "e": 7, "f": None, "g": None}, "merge": True})
        self.assertEqual(reply.json["values"], {"a": 5, "b": 2, "d": 6, "e": 7, "h": 4})

    def test_a_long_poll_ends_with_the_next_version_or_its_time(self):
        for kind, body in ("values", {"values": {}}), ("scenarios", {"scenario": DUEL}):
            path = f"/v1/{kind}/awaited"
            self.assert_problem(self.server.call("GET", f"{path}?after=0&wait=0.05"), 404)
            for version in 0, 1:
                waiting = self.server.send("GET", f"{path}?after={version}&wait=200")
                self.addCleanup(waiting.close)
                self.server.call("GET", "/readyz")
                tag = self.server.call("PUT", path, body).headers["ETag"]
                self.assertEqual(json.load(waiting.getresponse())["version"], version + 1)
            self.assertEqual(self.server.call("GET", f"{path}?after=1&wait=200").json["version"], 2)
            self.assertEqual(self.server.call("GET", f"{path}?after=2&wait=0.05").json["version"], 2)
            late = self.server.call("GET", f"{path}?after=2&wait=0.05", None, {"If-None-Match": tag})
            self.assertEqual(late.status, 304)

    def test_a_wrong_request_names_its_place_and_stores_nothing(self):
        for body, path in (({}, ""), ({"values": {}, "from": "a"}, ""), ({"value": {}}, "value"), ([], ""),
                           ({"values": [1]}, "values"), ({"values": {"x": None}}, "values.x"),
                           ({"values": {"": 1}}, None), ({"values": {"k" * 256: 1}}, None), (b"null", ""),
                           ({"values": {}, "note": "n" * 1001}, "note"), ({"values": {}, "keys": {}}, "keys"),
                           ({"values": {}, "merge": 3}, "merge"), ({"from": "nowhere"}, "from"), ({"from": 1}, "from"),
                           ({"job": "none"}, "job"), ({"job": 5}, "job")):
            with self.subTest(body):
                self.assert_problem(self.put("wrong", body), 422, path)
        for rest in "wrong", "wrong/versions", "wrong/evidence":
            self.assert_problem(self.get(rest), 404)
        for rest in "a.b", "n" * 65, "%FF", "a?wait=1", "a?version=0", "a?version=1&after=1", "a?verison=1":
            self.assert_problem(self.get(rest), 422)

    def test_a_merge_cannot_grow_a_set_past_its_limits(self):
        for name, values in ("many", dict.fromkeys(map(str, range(10000)), 1)), ("long", {"a": "x" * (2**20 - 9)}):
            self.assertEqual(self.put(name, json.dumps({"values": values}).encode()).status, 201)
            self.assert_problem(self.put(name, {"values": {"more": 1}, "merge": True}), 413)
            self.assertEqual(self.get(name).json["values"], values)


class Tuned(Publishing):
    def finish(self, request, analysis="tune"):
        job = self.server.call("POST", "/v1/jobs", {"analysis": analysis, "request": request}).json["id"]
        self.assertEqual(self.server.call("GET", f"/v1/jobs/{job}?wait=50").json["state"], "succeeded")
        return job

    def test_evidence_warns_in_its_readers_language(self):
        awkward = '100%s "\\u0000" \x01'
        job = self.finish(TUNE | {"set": {"enemy": {"hp": 140, "atk": 9, awkward: 3}}, "labels": {"by": awkward}})
        self.assertEqual(self.put("warned", {"job": job}).status, 201)
        warnings = set()
        for language in "en", "ja":
            headers = {"Accept-Language": language}
            answer = self.server.call("GET", f"/v1/jobs/{job}/result", None, headers).json
            evidence = self.server.call("GET", "/v1/values/warned/evidence", None, headers).json
            self.assertEqual(evidence["tunes"]["warned@1"]["answer"], answer)
            self.assertEqual(answer["provenance"]["labels"]["by"], awkward)
            warnings.add(answer["warnings"][0]["message"])
        self.assertEqual(len(warnings), 2)

    def test_evidence_outlives_the_job_and_follows_its_value(self):
        job = self.finish(TUNE | {"labels": {"commit": "abc"}})
        answer = self.server.call("GET", f"/v1/jobs/{job}/result").json
        self.assertEqual(self.put("staging", {"job": job}).json["values"], {"enemy.hp": 139})
        self.assertLess(self.server.call("DELETE", f"/v1/jobs/{job}").status, 300)
        self.put("live", {"values": {"gold": 5}})
        self.assertEqual(self.put("live", {"from": "staging", "merge": True}).json["origin"], {"from": "staging@1"})
        self.put("live", {"values": {"gold": 6}, "merge": True})
        self.put("live", {"values": {"enemy.hp": 150}, "merge": True})
        self.server.call("POST", "/v1/values/live/rollback", {"version": 3})
        proven = ({"enemy.hp": {"tune": "staging@1", "path": "enemy.hp", "status": "tuned"}},
                  {"staging@1": {"job": job, "answer": answer}})
        for version, expected in (1, ({}, {})), (2, proven), (3, proven), (4, ({}, {})), (5, proven):
            evidence = self.get(f"live/evidence?version={version}").json
            self.assertEqual((evidence["sources"], evidence["tunes"]), expected, version)
        self.assertNotIn("player", self.get("live").text + self.get("live/versions").text)

    def test_a_tune_that_missed_must_be_accepted(self):
        job = self.finish(TUNE | {"vary": {"path": "enemy.hp", "from": 10, "to": 20}})
        for more in {}, {"accept": ["cliff"]}:
            self.assert_problem(self.put("missed", {"job": job} | more), 422, "job", "unreachable", "accept")
        self.assertEqual(self.put("missed", {"job": job, "accept": ["unreachable"]}).status, 201)
        self.assertEqual(self.get("missed/evidence").json["sources"]["enemy.hp"]["status"], "unreachable")

    def test_rows_are_keyed_by_case_and_stat_unless_renamed(self):
        request = TUNE | {"for_each": TIERS}
        slime, ogre = (row["values"]["enemy.hp"] for row in self.server.ask("tune", request)["rows"])
        job = self.finish(request)
        for keys, expected in (({}, {"slime.hp": slime, "ogre.hp": ogre}),
                               ({"ogre.hp": "boss"}, {"slime.hp": slime, "boss": ogre}),
                               ({"enemy.hp": "life"}, {"slime.life": slime, "ogre.life": ogre})):
            self.assertEqual(self.put("rows", {"job": job, "keys": keys}).json["values"], expected)
        self.assertEqual(self.get("rows/evidence").json["sources"]["ogre.life"]["row"], 1)
        self.assert_problem(self.put("rows", {"job": job, "keys": {"ogre.hp": "slime.hp"}}), 422, "keys", "both")
        self.assert_problem(self.put("rows", {"job": job, "keys": {"oger.hp": "x"}}), 422, None, "ogre.hp")

    def test_only_a_finished_tune_is_published(self):
        self.assert_problem(self.put("never", {"job": self.finish({"scenario": DUEL}, "evaluate")}), 422, "job", "tune")
        endless = {"analysis": "tune", "request": TUNE | {"method": "sampled", "trials": 10**10}}
        job = self.server.call("POST", "/v1/jobs", endless).json["id"]
        self.addCleanup(self.server.call, "POST", f"/v1/jobs/{job}/cancel")
        self.assert_problem(self.put("never", {"job": job}), 409, "job")


class Scenarios(ServerTest):
    def put(self, name, scenario):
        return self.server.call("PUT", f"/v1/scenarios/{name}", {"scenario": scenario})

    def test_a_name_stands_for_the_stored_version(self):
        harder = duel(enemy={"hp": 160})
        self.assertEqual([self.put("boss", each).status for each in (DUEL, harder)], [201, 200])
        for name, scenario, pinned in ("boss", harder, "boss@2"), ("boss@1", DUEL, "boss@1"):
            answer = self.server.ask("evaluate", {"scenario": name, "labels": {"by": "ci"}})
            direct = self.server.ask("evaluate", {"scenario": scenario})
            self.assertEqual(without_provenance(answer), without_provenance(direct))
            self.assertEqual(answer["provenance"]["request"]["scenario"], scenario)
            self.assertEqual(answer["provenance"]["labels"], {"by": "ci", "stored_scenario": pinned})
        self.assert_refused("evaluate", {"scenario": "bos"}, "scenario", "'boss'")
        self.assert_refused("evaluate", {"scenario": "boss@3"}, "scenario", "newest version is 2")
        for name in "", "boss@", "boss@0", "boss@1x", "boss@" + "9" * 30:
            self.assert_refused("evaluate", {"scenario": name}, "scenario", "boss@3")
        self.server.call("POST", "/v1/scenarios/boss/rollback", {"version": 1})
        self.assertEqual(self.server.call("GET", "/v1/scenarios/boss").json["scenario"], DUEL)
        self.assertEqual(self.server.call("GET", "/v1/scenarios/boss/versions").json["total"], 3)
        self.assertIn("boss", [each["name"] for each in self.server.call("GET", "/v1/scenarios").json["scenarios"]])
        self.assert_problem(self.server.call("GET", "/v1/values/boss"), 404)

    def test_a_scenario_must_compile_and_its_warnings_are_told(self):
        self.assert_problem(self.put("bad", duel(enemy={"hp": -1})), 422, "scenario.enemy.hp")
        self.assert_problem(self.put("bad", "boss"), 422, "scenario")
        self.assert_problem(self.server.call("GET", "/v1/scenarios/bad"), 404)
        warnings = self.put("odd", duel(enemy={"luck": 3})).json["warnings"]
        self.assertEqual([warning["path"] for warning in warnings], ["scenario.enemy.luck"])

    def test_the_command_says_that_names_need_a_server(self):
        ended = command("evaluate", "-", request={"scenario": "boss"})
        self.assertEqual(ended.returncode, 2)
        self.assertIn(b"--server", ended.stderr)


class Exactness(ServerTest):
    def test_an_id_that_a_double_would_change_is_refused(self):
        reply = self.server.call("PUT", "/v1/values/ids", {"values": {"owners": [76561198012345678]}})
        self.assert_problem(reply, 422, "values.owners", "as text")

    def test_many_large_sets_come_whole_through_ofrep(self):
        for name in "abc":
            self.server.call("PUT", f"/v1/values/{name}", {"values": {f"k{i}": i for i in range(3000)}})
        flags = self.server.call("POST", "/ofrep/v1/evaluate/flags", {"context": {}}).json["flags"]
        self.assertEqual((len(flags), sum(flag["value"] for flag in flags)), (9000, 3 * sum(range(3000))))
