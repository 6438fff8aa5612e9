"""What is said about sheets and records, in Japanese."""

import json
import re

import test_sheets
from client import command

JAPANESE = {"Accept-Language": "ja"}
ENGLISH = re.compile(r"[a-z]{2,} [a-z]{2,}")


class Japanese(test_sheets.SheetTest):
    def post(self, route, body):
        return self.server.post(route, body.encode() if isinstance(body, str) else body, JAPANESE)

    def test_a_refusal_names_its_cell_alike_over_http_and_in_a_terminal(self):
        file = "名前,体力\nスライム,たくさん\n"
        said = "2 行目、B 列（体力）: 'たくさん' は数値ではありません。"
        self.assertEqual(self.assert_problem(self.post("import", file), 422, "B2", said)["code"], "invalid_value")
        self.assertIn(said, command("import", "-", "--lang", "ja", request=file.encode("cp932")).stderr.decode())
        self.assert_problem(self.send(file), 422, "B2", "row 2, column B (体力): 'たくさん' is not a number;")

    def test_no_english_is_left_in_a_refusal(self):
        for query, file, said in (
                ("", "name,hp\nA,-5\n", "'-5' は負の数です"), ("", "name,hp\nA,5%\n", "'5%' はパーセントです"),
                ("", '[{"name": "A", "hp": "x"}]', "1 番目の項目、B 列（hp）"),
                ("", "name;hp\nA;5;6\n", "C 列（見出しなし）"), ("", "name;hp\nA;5;6\n", "セミコロンを含むセル"),
                ("", "name,atk\nA,5\n", "見つかった列: A 'name', B 'atk'"),
                ("", ",".join("abcdefghijklm") + "\n1\n", "L 'l' など"),
                ("", "name,hp,acc\nA,5,0.5\nB,5,80\n", "0.5 が 0.5% の意味なら percent=acc を"),
                ("decimal=point", 'name,hp\nA,"1,5"\n', "指定された小数点の記号では"),
                ("map=hq:hp", "name,hp\nA,5\n", "列 'hq' はありません"),
                ("encoding=utf-9", "name,hp\nA,5\n", "文字コード 'utf-9' はありません"),
                ("sheet=B", test_sheets.workbook(A=test_sheets.ROWS), "シート 'B' はありません")):
            with self.subTest(said):
                problem = self.assert_problem(self.post(f"import?{query}", file), 422, None, said)
                self.assertNotRegex(problem["detail"], ENGLISH)

    def test_warnings_and_reasons_are_translated_and_the_roster_is_not(self):
        file = "name,hp,acc\nA,5,80\nA,6,90\n,7,70\nB,0,70\n// C,5,70\nTotal,18,\n"
        answer, english = self.post("import", file).json, self.read(file)
        self.assertEqual([row["reason"] for row in answer["skipped"]],
                         ["HP が 0 です", "コメントアウトされています", "ほかの行を集計した行です"])
        self.assertEqual([warning["code"] for warning in answer["warnings"]],
                         ["repeated_name", "blank_name", "ambiguous_percent"])
        self.assertIn("3 行目、A 列（name）: 前の行に同じ名前があるため", answer["warnings"][0]["message"])
        for key in "roster", "columns", "rows":
            self.assertEqual(answer[key], english[key])
        self.assertEqual(json.loads(command("import", "-", "--lang", "ja", request=file.encode()).stdout), answer)

    def test_a_long_cell_is_cut_between_characters(self):
        self.assert_problem(self.post("import", f"name,hp\nA,x{'あ' * 40}\n"), 422, "B2", f"'x{'あ' * 19}' は")

    def test_an_export_gives_its_cause_in_japanese(self):
        self.server.call("PUT", "/v1/values/tuned", {"values": {"A.acc": 0.005}})
        reply = self.post("export?values=tuned", "name,hp,acc\nA,5,80\nB,5,90\n")
        self.assert_problem(reply, 422, "C2", "新しい値を書き込むと、シートを読み込めなくなります。2 行目、C 列（acc）")

    def test_records_from_a_sheet_and_from_a_list(self):
        log = "試合,名前,順位,グループ\n1,a,1,x\n1,b,2,y\n"
        message = self.post("records", log).json["warnings"][0]["message"]
        self.assertRegex(message, "^3 行目: この試合 ID は複数のグループにあり、.*。.*match_ids=per_group と書いた行")
        self.assert_problem(self.post("records", log + "2,a,0.5,x\n"), 422, None, "4 行目: 順位は 0.5 ではなく")
        self.assert_problem(self.post("records", {"records": [{"match": 1, "rank": 1}]}), 422, "records.0.name",
                            "この記録には `name` がありません")
