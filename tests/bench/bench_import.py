"""Importing 100,000 rows as CSV and as .xlsx, against Python's own parsers on the same bytes."""

import csv
import io
import json
import time
import xml.parsers.expat
import zipfile
from collections.abc import Callable, Iterator

import openpyxl

from measuring import Figure, compare
from process import Process

ROWS = [["Name", "HP", "Attack", "Defense", "Accuracy", "Crit"],
        *([f"Enemy {row}", 50 + row % 900, 5 + row % 40, row % 20, 0.85, row % 10 / 100] for row in range(100_000))]


def as_csv() -> bytes:
    csv.writer(text := io.StringIO()).writerows(ROWS)
    return text.getvalue().encode()


def as_xlsx() -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in ROWS:
        sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def convert_csv(file: bytes) -> None:
    json.dumps([{key: text if key == "Name" else float(text) for key, text in row.items()}
                for row in csv.DictReader(io.StringIO(file.decode()))])


def scan_xlsx(file: bytes) -> None:
    """The least that any reader must do: unzip and parse, keeping nothing."""
    with zipfile.ZipFile(io.BytesIO(file)) as archive:
        for name in archive.namelist():
            xml.parsers.expat.ParserCreate().Parse(archive.read(name), True)


def seconds_for(work: Callable[[bytes], None], file: bytes) -> float:
    start = time.perf_counter()
    work(file)
    return time.perf_counter() - start


def seconds_to_import(server: Process, file: bytes) -> float:
    start = time.perf_counter()
    reply = server.call("POST", "/v1/import", file)
    seconds = time.perf_counter() - start
    if reply.status != 200 or len(reply.json["roster"]) != len(ROWS) - 1:
        raise SystemExit(f"import answered {reply.status}: {reply.text[:300]}")
    return seconds


def measure(binary: str) -> Iterator[Figure]:
    with Process(binary) as server:
        for name, file, baseline, meaning in (("CSV", as_csv(), convert_csv, "Python's csv and json"),
                                              (".xlsx", as_xlsx(), scan_xlsx, "only unzipping and parsing it")):
            ratio, seconds, _ = compare(lambda _: seconds_to_import(server, file),
                                        lambda _: seconds_for(baseline, file))
            yield Figure(seconds, "s", f"to import 100,000 rows of {name}", at_most=2)
            yield Figure(ratio, "x", f"the time of {meaning}")
        yield Figure(server.peak_megabytes(), "MB", "peak memory while importing", at_most=256)
