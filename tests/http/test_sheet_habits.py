"""Sheets as game teams keep them: each is read as it was meant, or refused with what would work."""

import io
import json

import openpyxl

import test_sheets
from client import command
from test_sheets import ROSTER, ROWS, with_part, workbook

UNITS = [{"name": "Rat", "hp": 40, "atk": 8}, {"name": "Bat", "hp": 9, "atk": 2}]
BODY = "Rat,40,8\nBat,9,2\n"


def merged(rows, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(workbook(A=rows)))
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def form(file, media_type="application/octet-stream", **fields):
    parts = [f'name="{name}"\r\n\r\n{value}'.encode() for name, value in fields.items()]
    parts.append(f'name="file"; filename="a.csv"\r\nContent-Type: {media_type}\r\n\r\n'.encode() + file)
    body = b"".join(b"--x1\r\nContent-Disposition: form-data; " + part + b"\r\n" for part in parts) + b"--x1--\r\n"
    return body, {"Content-Type": "multipart/form-data; boundary=x1"}


class Cells(test_sheets.SheetTest):
    def test_a_number_may_be_followed_by_its_dice(self):
        for text in ("45 (6d10 + 12)", "45(6D10+12)", "45 (10d8 − 0)", "４５（6d10＋12）", "45 (6W10 + 12)"):
            self.assertEqual(self.stats("hp", f"name,hp\nA,{text}\n"), [45], text)
        for text in ("45 (90)", "45 (x2)", "45 (k)", "45 (each)", "45 (6d10", "45 (6d10) or 9", "(6d10)", "6d10"):
            self.assert_problem(self.send(f"name,hp\nA,{text}\n"), 422, "B2")

    def test_words_in_brackets_do_not_hide_a_number_in_a_column_of_the_designers_own(self):
        file = "name,hp,AC\nA,9,12 (natural armor)\nB,9,14\nC,9,12 (15 with a shield)\nD,9,5 (k)\n"
        self.assertEqual(self.stats("AC", file), [12, 14, "12 (15 with a shield)", "5 (k)"])

    def test_a_fraction_far_above_the_percentages_beside_it_may_have_lost_its_sign(self):
        file = "name,hp,crit\nA,9,0.5\nB,9,5%\n"
        self.assert_problem(self.send(file), 422, "C2", "percent=crit")
        self.assertEqual(self.stats("crit", file, "percent=crit"), [0.005, 0.05])
        self.assertEqual(self.stats("crit", file, "plain=crit"), [0.5, 0.05])
        self.assertEqual(self.stats("crit", file.replace("0.5", "0.15")), [0.15, 0.05])
        self.assertEqual(self.stats("acc", "name,hp,acc\nA,9,0.85\nB,9,90%\n"), [0.85, 0.9])

    def test_a_word_that_changes_the_size_is_not_dropped(self):
        for text in "1 (million)", "2 (in Thousands)", "30 (per cent)", "3 (Millionen)":
            self.assertEqual(self.stats("gold", f"name,hp,gold\nA,9,{text}\nB,9,5 (miles)\n"), [text, 5])

    def test_a_bare_number_among_percentages_is_refused_until_it_is_said(self):
        for header, stat in ("Fire res", "Fire res"), ("Defense", "def"):
            file = f"name,hp,{header}\nA,9,50%\nB,9,25\n"
            self.assert_problem(self.send(file), 422, "C3", "percent=C", "plain=C")
            self.assertEqual(self.stats(stat, file, "percent=C"), [0.5, 0.25])
            self.assertEqual(self.stats(stat, file, "plain=C"), [0.5, 25])
        self.assertEqual(self.stats("res", "name,hp,res\nA,9,50%\nB,9,0\nC,9,0.25\n"), [0.5, 0, 0.25])
        self.assertEqual(self.stats("mult", "name,hp,mult\nA,9,150%\nB,9,2\n"), [1.5, 2])

    def test_true_and_false_are_one_and_zero_in_every_format(self):
        rows = [["name", "hp", "boss"], ["True", 9, True], ["Faux", 9, False]]
        words = (("TRUE", "FALSE"), ("true", "False"), ("WAHR", "FALSCH"), ("VRAI", "FAUX"), ("VERDADERO", "FALSO"))
        for file in (workbook(A=rows), json.dumps([dict(zip(rows[0], row)) for row in rows[1:]]),
                     *("name,hp,boss\nTrue,9,%s\nFaux,9,%s\n" % pair for pair in words)):
            self.assertEqual(self.stats("name", file) + self.stats("boss", file), ["True", "Faux", 1, 0])
        self.assert_problem(self.send("name,hp,crit\nA,9,FALSE\n"), 422, "C2", "map=C:")

    def test_a_merged_cell_counts_for_each_unit_beside_it(self):
        rows = [["name", "hp", "def", "skill"], ["A", 5, 3, "bite"], [None, None, None, "howl"], ["B", 6], ["C"]]
        self.assertEqual([(unit["name"], unit["hp"], unit.get("def")) for unit in
                          self.read(merged(rows, "A2:A3", "B2:B3", "C2:C4", "B4:B5"))["roster"]],
                         [("A", 5, 3), ("B", 6, 3), ("C", 6, None)])

    def test_a_log_is_found_on_a_later_sheet_and_refused_if_its_cells_are_merged(self):
        log = [["match", "name", "rank", "group"], [1, "p", 1, "easy"], [1, "q", 2]]
        self.assertEqual(self.server.ask("records", workbook(Notes=[["Read me"]] * 30, Log=log))["matches"], 1)
        self.assert_refused("records", merged(log, "D2:D3"), None, "row 2", "merged")

    def test_a_workbooks_parts_may_be_named_by_relative_paths(self):
        for target in (b"./worksheets", b"../xl/worksheets", b"worksheets/../worksheets", b"/xl/./worksheets"):
            book = with_part(workbook(A=ROWS), "xl/_rels/workbook.xml.rels",
                             lambda part: part.replace(b"/xl/worksheets", b"worksheets").replace(
                                 b'"worksheets', b'"' + target))
            book = with_part(book, "_rels/.rels", lambda part: part.replace(b'"xl/', b'"./xl/'))
            self.assertEqual(self.read(book)["roster"], ROSTER)


