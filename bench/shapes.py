"""Times commands on files of other shapes and formats, and on one of ten times the usual size."""

import csv
import random
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import xlwt
from pyxlsbwriter import XlsbWriter

from database import Database, empty_database
from workbook import Prices, Rows, Sheets, write

WORDS = ["berth", "delayed", "cargo", "inspected", "weather", "cleared", "pilot", "awaiting"]


def minutes() -> Sheets:
    numbers, start = random.Random(1), datetime(2024, 1, 1)
    rows: Rows = [["Time", *(f"Meter {own}" for own in range(5))]]
    for minute in range(200_000):
        values = (round(numbers.uniform(90, 110), 3) for _ in range(5))
        rows.append([start + timedelta(minutes=minute), *values])
    return {"Meters": rows}


def many_sheets() -> Sheets:
    return {f"Site {own}": Prices(10, 500).wide()["Prices"] for own in range(200)}


def texts() -> Sheets:
    chance = random.Random(1)
    rows: Rows = [["Port", "Date", "Tonnes", "Remark"]]
    for day, values in Prices(500, 400).by_day():
        for port, value in enumerate(values):
            rows.append([f"Port {port}", day, value, " ".join(chance.choices(WORDS, k=12))])
    return {"Calls": rows}


def write_csv(path: Path, sheets: Sheets) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(sheets["Prices"])
    return path


def write_html(path: Path, sheets: Sheets) -> Path:
    rows = ("".join(f"<td>{own}</td>" for own in row) for row in sheets["Prices"])
    path.write_text("<table>{}</table>".format("".join(f"<tr>{own}</tr>" for own in rows)))
    return path


def write_ods(path: Path, sheets: Sheets) -> Path:
    def cell(value: object) -> str:
        kind = f'"float" office:value="{value}"' if isinstance(value, float) else '"string"'
        content = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{content}</table:table-cell>"

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, own))}</table:table-row>" for own in sheets["Prices"]
    )
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Prices">{rows}</table:table>')
    return path


def write_xlsb(path: Path, sheets: Sheets) -> Path:
    with XlsbWriter(str(path)) as workbook:
        for name, rows in sheets.items():
            workbook.add_sheet(name)
            workbook.write_sheet(rows)
    return path


def write_xls(path: Path, sheets: Sheets) -> Path:
    workbook, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    sheet = workbook.add_sheet("Prices")
    for number, row in enumerate(sheets["Prices"]):
        sheet.write(number, 0, row[0], dated)
        for column, value in enumerate(row[1:], 1):
            sheet.write(number, column, value)
    workbook.save(path)
    return path


WRITERS = {
    ".xlsx": write,
    ".xlsb": write_xlsb,
    ".xls": write_xls,
    ".ods": write_ods,
    ".csv": write_csv,
    ".html": write_html,
}
FILES: dict[str, Callable[[], Sheets]] = {
    "2 records of 5 days.xlsx": Prices(2, 5).wide,
    "500 records of 2,000 days.xlsx": Prices().wide,
    "500 records of 2,000 days.xlsb": Prices().wide,
    # A sheet of xls has 256 columns.
    "250 records of 4,000 days.xls": Prices(250, 4000).wide,
    "500 records of 2,000 days.ods": Prices().wide,
    "500 records of 2,000 days.csv": Prices().wide,
    "500 records of 2,000 days.html": Prices().wide,
    "500 records of 20,000 days.xlsx": Prices(days=20_000).wide,
    "50,000 records of 20 days.xlsx": Prices(50_000, 20).long,
    "5 records of 200,000 minutes.xlsx": minutes,
    "200 sheets of 5,000 values.xlsx": many_sheets,
    "200,000 events with a remark.xlsx": texts,
}


def time_commands(database: Database, file: Path) -> None:
    def measure(name: str, *arguments: str | Path) -> str:
        start = time.perf_counter()
        output, peak = database.measure(database.binary, *arguments)
        print(f"  {name}: {time.perf_counter() - start:.2f} s, {peak:.0f} MB", flush=True)
        return output

    loader = file.with_suffix(".yaml")
    database.run("tables")
    loader.write_text(measure("detect", "detect", file, "--code", "SHAPE"))
    measure("load", "load", file, "--loader", loader)
    measure("load again", "load", file, "--loader", loader)
    measure("export", "export")
    database.run("undo", "2")
    measure("undo", "undo", "1")


def main(binary: str, *wanted: str) -> None:
    for name, sheets in FILES.items():
        if all(own in name for own in wanted):
            print(name)
            with tempfile.TemporaryDirectory() as folder, empty_database(binary) as database:
                file = Path(folder, name)
                time_commands(database, WRITERS[file.suffix](file, sheets()))


if __name__ == "__main__":
    main(*sys.argv[1:])
