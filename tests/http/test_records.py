"""Records of matches played elsewhere, from JSON and from sheets, against a slow count."""

import random
import unicodedata

from client import ServerTest, command, without_provenance


def logged_matches(seed):
    luck = random.Random(seed)
    rows = [{"match": f"m{match}", "name": name, "score": luck.randint(0, 4), "group": "ab"[match % 2]}
            for match in range(300) for name in luck.sample("uvwxyz", luck.randint(2, 5))]
    for row in luck.sample(rows, 10):
        row["score"] = None
    luck.shuffle(rows)
    return rows


def count_slowly(rows, name):
    finishes = []
    for row in rows:
        scores = [other["score"] for other in rows if other["match"] == row["match"]]
        if row["name"] == name and None not in scores:
            finishes.append((1 + sum(score > row["score"] for score in scores), scores.count(row["score"])))
    totals = {"sole_first_rate": sum(finish == (1, 1) for finish in finishes),
              "shared_first_rate": sum(rank == 1 for rank, _ in finishes),
              "split_first_rate": sum((rank == 1) / sharing for rank, sharing in finishes),
              "avg_rank": sum(rank for rank, _ in finishes)}
    return {key: total / len(finishes) for key, total in totals.items()} | {"matches": len(finishes)}


def as_sheet(rows, separator=",", ending="\n"):
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    texts = [separator.join("" if cell is None else str(cell) for cell in line) for line in lines]
    return "".join(text + ending for text in texts).encode()


