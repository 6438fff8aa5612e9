"""Rosters from sheets as people save them, and tuned values written back."""

import datetime
import io
import json
import random
import zipfile

import openpyxl

from client import ServerTest, command
from contract import ROOT

ROSTER = [{"name": "Géant", "hp": 1400, "atk": 9.5, "acc": 0.85, "crit": 0.082},
          {"name": "Orc", "hp": 200, "atk": 14, "acc": 0.8, "crit": 0}]
CLEAN = "name,hp,atk,acc,crit\nGéant,1400,9.5,0.85,0.082\nOrc,200,14,0.8,0\n"
ROWS = [list(ROSTER[0]), *(list(block.values()) for block in ROSTER)]
SHEET_PART = "xl/worksheets/sheet1.xml"


def workbook(formats=None, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cell, code in (formats or {}).items():
            sheet[cell].number_format = code
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_part(book, part, change):
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name), zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def with_rows(xml):
    """A workbook whose sheet has a header, and then this XML."""
    return with_part(workbook(A=[["name", "hp"]]), SHEET_PART,
                     lambda part: part.replace(b"</sheetData>", xml.encode() + b"</sheetData>"))


def with_shared_names(*strings):
    """A workbook with a unit for each of these shared strings, which is how Excel keeps text."""
    rows = "".join(f'<row><c t="s"><v>{index}</v></c><c><v>5</v></c></row>' for index in range(len(strings)))
    table = "<sst>" + "".join(f"<si>{string}</si>" for string in strings) + "</sst>"
    relation = b'<Relationship Id="names" Type="/sharedStrings" Target="names.xml"/>'
    book = with_part(with_rows(rows), "xl/_rels/workbook.xml.rels",
                     lambda part: part.replace(b"<Relationship ", relation + b"<Relationship ", 1))
    with zipfile.ZipFile(file := io.BytesIO(book), "a") as package:
        package.writestr("xl/names.xml", table)
    return file.getvalue()


class SheetTest(ServerTest):
    def send(self, file, query=""):
        return self.server.post(f"import?{query}", file.encode() if isinstance(file, str) else file)

    def read(self, file, query=""):
        reply = self.send(file, query)
        self.assertEqual(reply.status, 200, reply.text)
        return reply.json

    def stats(self, stat, file, query=""):
        return [block.get(stat) for block in self.read(file, query)["roster"]]

    def warnings(self, file, query=""):
        return [(warning["code"], warning["path"]) for warning in self.read(file, query)["warnings"]]

    def assert_all_read_the_same(self, *files):
        for file in files:
            with self.subTest(file=file[:80]):
                self.assertEqual(self.read(file)["roster"], ROSTER)


