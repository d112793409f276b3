"""Sets 200 daily loads against one load of the last file: the disk used, and the time to read.

python bench/history.py target/release/sheetloom
"""

import random
import sys
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from server import Server, print_timings, serving, timed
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


def releases(restated_days: int) -> Iterator[str]:
    """Each has one more day, and restates this many of the days before it."""
    numbers = random.Random(1)

    def row(day: int) -> str:
        values = (f"{numbers.uniform(100, 120):.2f}" for _ in range(RECORDS))
        return ",".join([str(FIRST_DAY + timedelta(day)), *values])

    headings = ",".join(["Date", *(f"P{number:04}" for number in range(RECORDS))])
    rows = [row(day) for day in range(DAYS)]
    yield "\n".join([headings, *rows])
    for last in range(DAYS, DAYS + LOADS):
        rows[last - restated_days :] = [row(day) for day in range(last - restated_days, last + 1)]
        yield "\n".join([headings, *rows])


def load(server: Server, content: str) -> float:
    file, loader = Path(server.folder, "release.csv"), Path(server.folder, "daily.yaml")
    file.write_text(content)
    loader.write_text(LOADER)
    server.run("load", file, "--loader", loader)
    return server.disk()


def main(binary: str) -> None:
    for name, restated_days in [("Nothing restated", 0), ("1% restated", DAYS // 100)]:
        with serving(binary) as daily, serving(binary) as once:
            for content in releases(restated_days):
                disk = load(daily, content)
            print(f"{name}: {disk:.1f} MB, and {load(once, content):.1f} MB after one load")
            for number in range(5):
                for server, loads in [(daily, f"{LOADS} loads"), (once, "one load")]:
                    with timed(f"{name}, export after {loads}"):
                        server.run("export")
                    with timed(f"{name}, a record's page after {loads}"):
                        server.fetch(f"/data/DAILY_P{number:04}")
            with timed(f"{name}, export as of load 100"):
                daily.run("export", "--as-of", "100")
    print_timings()


if __name__ == "__main__":
    main(sys.argv[1])