class Records(ServerTest):
    def assert_counted(self, characters, rows):
        self.assertEqual(len(characters), 6)
        for character in characters:
            for key, expected in count_slowly(rows, character["name"]).items():
                self.assertAlmostEqual(character[key], expected, places=9)

    def test_figures_equal_a_slow_count_in_all_and_in_each_group(self):
        rows = logged_matches(1)
        answer = self.server.ask("records", {"records": rows})
        unfinished = len({row["match"] for row in rows if row["score"] is None})
        self.assertEqual((answer["matches"], answer["unfinished"]), (300 - unfinished, unfinished))
        self.assertEqual(answer["warnings"], [])
        self.assert_counted(answer["characters"], rows)
        self.assertEqual(sum(group["matches"] for group in answer["groups"]), answer["matches"])
        for group in answer["groups"]:
            self.assert_counted(group["characters"], [row for row in rows if row["group"] == group["name"]])

    def test_a_sheet_reads_as_the_list_does_however_it_was_saved(self):
        rows = logged_matches(2)
        expected = without_provenance(self.server.ask("records", {"records": rows}))
        for sheet in (as_sheet(rows), as_sheet(rows, ";", "\r\n"), as_sheet(rows, "\t", "\r"), as_sheet(rows, " , "),
                      b"\xef\xbb\xbfSeason log\n\n" + as_sheet(rows).replace(b"match", b'"Match"').rstrip()):
            self.assertEqual(without_provenance(self.server.ask("records", sheet)), expected)
        self.assertIn(b"group a,", command("records", "-", "--format", "csv", request=as_sheet(rows)).stdout)

    def test_a_rank_stands_as_given_when_only_one_player_is_logged(self):
        [hero] = self.server.ask("records", b"match,name,rank\n1,hero,2\n2,hero,1\n")["characters"]
        self.assertEqual((hero["sole_first_rate"], hero["avg_rank"]), (0.5, 1.5))

    def test_groups_may_number_their_own_matches(self):
        answer = self.server.ask("records", b"match,name,score,group\n1,p,5,easy\n1,q,4,easy\n1,p,7,hard\n1,r,9,hard\n")
        self.assertEqual((answer["matches"], answer["characters"][0]["win_rate"]), (2, 0.5))
        self.assertEqual([warning["code"] for warning in answer["warnings"]], ["matches_by_group"])

    def win_rates(self, body):
        answer = self.server.ask("records", body)
        return (answer["matches"], {each["name"]: each["win_rate"] for each in answer["characters"]},
                [warning["code"] for warning in answer["warnings"]])

    def test_groups_that_share_no_name_must_say_how_they_number_matches(self):
        for result, values in (("rank", (1, 2, 1, 2)), ("score", (9, 8, 7, 6))):
            rows = [{"match": 1, "name": name, result: value, "group": group}
                    for name, value, group in zip("abcd", values, ("easy", "easy", "hard", "hard"))]
            expected = (2, {"a": 1, "b": 0, "c": 1, "d": 0}, [])
            self.assertEqual(self.win_rates({"records": rows, "match_ids": "per_group"}), expected)
            for separator in ",;\t":
                self.assertEqual(self.win_rates(b"match_ids=per_group\n" + as_sheet(rows, separator)), expected)
            self.assert_refused("records", as_sheet(rows), None, "match_ids=global", "match_ids=per_group")
            self.assert_refused("records", b"match_ids=local\n" + as_sheet(rows), None, "row 1", "per_group")

    def test_tiers_that_all_seat_the_same_player_are_told_apart(self):
        rows = [{"match": match, "name": name, "rank": rank, "group": tier} for match in range(3)
                for name, rank, tier in (("me", 1, "easy"), ("ann", 2, "easy"), ("me", 2, "hard"), ("bob", 1, "hard"))]
        self.assertEqual(self.win_rates({"records": rows}), (6, {"me": 0.5, "ann": 0, "bob": 1}, ["matches_by_group"]))

    def test_one_mirror_match_does_not_change_how_decks_are_read(self):
        rows = [{"match": match, "name": name, "score": score, "group": deck} for match in range(20)
                for name, score, deck in (("rose", 9, "aggro"), ("lily", 5, "control"))]
        self.assertEqual(self.win_rates({"records": rows}), (20, {"rose": 1, "lily": 0}, ["match_across_groups"]))
        self.assertEqual(self.win_rates(b"match_ids=global\n" + as_sheet(rows)), (20, {"rose": 1, "lily": 0}, []))
        rows += [row | {"match": 20, "name": "rose"} for row in rows[:2]]
        self.assert_refused("records", {"records": rows}, "records.41.match", "`match_ids`")
        self.assertEqual(self.win_rates({"records": rows, "match_ids": "global"}),
                         (21, {"rose": round(21 / 22, 12), "lily": 0}, ["repeated_name"]))

    def test_a_name_is_one_in_any_unicode_form(self):
        for name, other in (("Renée", unicodedata.normalize("NFD", "Renée")), ("ゴブリン", "ｺﾞﾌﾞﾘﾝ"), ("A1", " Ａ１ ")):
            rows = [{"match": match, "name": who, "rank": rank}
                    for match, who, rank in ((1, name, 1), ("１", "Bo", 2), (2, other, 2), (2, "Bo", 1))]
            for body in ({"records": rows}, as_sheet(rows)):
                self.assertEqual(self.win_rates(body), (2, {name: 0.5, "Bo": 0.5}, []))

    def test_names_that_are_nearly_alike_are_refused_until_spelling_is_given(self):
        for other in ("éva", "ÉVA", "Éva."):
            rows = [{"match": 1, "name": "Éva", "rank": 1}, {"match": 2, "name": other, "rank": 2}]
            self.assert_refused("records", {"records": rows}, "spelling", other, "loose", "exact")
            self.assert_refused("records", as_sheet(rows), None, "spelling=loose", "spelling=exact")
            for spelling, rates in (("loose", {"Éva": 0.5}), ("exact", {"Éva": 1, other: 0})):
                sheet = f"spelling={spelling}\n".encode() + as_sheet(rows)
                for body in ({"records": rows, "spelling": spelling}, sheet):
                    self.assertEqual(self.win_rates(body), (2, rates, []))
        self.assert_refused("records", b"match,name,rank,group\n1,p,1,hard\n2,p,1,HARD\n", None, "HARD")

    def test_a_match_that_was_logged_twice_is_refused(self):
        sheet = b"match,name,rank\n" + b"1,p,1\n1,q,2\n" * 2
        self.assert_refused("records", sheet, None, "row 2", "doubled", "match_ids=global")
        self.assertEqual(self.win_rates(b"match_ids=global\n" + sheet), (1, {"p": 0, "q": 0}, ["repeated_name"]))

    def test_titles_comments_types_and_repeated_headers_are_no_records(self):
        sheet = "[Season 1]\n경기,이름,순위\nint,string,int\n#1,p,1\n# 1,r,1\n경기,이름,순위\n#1,q,2\n"
        self.assertEqual(self.win_rates(sheet.encode()), (1, {"p": 1, "q": 0}, []))

    def test_a_log_may_come_in_a_form_with_its_charset_and_its_decimal_mark(self):
        sheet = "match\tname\tscore\n1\tОрк\t1.200\n1\tГоб\t950\n".encode("cp1251")
        body = (b'--x1\r\nContent-Disposition: form-data; name="f"; filename="log.tsv"\r\n'
                b"Content-Type: text/csv; charset=windows-1251\r\n\r\n" + sheet + b"\r\n--x1--\r\n")
        headers = {"Content-Type": "multipart/form-data; boundary=x1"}
        self.assert_problem(self.server.post("records", body, headers), 422, None, "row 2", "decimal=comma")
        for reply in (self.server.post("records?decimal=comma", body, headers),
                      self.server.post("records?decimal=comma&encoding=windows-1251", sheet)):
            self.assertEqual([(each["name"], each["avg_rank"]) for each in reply.json["characters"]],
                             [("Орк", 1), ("Гоб", 2)])

    def test_doubtful_matches_are_warned_of(self):
        for code, sheet in (("repeated_name", b"match,name,rank\n1,p,1\n1,p,1\n"),
                            ("no_first_place", b"match,name,rank\n1,p,2\n1,q,3\n")):
            self.assertEqual([warning["code"] for warning in self.server.ask("records", sheet)["warnings"]], [code])

    def test_a_bad_record_is_refused_with_its_path_or_row(self):
        good = {"match": 1, "name": "p", "rank": 1}
        self.assert_refused("records", {"records": [good, {"name": "q", "rank": 2}]}, "records.1.match")
        self.assert_refused("records", {"records": [good | {"rank": 0}]}, "records.0.rank", "1 for first")
        self.assert_refused("records", {"records": [{"match": 1, "name": "p", "rnak": 1}]}, "records.0.rank")
        self.assert_refused("records", {"records": [good, {"match": 1, "name": "q", "score": 2}]}, "records.1")
        self.assert_refused("records", {"records": [good | {"match": 2**53 + 1}]}, "records.0.match", "quotes")
        self.assert_refused("records", {"records": []}, "records")
        for sheet, *mentions in ((b"match,name,rank\r\n\r\n1,p,won\r\n", "row 3", "won"),
                                 (b"match,name,rank\n1,p,1\n,q,2\n", "row 3", "match"),
                                 (b"match;name;score\n1;p;10,5\n1;q;1.200\n", "row 3", "thousands"),
                                 (b"match,name,score\n1,p,0\n", "row 2", "no other", "rank"),
                                 (b"match,name,score,name,score\n1,p,1,q,2\n", "row 1", "two columns"),
                                 (b"match,name,score\n1,p,1,200\n", "row 2", "more cells"),
                                 (b'match,name,rank\n1,"p,1\n', "row 2", "quote"), (b"who,what\n1,2\n", "`match`")):
            self.assert_refused("records", sheet, None, *mentions)