class Text(SheetTest):
    def test_a_roster_reads_the_same_however_it_was_saved(self):
        self.assert_all_read_the_same(
            *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
            CLEAN.replace("\n", "\r"), CLEAN.replace("\n", "\r\n\r\n"), CLEAN.rstrip(), CLEAN.replace(",", "\t"),
            CLEAN.replace(",", ",\t"), CLEAN.replace(",", "\u3000, "), CLEAN.replace("\n", ",,\n"), "# " + CLEAN,
            "[Act 1] Enemies, by level, v3\n\n" + CLEAN, "HP\n" + CLEAN, "sep=;\n" + CLEAN.replace(",", ";"),
            CLEAN + "-- caves --\nname,hp,atk,acc,crit\nTotal,1600,23.5,,\n",
            CLEAN.replace("crit\n", "crit\nstring,int,float,float,float\n"),
            "Name;Max HP;Attack;Hit Rate;Crit\nGéant;1.400;9,5;0,85;0,082\nOrc;200;14;0,8;0\n",
            "name;hp;atk;acc;crit\nGéant;1\u202f400;9,5;85 %;8,2 %\nOrc;200;14;80 %;0 %\n",
            'NAME,HP,ATK,Acc (%),Crit %\n"Géant","1,400",9.50,85,8.2\nOrc,2E2,+14,80,0\n',
            "名前,最大ＨＰ,こうげき,命中率,会心率\nGéant,１，４００,９．５,８５％,8.2%\nOrc,200,14,80%,0\n",
            "name,Stats,,,\n,hp,atk,acc,crit\n" + CLEAN.partition("\n")[2])

    def test_a_guessed_encoding_is_shown_and_can_be_overridden(self):
        for name, encoding in (("スライム", "shift_jis"), ("鬼", "shift_jis"), ("éléphant’s", "windows-1252")):
            answer = self.read(f"name,hp\n{name},5\n".encode(encoding))
            self.assertEqual((answer["roster"][0]["name"], answer["encoding"]), (name, encoding))
            self.assertEqual(answer["warnings"][0]["code"], "guessed_encoding")
        chinese = "name,hp\n史莱姆,5\n".encode("gbk")
        self.assert_problem(self.send(chinese), 422, "encoding", "gb18030")
        self.assertEqual(self.stats("name", chinese, "encoding=gbk"), ["史莱姆"])

    def test_a_mark_that_nothing_explains_is_refused_until_it_is_named(self):
        for file, point, comma in (("name,hp\nA,1.200\n", 1.2, 1200), ("name;hp\nA;1,234\n", 1234, 1.234),
                                   ("name;hp;speed\nA;1.200;0.5\n", 1.2, 1200)):
            self.assert_problem(self.send(file), 422, "B2", "decimal=point", "decimal=comma")
            self.assertEqual(self.stats("hp", file, "decimal=point") + self.stats("hp", file, "decimal=comma"),
                             [point, comma])
        self.assert_problem(self.send("name;hp;atk\nA;9;1,234\nB;9;1,5\nC;9;2.5\n"), 422, "C2")
        self.assertEqual(self.stats("atk", "name;hp;atk\nA;9;1,234\nB;9;1,5\n"), [1.234, 1.5])

    def test_a_list_or_a_version_does_not_settle_the_decimal_mark(self):
        for file in ('name,hp,atk,drops\nA,90,"1,200","4,5"\n', "name;hp;atk;patch\nA;90;1.200;1.2\n"):
            self.assert_problem(self.send(file), 422, "C2", "decimal=point", "decimal=comma")
        lists = 'name,hp,drops\nA,9,"1,2,3"\nB,9,"4,5"\n'
        self.assertEqual((self.stats("drops", lists), self.warnings(lists)), (["1,2,3", "4,5"], []))
        self.assert_problem(self.send('name,hp,drops\nB,9,"4,5"\n'), 422, "C2", "decimal=point", "decimal=comma")
        self.assertEqual(self.stats("speed", 'name,hp,speed\nA,9,"4,5"\nB,9,"0,5"\n'), [4.5, 0.5])
        self.assert_problem(self.send("name;hp;gold\nA;9;1.200\n"), 422, "C2", "decimal=comma")
        self.assertEqual(self.stats("drops", lists, "decimal=point"), ["1,2,3", "4,5"])
        self.assertEqual(self.warnings("name;hp;speed\nA;9;4,5\n"), [])

    def test_a_total_is_not_a_unit(self):
        for label in ("Total:", "Grand Total", "Avg.", "集計", "合\u3000計：", "Summe", "Ergebnis"):
            self.assertEqual(self.stats("name", f"name,hp\nTotal Eclipse,5\n{label},5\n"), ["Total Eclipse"])

    def test_a_bare_chance_above_one_is_never_read_in_silence(self):
        file = "name,hp,crit\nA,9,5\nB,9,1\n"
        self.assertEqual((self.stats("crit", file), self.warnings(file)), ([0.05, 0.01], [("ambiguous_percent", "C2")]))
        self.assertEqual((self.stats("crit", file, "plain=crit"), self.warnings(file, "percent=C")), ([5, 1], []))
        self.assert_problem(self.send("name,hp,crit\nA,9,1\n"), 422, "C2", "percent=crit", "plain=crit")
        for mixed in ("name,hp,crit\nA,9,0.5\nB,9,5\n", "name,hp,crit %\nA,9,0.5\n"):
            self.assert_problem(self.send(mixed), 422, "C2", "percent=crit", "plain=crit")

    def test_what_cannot_be_hp_is_refused_at_its_cell(self):
        for text in ("lots", "10²", "1.2.3", "12 34", "50%", "-5", "1e999", "#REF!", "=B1*2", "0x10"):
            self.assert_problem(self.send(f"name,hp\r\n\r\nOrc,{text}\r\n"), 422, "B3", "row 3")

    def test_cells_that_may_have_moved_are_noticed(self):
        self.assert_problem(self.send("name,hp,atk\nA,1,200,9\n"), 422, "D2", "quotes")
        self.assert_problem(self.send("name,hp,atk,notes\nA,5,9,\nB,1,200,9,\n"), 422, "B3", "'1,200'", "quotes")
        self.assert_problem(self.send("name,hp,atk,notes\nA,1,200,9,\n"), 422, "B2", "quotes")
        self.assert_problem(self.send("name,hp,atk,notes\nA,1,200,9,\nB,2,000,9,\n"), 422, "B3", "quotes")
        self.assertEqual(self.stats("atk", "name,hp,atk\nA,90,100,\nB,80,120,\n"), [100, 120])
        self.assertEqual(self.warnings("name,hp,atk\nA,5\n"), [("ragged_row", "A2"), ("blank_stat", "C2")])
        self.assert_problem(self.send("name,hp,atk\nA,5,1\nname,atk,hp\nB,1,5\n"), 422, "B3")
        self.assert_problem(self.send('name,hp\n"Big" Bob,5\n"Al",6\n'), 422, "", "row 2", "quote")
        self.assertEqual(self.stats("name", 'name\thp\nThe "Boss"\t5\n'), ['The "Boss"'])

    def test_repeated_names_and_headers_are_kept_apart(self):
        self.assertEqual(self.stats("name", "name,hp\nA,1\nA,2\n,3\n"), ["A", "A (row 3)", "row 4"])
        self.assert_problem(self.send("name,hp,HP\nA,1,2\n"), 422, "C1", "map=C:hp")
        self.assertEqual(self.read("name,hp,HP,x,x\nA,1,2,3,4\n", "map=C:hp&map=B:")["roster"],
                         [{"name": "A", "hp": 2, "x": 3, "x_E": 4}])

    def test_the_answer_says_how_each_row_and_column_was_read(self):
        answer = self.read((ROOT / "examples/sheets/enemies.csv").read_bytes())
        self.assertEqual((answer["header_row"], answer["rows"], answer["warnings"]), (3, [4, 5, 6, 7, 9, 10, 11], []))
        self.assertEqual(answer["skipped"], [{"row": 8, "reason": "it has no HP", "text": "-- The old mine --"}])
        self.assertEqual(answer["columns"][3],
                         {"column": "D", "header": "Accuracy", "stat": "acc", "read_as": "percent", "example": "80%"})

    def test_a_wrong_option_is_named(self):
        for query in ("encoding=utf-7", "delimiter=pipe", "header=0", "header=9", "decimal=x", "map=hp", "map=hq:hp",
                      "percent=luck", "sheet=2", "map=hp:%FF"):
            self.assert_problem(self.send(CLEAN, query), 422, query.partition("=")[0])
        self.assert_problem(self.send("who,vigour\nA,5\n"), 422, "map", "B 'vigour'")
        self.assertEqual(self.read("Title\nwho,vigour\nA,5\n", "map=B:hp")["roster"], [{"name": "A", "hp": 5}])

    def test_the_command_answers_as_the_route_does(self):
        done = command("import", "-", "--map", "atk:power", "--plain=acc", request=CLEAN.encode())
        self.assertEqual(json.loads(done.stdout), self.read(CLEAN, "map=atk:power&plain=acc"))
        self.assertEqual(command("import", "-", request=b"name,hp\nA,lots\n").returncode, 2)
        self.assertIn(b"Example", command("import", "--help").stdout)