class Rows(test_sheets.SheetTest):
    def test_captions_types_and_comments_are_no_units(self):
        for rows in ("string,int32,float?\n", "怪物名称,初始血量,基础攻击\nstring,int,int\n", "cs,cs,s\n",
                     "string,int,int\nWhat it is called,Starting hit points,Damage a blow\n",
                     "Who,How tough,How strong\nstr,i32,i32\n", "이름,체력,공격력\n", "#template,9999,9999\n",
                     "// Orc,5,5\n", "# 3 more to come,5,5\n", "#Orc2,5,5\n", "##type,x,y\n", "＃ボツ,5,5\n"):
            answer = self.read("name,hp,atk\n" + rows + BODY)
            self.assertEqual((answer["roster"], len(answer["skipped"])), (UNITS, rows.count("\n")), rows)

    def test_a_first_unit_with_no_readable_number_is_not_taken_for_a_caption(self):
        for row in ("Dark Monster,lots,high", "string,int,int\nBoss,TBD,TBD", "Orc,2d6,1d4"):
            self.assert_problem(self.send(f"name,hp,atk\n{row}\n{BODY}"), 422, None, "not a number")

    def test_a_number_sign_in_an_id_is_no_comment(self):
        for ids in (["#001", "#002"], ["#A01", "#B02"], ["#FFFFFF", "#00FF00"], ["#rat", "#bat"], ["#1 Fan", "Bat"],
                    ["#A01", "#rat"], ["#rat", "#A01"]):
            self.assertEqual(self.stats("id", f"id,hp,name\n{ids[0]},5,a\n# old,5,b\n{ids[1]},5,c\n"), ids)
        self.assertEqual(self.stats("id", "id,hp,name\n#template,9,a\n#001,5,b\n"), ["#001"])
        self.assertEqual(self.stats("name", '[{"name": "#x", "hp": 1}, {"name": "y", "hp": 1}]'), ["#x", "y"])

    def test_what_is_not_a_row_for_each_unit_is_refused_by_name(self):
        self.assert_problem(self.send("Stat,Rat,Bat\nHP,40,9\nAttack,8,2\n"), 422, "", "transpose")
        for file in ("- name: Rat\n  hp: 40\n", "---\n# Act 1\nrat:\n  hp: 40\n  drops: [a, b]\n", "name: Rat\nhp: 4\n",
                     "- {name: Rat, hp: 40}\n- {name: Bat, hp: 9}\n"):
            self.assert_problem(self.send(file), 422, "", "YAML", "JSON")
        self.assertEqual(self.read("Title: Act 1\nVersion: 2\nname,hp,atk\n" + BODY)["roster"], UNITS)


