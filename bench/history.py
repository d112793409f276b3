"""Sets 200 daily loads against one load of the last file: the disk used, and the time to read.

python bench/history.py target/release/sheetloom [nothing] [latest] [scattered]
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from database import Database, empty_database
from server import print_timings, timed
from workbook import DAYS, FIRST_DAY, RECORDS

LOADS = 200
LOADER = """
code: DAILY
layout:
  regions:
    - sheet: Sheet1
      headings: [{row: 1, role: property, name: Item}]
      columns: [{heading: Date, role: date}]
events:
  calculated: [{field: scaled, expression: value * 1.1}]
"""
RESTATED = ["nothing", "latest", "scattered"]
# A vacuum can give back the end of a table, so the disk rises and falls from load to load.
LAST_LOADS = 20
TOTAL = "SELECT sum(value) FROM data.events"
QUERIES = {
    "SQL, all values": [TOTAL],
    "SQL, 100 records in turn": [f"{TOTAL} WHERE record = 'DAILY_P{at:04}'" for at in range(100)],
}


def releases(restated: str, records: int, decimals: int) -> Iterator[str]:
    """Each has one more day, and restates none of the values before it or 1% of them."""
    numbers = random.Random(1)

    def value() -> str:
        return f"{numbers.uniform(100, 120):.{decimals}f}"

    def row(day: int) -> list[str]:
        return [str(FIRST_DAY + timedelta(day)), *(value() for _ in range(records))]

    headings = ["Date", *(f"P{number:04}" for number in range(records))]
    rows = [row(day) for day in range(DAYS)]
    yield "\n".join(map(",".join, [headings, *rows]))
    for days in range(DAYS, DAYS + LOADS):
        values, count = range(days * records), DAYS * records // 100
        if restated != "nothing":
            for at in values[-count:] if restated == "latest" else numbers.sample(values, count):
                rows[at // records][1 + at % records] = value()
        rows.append(row(days))
        yield "\n".join(map(",".join, [headings, *rows]))


def load(database: Database, content: str, name: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        file, loader = Path(folder, "release.csv"), Path(folder, "daily.yaml")
        file.write_text(content)
        loader.write_text(LOADER)
        with timed(name):
            database.run("load", file, "--loader", loader)
    return database.disk()


def print_disk(name: str, tables: dict[str, float], once: float) -> None:
    total = sum(tables.values())
    large = ", ".join(f"{table} {size:.1f}" for table, size in tables.items() if size > total / 100)
    print(f"{name}: {total:.1f} MB against {once:.1f}, {total / once:.2f} times ({large})")


def time_reads(database: Database, name: str) -> None:
    with timed(f"{name}, export"):
        database.run("export")
    with database.cursor() as cursor:
        for title, queries in QUERIES.items():
            with timed(f"{name}, {title}"):
                for query in queries:
                    cursor.execute(query)
                    cursor.fetchall()


def measure(binary: str, name: str, contents: Iterator[str]) -> None:
    with empty_database(binary) as daily, empty_database(binary) as once:
        disks = []
        for content in contents:
            disks.append(load(daily, content, f"{name}, a daily load"))
        single = sum(load(once, content, f"{name}, the one load").values())
        print_disk(f"{name}, at the end", disks[-1], single)
        largest = max(disks[-LAST_LOADS:], key=lambda tables: sum(tables.values()))
        print_disk(f"{name}, at most in the last {LAST_LOADS} loads", largest, single)
        for _ in range(5):
            time_reads(daily, f"{name}, after {LOADS} loads")
            time_reads(once, f"{name}, after one load")
        with timed(f"{name}, export as of load 100"):
            daily.run("export", "--as-of", "100")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("restated", nargs="*", help=f"any of {RESTATED} [default: all]")
    parser.add_argument("--records", type=int, default=RECORDS)
    parser.add_argument("--decimals", type=int, default=2, help="of the values, from 100 to 120")
    given = parser.parse_args()
    if unknown := set(given.restated) - set(RESTATED):
        parser.error(f"there is no case {unknown.pop()}")
    for restated in given.restated or RESTATED:
        measure(given.binary, restated, releases(restated, given.records, given.decimals))
    print_timings()


if __name__ == "__main__":
    main()