class Json(SheetTest):
    def test_a_roster_reads_the_same_in_each_shape(self):
        nested = {block["name"]: {"Stats": {key.upper(): block[key] for key in ROWS[0][1:]}} for block in ROSTER}
        self.assert_all_read_the_same(
            *map(json.dumps, (ROSTER, [None, *ROSTER], nested, {"v": 1, "items": [{"cost": 1}], "enemies": ROSTER})),
            json.dumps(ROSTER).encode("utf-16"), json.dumps(ROSTER).replace("1400", '"1 400"'))

    def test_what_is_nearly_json_or_nearly_text_is_told_why_not(self):
        self.assert_problem(self.send("// enemies\n" + json.dumps(ROSTER)), 400, "", "no comments")
        self.assert_problem(self.send(CLEAN.replace("Orc", "O\0rc")), 422, "", "line 3", "NUL")

    def test_a_nested_hp_that_is_not_the_units_keeps_its_prefix(self):
        file = json.dumps([{"name": "A", "growth": {"hp": 2}, "params": [1.125, 7]}])
        self.assertEqual(self.read(file, "map=params_0:hp")["roster"],
                         [{"name": "A", "growth_hp": 2, "hp": 1.125, "params_1": 7}])


class Workbooks(SheetTest):
    def test_a_roster_reads_the_same_however_it_is_laid_out(self):
        self.assert_all_read_the_same(
            workbook(A=ROWS), workbook(A=[["Enemies"], [], *([None, *row] for row in ROWS)]),
            workbook({"B2": '#,##0" hp"', "C2": "[Red]0.0", "D2": "0%", "E2": "0.0%"}, A=ROWS),
            workbook(A=[[str(cell) for cell in row] for row in ROWS]),
            workbook(hidden=["Old"], Notes=[["Read me"]], Old=[["hp"], [1]], Enemies=ROWS))

    def test_another_sheet_is_chosen_by_name_or_number(self):
        book = workbook(A=ROWS, B=[["name", "hp"], ["Imp", 3]])
        self.assertEqual((self.read(book)["sheets"], self.warnings(book)), (["A", "B"], [("other_sheets", "")]))
        self.assertEqual(self.stats("hp", book, "sheet=b") + self.stats("hp", book, "sheet=2"), [3, 3])

    def test_a_cell_is_what_the_spreadsheet_shows(self):
        self.assertEqual(self.stats("crit", workbook({"B2": "0%"}, A=[["hp", "crit"], [5, 1.5]])), [1.5])
        day = datetime.date(2024, 1, 2)
        self.assertEqual(self.stats("added", workbook(A=[["hp", "added"], [5, day]])), ["2024-01-02"])
        self.assert_problem(self.send(workbook(A=[["hp", "atk"], [5, day]])), 422, "B2", "date")
        self.assert_problem(self.send(workbook(A=[["name", "hp"], ["A", "=2*3"]])), 422, "B2", "no saved value")
        book = with_rows('<row><c t="inlineStr"><is><r><t>大</t></r><r><t>鬼</t></r><rPh><t>オニ</t></rPh></is></c>'
                         "<c><f>100*1.1</f><v>110.00000000000001</v></c></row>")
        self.assertEqual(self.read(book)["roster"], [{"name": "大鬼", "hp": 110}])

    def test_escaped_characters_are_decoded_in_shared_and_inline_text(self):
        for written, meant in (("a_x000D_\nb_x000d_", "a\r\nb"), ("_x005F_x000D_", "_x000D_"), ("_x9B3C_", "鬼"),
                               ("_xD83D__xDC09_", "🐉"), ("_x0000__xD83D__x00G0__x41", "_x0000__xD83D__x00G0__x41")):
            inline = with_rows(f'<row><c t="inlineStr"><is><t>{written}</t></is></c><c><v>5</v></c></row>')
            shared = with_shared_names(f"<t>{written}</t>", "<r><t>O</t></r><r><t>rc</t></r><rPh><t>オーク</t></rPh>")
            self.assertEqual(self.stats("name", inline) + self.stats("name", shared), [meant, meant, "Orc"])

    def test_a_percent_sign_that_a_format_only_appends_still_means_percent(self):
        for code, crit in (('0.0"%"', 0.005), ("0.0\\%", 0.005), ('0.0" ％"', 0.005), ("0.0_%", 0.5), ("0%", 0.5)):
            self.assertEqual(self.stats("crit", workbook({"B2": code}, A=[["hp", "crit"], [5, 0.5]])), [crit], code)

    def test_the_zero_that_a_script_saves_for_a_formula_is_not_its_value(self):
        scripted = with_part(workbook(A=[["hp", "atk"], [5, 77]]), SHEET_PART,
                             lambda part: part.replace(b"<v>77</v>", b"<f>A2*2</f><v>0</v>"))
        self.assert_problem(self.send(scripted), 422, "B2", "no saved value")
        computed = with_part(scripted, "xl/workbook.xml", lambda part: part.replace(b'fullCalcOnLoad="1"', b""))
        self.assertEqual(self.stats("atk", computed), [0])

    def test_a_value_merged_over_several_units_is_given_to_each(self):
        book = workbook(A=[["Act 1"], ["name", "hp", "level"], ["A", 5, 3], ["B", 6], ["-- caves --"]])
        merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in ("A1:C1", "C3:C4", "A5:C5", "ZZZZZ1:", ":"))
        merged = with_part(book, SHEET_PART, lambda part: part.replace(
            b"</sheetData>", f"</sheetData><mergeCells>{merges}</mergeCells>".encode()))
        self.assertEqual((self.stats("level", merged), self.warnings(merged)), ([3, 3], []))

    def test_records_reads_a_workbook(self):
        answer = self.server.ask("records", workbook(A=[["Match ID", "Name", "Score"], [1, "p", 1.125], [1, "q", 2]]))
        self.assertEqual({each["name"]: each["avg_rank"] for each in answer["characters"]}, {"p": 2, "q": 1})

    def test_what_would_exhaust_the_server_is_refused(self):
        entities = with_part(workbook(A=ROWS), SHEET_PART, lambda _: b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')
        self.assert_problem(self.send(entities), 422, "", "DOCTYPE")
        self.assert_problem(self.send(with_rows(" " * (64 << 20))), 413, "", "64 MiB")
        self.assert_problem(self.send(with_rows("<a>" * 200_000 + "</a>" * 200_000)), 422, "", "damaged")
        self.assert_problem(self.send(with_rows('<row><c t="s"><v>99</v></c></row>')), 422, "", "row 2")
        self.assert_problem(self.send("hp\n" + "1\n" * 250_000), 413, "", "250,000 rows")
        self.assert_problem(self.send("hp" + ",x" * 1024), 422, "", "1024 columns")

    def test_a_damaged_file_gets_an_answer_or_a_refusal(self):
        luck, book = random.Random(1), workbook({"D2": "0%"}, A=ROWS)

        def damage(file):
            at = luck.randrange(len(file))
            return file[:at] + bytes([luck.choice(b'"<,;\n09Az\0\xff')]) + file[at + luck.randrange(3):]

        for _ in range(40):
            part = luck.choice([SHEET_PART, "xl/workbook.xml", "xl/styles.xml", "xl/_rels/workbook.xml.rels"])
            for file in (damage(book), with_part(book, part, damage), damage(CLEAN.encode("utf-16")),
                         damage(CLEAN.encode()), damage(json.dumps(ROSTER).encode())):
                self.assertIn(self.send(file).status, (200, 400, 413, 422))


class Export(SheetTest):
    def export(self, file, values, query=""):
        self.assertLess(self.server.call("PUT", "/v1/values/tuned", {"values": values}).status, 300)
        return self.server.post(f"export?values=tuned&{query}", file)

    def test_only_the_tuned_digits_change_in_any_encoding(self):
        template = 'sep=,\r\n敵 v3\r\n\r\n名前,メモ,ＨＰ,命中率\r\nMr. 表,"a,\n""b""", {} ,"{}%"\nオーク,髙,{},80%'
        values = {"Mr. 表.hp": 139, "Mr. 表.acc": 0.575, "オーク.HP": 2500, "オーク.acc": 0.8}
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp932"):
            reply = self.export(template.format(90, 85, "２００").encode(encoding), values)
            self.assertEqual(reply.raw, template.format(139, 57.5, "２５００").encode(encoding))
            self.assertEqual(reply.headers["Tenbin-Changed-Cells"], "3")

    def test_a_number_is_written_in_the_style_of_its_cell(self):
        for before, key, value, after in (
                ("A;1.400;0,85", "hp", 12500, "A;12.500;0,85"), ("A;9;0,80", "acc", 0.7, "A;9;0,70"),
                ("A;9;85", "acc", 0.07, "A;9;7"), ("A\t1 400\t1", "hp", 2000, "A\t2 000\t1"),
                ('A,"1,400",0.5', "hp", 950, 'A,"950",0.5'), ('A,9,"0,5"', "hp", 9.5, 'A,"9,5","0,5"'),
                ("A,9,\nB,9,5%", "acc", 0.25, "A,9,25%\nB,9,5%"), ("A;9;0,5", "hp", 1.125, "A;1,1250;0,5"),
                ("A,9,1", "hp", 1.125, "A,1.1250,1")):
            header = before[1].join(["name", "hp", "acc"]) + "\n"
            reply = self.export((header + before).encode(), {f"A.{key}": value})
            self.assertEqual(reply.text, header + after)
            self.assertEqual(self.stats(key, reply.raw)[0], value)

    def test_a_fraction_is_not_left_to_a_column_of_the_designers_own_to_explain(self):
        reply = self.export(b"name;hp;atk;speed\nA;9;2;0,5\n", {"A.atk": 1.125})
        self.assertEqual(reply.raw, b"name;hp;atk;speed\nA;9;1,1250;0,5\n")

    def test_a_value_that_would_read_back_as_another_is_refused(self):
        self.assert_problem(self.export(b"name,hp,crit\nA,9,5\n", {"A.crit": 0.005}), 422, "C2", "percent=crit")
        self.assertEqual(self.export(b"name,hp,crit\nA,9,5\n", {"A.crit": 0.005}, "percent=crit").raw[-4:], b"0.5\n")

    def test_a_value_that_would_change_how_another_cell_reads_is_refused(self):
        file = b"name,hp,crit\nA,9,5\nB,9,1\n"
        self.assert_problem(self.export(file, {"A.crit": 0}), 422, "C3", "percent=crit")
        self.assertEqual(self.export(file, {"A.crit": 0}, "percent=crit").raw, file.replace(b"5", b"0"))
        self.assert_problem(self.export(b"name;hp;speed\nA;9;2,5\nB;9;1,250\n", {"A.speed": 3}), 422, "C3", "decimal=")

    def test_a_key_with_no_cell_is_refused_or_counted(self):
        file = b"id,name,hp\n7,A,1\n8,B,2\n8,C,3\n"
        for key, reason in (("Z.hp", "no row"), ("A.mp", "no column"), ("8.hp", "several"), ("A.name", "text")):
            self.assert_problem(self.export(file, {key: 5}), 422, "values", key, reason)
        reply = self.export(file, {"7.hp": 5, "Z.hp": 6}, "unmatched=skip")
        self.assertEqual((reply.raw, reply.headers["Tenbin-Unmatched-Keys"]), (file.replace(b"A,1", b"A,5"), "1"))
        self.assert_problem(self.export(file, {"7.hp": 5, "A.hp": 6}), 422, "C2")
        self.assert_problem(self.export(workbook(A=ROWS), {"Orc.hp": 5}), 422, "", "CSV")
        self.assert_problem(self.server.post("export?values=none", file), 404)
