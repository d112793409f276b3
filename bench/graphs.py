"""Times a load of 100,000 nodes with 8 columns, against calamine's reading and psql's \\copy.

python bench/graphs.py target/release/sheetloom
"""

import random
import sys
import tempfile
from pathlib import Path

import fastexcel
import xlsxwriter

from database import empty_database
from server import print_timings, timed
from tables import psql

ROUNDS = 3
NODES = 100_000
HEADERS: list[list[object]] = [
    ["name", "name", "attribute"],
    ["code", "code", "attribute"],
    ["age", "age", "attribute", "integer"],
    ["weight", "weight", "attribute", "decimal"],
    ["type", "rdf:type", "relation", None, None, True],
    ["home", "home", "relation", None, None, True],
    ["knows", "knows", "relation"],
]


def write(path: Path) -> None:
    chance = random.Random(1)
    ids = [f"{chance.getrandbits(64):016x}" for _ in range(NODES)]
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("People")
        sheet.write_row(0, 0, ["NODE", *(own[0] for own in HEADERS)])
        for row, node in enumerate(ids, 1):
            texts = [node, f"Person {row}", f"{chance.randrange(10**6):07}"]
            numbers = [chance.randrange(100), chance.randrange(10**5) / 1000]
            targets = ["w:Person", f"city{chance.randrange(1000)}", chance.choice(ids)]
            sheet.write_row(row, 0, [*texts, *numbers, *targets])
        headers = workbook.add_worksheet("Headers")
        for row, cells in enumerate(HEADERS):
            headers.write_row(row, 0, cells)


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, loader, rows = (Path(folder, own) for own in ["g.xlsx", "g.yaml", "rows.csv"])
        write(file)
        loader.write_text("{code: PEOPLE, graph: {}}")
        for _ in range(ROUNDS):
            with empty_database(binary) as database:
                database.run("graph")
                with timed("Sheetloom"):
                    database.run("load", file, "--loader", loader)
                psql(database, f"\\copy sheetloom.facts TO '{rows}' (FORMAT csv)")
                with timed("The same file again"):
                    database.run("load", file, "--loader", loader)
                with timed("An export as Turtle"):
                    database.run("graph", "main")
                with timed("An undo of the first load"):
                    database.run("undo", "1")
            with empty_database(binary) as database:
                database.run("graph")
                with timed("calamine, through fastexcel"):
                    fastexcel.read_excel(file).load_sheet("People")
                with timed("psql \\copy"):
                    psql(database, f"\\copy sheetloom.facts FROM '{rows}' (FORMAT csv)")
    print_timings()


if __name__ == "__main__":
    main(*sys.argv[1:])
