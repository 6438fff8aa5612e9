"""Records of matches played elsewhere, from JSON and from sheets, against a slow count."""

import random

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

    def test_doubtful_matches_are_warned_of(self):
        for code, sheet in (("repeated_name", b"match,name,rank\n1,p,1\n1,p,1\n"),
                            ("similar_names", b"match,name,rank,group\n1,p,1,hard\n2,p,1,HARD\n"),
                            ("lone_score", b"match,name,score\n1,p,0\n"),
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
                                 (b"match,name,score\n1,p,1,200\n", "row 2", "more cells"),
                                 (b'match,name,rank\n1,"p,1\n', "row 2", "quote"), (b"who,what\n1,2\n", "`match`")):
            self.assert_refused("records", sheet, None, *mentions)