class Headers(test_sheets.SheetTest):
    def test_the_usual_headers_are_known_in_each_language(self):
        for header in ("名称,生命值,攻击力,防御力,命中率,暴击率", "名稱,血量,攻擊力,防禦力,命中,暴擊率",
                       "이름,체력,공격력,방어력,명중률,치명타 확률", "Nom,Points de vie,Attaque,Défense,Précision,Critique",
                       "Name,Lebenspunkte,Angriff,Verteidigung,Trefferchance,Kritische Trefferchance",
                       "Nombre,Vida,Ataque,Defensa,Precisión,Probabilidad de crítico",
                       "名前（Name）,体力 (HP),atk:int,def|int,acc (float),crit"):
            self.assertEqual(self.read(f"{header}\nRat,40,8,2,90%,5%\n")["roster"],
                             [{"name": "Rat", "hp": 40, "atk": 8, "def": 2, "acc": 0.9, "crit": 0.05}], header)
        self.assertEqual(self.stats("hp", "名称,体力,生命\n鼠,100,40\n"), [40])
        self.assert_problem(self.send("name,HP (hard)\nA,5\n"), 422, "map")

    def test_a_range_of_hp_is_refused_until_an_end_is_chosen(self):
        for low, high in (("hp_min", "hp_max"), ("Min Health", "Max Health"), ("最小HP", "最大HP")):
            file = f"name,{low},{high}\nRat,5,9\n"
            self.assert_problem(self.send(file), 422, "C1", low, "map=B:hp", "map=C:hp")
            self.assertEqual(self.stats("hp", file, "map=B:hp") + self.stats("hp", file, "map=C:hp"), [5, 9])

    def test_a_chance_that_could_be_something_else_is_refused_until_it_is_said(self):
        for columns, rows, cell, option, stat, meant in (
                ("acc,crit", ("90,1", "85,1"), "D2", "percent=crit", "crit", [0.01, 0.01]),
                ("acc,crit", ("90,0.5", "85,1"), "D2", "percent=crit", "crit", [0.005, 0.01]),
                ("acc,crit", ("90%,1", "85%,0"), "D2", "plain=crit", "crit", [1, 0]),
                ("acc", ("90", "1"), "C3", "percent=acc", "acc", [0.9, 0.01]),
                ("Hit", ("5", "3"), "C2", "map=C:hit_bonus", "hit_bonus", [5, 3]),
                ("Accuracy,AC", ("1,12", "0,14"), "C2", "map=C:hit_bonus", "hit_bonus", [1, 0]),
                ("命中", ("+40", "-10"), "C2", "map=C:hit_bonus", "hit_bonus", [40, -10]),
                ("Crit", ("1.5", "2"), "C2", "map=C:crit_value", "crit_value", [1.5, 2]),
                ("Attack,Damage,AC", ("5,9,12", "3,4,14"), "C1", "map=D:atk", "atk", [9, 4])):
            file = f"name,hp,{columns}\nA,9,{rows[0]}\nB,9,{rows[1]}\n"
            self.assert_problem(self.send(file), 422, cell, option)
            self.assertEqual(self.stats(stat, file, option), meant)
        self.assertEqual(self.stats("acc", "name,hp,Hit\nA,9,90\nB,9,75\n"), [0.9, 0.75])
        self.assertEqual(self.stats("crit", "name,hp,acc,crit\nA,9,90,0.05\n"), [0.05])


class Uploads(test_sheets.SheetTest):
    def test_a_form_gives_its_file_its_options_and_its_charset(self):
        self.assertEqual(self.server.post("import", *form(workbook(A=ROWS))).json["roster"], ROSTER)
        russian = "name,сила\nОрк,5\n".encode("cp1251")
        for request in (form(russian, "text/csv; charset=windows-1251", map="сила:hp"),
                        form(russian, encoding="cp1251", map="B:hp")):
            self.assertEqual(self.server.post("import", *request).json["roster"], [{"name": "Орк", "hp": 5}])
        body, headers = form(russian)
        self.assert_problem(self.server.post("import", body[:-12], headers), 422, "", "cut short")
        self.assert_problem(self.server.post("import", russian, {"Content-Type": "text/csv; charset=x"}), 422)

    def test_export_takes_a_form_and_leaves_the_dice_alone(self):
        self.server.call("PUT", "/v1/values/dice", {"values": {"A.hp": 50}})
        reply = self.server.post("export?values=dice", *form(b"name,hp\n#A,1\nA,45 (6d10 + 12)\n"))
        self.assertEqual(reply.raw, b"name,hp\n#A,1\nA,50 (6d10 + 12)\n")

    def test_export_raises_an_equal_maximum_with_hp(self):
        def export(row, **values):
            self.server.call("PUT", "/v1/values/full", {"values": {f"Orc.{key}": values[key] for key in values}})
            return self.server.post("export?values=full", b"Name,HP,Max HP\nOrc,%s\n" % row)

        for row, values, expected in ((b"100,100", {"hp": 150}, b"150,150"), (b"100,100", {"hp": 70}, b"70,100"),
                                      (b"100,100", {"hp": 150, "max_hp": 200}, b"150,200"),
                                      (b"80,100", {"hp": 90}, b"90,100"), (b"100,", {"hp": 150}, b"150,")):
            self.assertEqual(export(row, **values).raw, b"Name,HP,Max HP\nOrc,%s\n" % expected)
        self.assert_problem(export(b"80,100", hp=150), 422, "B2", "above max_hp")
        self.assert_problem(export(b"100,100", max_hp=70), 422, "C2", "above max_hp")

    def test_export_writes_no_number_over_true_or_false(self):
        self.server.call("PUT", "/v1/values/flags", {"values": {"A.boss": 0}})
        self.assert_problem(self.server.post("export?values=flags", b"name,hp,boss\nA,9,TRUE\n"), 422, "values", "text")

    def test_records_takes_the_options_as_flags(self):
        log = "match\tname\tscore\n1\tОрк\t1.200\n1\tГоб\t950\n".encode("cp1251")
        answer = json.loads(command("records", "-", "--encoding=cp1251", "--decimal", "comma", request=log).stdout)
        self.assertEqual([(each["name"], each["avg_rank"]) for each in answer["characters"]], [("Орк", 1), ("Гоб", 2)])
        self.assertIn(b"only records", command("evaluate", "-", "--decimal", "comma", request=b"{}").stderr)
