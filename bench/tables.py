"""Times loads into tables against psql's \\copy, and measures their memory on files of 1 GB.

python bench/tables.py target/release/sheetloom [MEGABYTES]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path

from database import Database, empty_database
from server import print_timings, timed

ROUNDS = 5
ROWS = 1_000_000
COLUMNS = {
    "id": ("Integer", "bigint"),
    "code": ("String", "text"),
    "name": ("String", "text"),
    "region": ("String", "text"),
    "day": ("Date", "date"),
    "at": ("Timestamp", "timestamp"),
    "amount": ("Decimal", "numeric"),
    "quantity": ("Integer", "bigint"),
}
LISTED = ", ".join(f"{{name: {name}, type: {kinds[0]}}}" for name, kinds in COLUMNS.items())
DEFINITIONS = {
    "csv": f"{{table: defined, columns: [{LISTED}]}}",
    "ndjson": "{multiJsonObjectFileFormat: true, objects: [{name: lines, path: ''}]}",
    "xml": "{tables: [{name: elements, path: //rows/row}]}",
}

Row = tuple[object, ...]
LINES: dict[str, Callable[[Row], str]] = {
    "csv": lambda row: ",".join(map(str, row)),
    "ndjson": lambda row: json.dumps(dict(zip(COLUMNS, row, strict=True))),
    "xml": lambda row: "<row>{}</row>".format(
        "".join(f"<{name}>{own}</{name}>" for name, own in zip(COLUMNS, row, strict=True))
    ),
}
ENDS = {"csv": (",".join(COLUMNS) + "\n", ""), "ndjson": ("", ""), "xml": ("<rows>\n", "</rows>")}


def rows() -> Iterator[Row]:
    chance = random.Random(1)
    for number in count(1):
        day = str(date(2020, 1, 1) + timedelta(chance.randrange(2000)))
        yield (
            number,
            f"{chance.randrange(10**6):07}",
            f"Customer {chance.randrange(50_000)} Ltd",
            chance.choice(["North", "South", "East", "West"]),
            day,
            f"{day} {chance.randrange(24):02}:{chance.randrange(60):02}:00",
            chance.randrange(10**7) / 100,
            chance.randrange(500),
        )


def write(path: Path, lines: int, size: int = 0) -> Path:
    """Writes so many rows, and then the same again until the file has this size."""
    kind = path.suffix[1:]
    block = "".join(LINES[kind](row) + "\n" for row in islice(rows(), lines))
    with path.open("w") as file:
        file.write(ENDS[kind][0])
        for _ in range(max(1, -(-size // len(block)))):
            file.write(block)
        file.write(ENDS[kind][1])
    return path


def saved(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def psql(database: Database, statement: str) -> None:
    subprocess.run(["psql", "--quiet", database.database, "--command", statement], check=True)


def time_loads(binary: str, file: Path) -> None:
    """Each load has a new database, so that each keeps its file."""
    inferring = "{code: DROPPED, table: {name: dropped}}"
    detected = [binary, "detect", "--table", str(file)]
    loaders = {
        "A file definition": DEFINITIONS["csv"],
        "A table loader with saved columns": subprocess.check_output(detected, text=True),
        "A table loader that infers its columns": inferring,
    }
    declared = ", ".join(f"{name} {kinds[1]}" for name, kinds in COLUMNS.items())
    for name, text in list(loaders.items()) * ROUNDS:
        with empty_database(binary) as database:
            loader = saved(file.with_suffix(".yaml"), text)
            database.run("tables")
            psql(database, f"CREATE TABLE copied ({declared})")
            with timed("psql \\copy"):
                psql(database, f"\\copy copied FROM '{file}' (FORMAT csv, HEADER)")
            database.settle()
            with timed(name):
                database.run("load", file, "--loader", loader)
            if "definition" in name:
                database.settle()
                with timed("The same again, which replaces every row"):
                    database.run("load", file, "--loader", loader)


def measure_memory(binary: str, file: Path) -> None:
    loader = saved(file.with_suffix(".yaml"), DEFINITIONS[file.suffix[1:]])
    with empty_database(binary) as database:
        start = time.perf_counter()
        _, peak = database.measure(binary, "load", file, "--loader", loader)
        seconds = time.perf_counter() - start
    print(f"{file.stat().st_size >> 20} MB of {file.suffix[1:]}: {peak:.0f} MB, {seconds:.0f} s")


def main(binary: str, megabytes: str = "1024") -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_loads(binary, write(Path(folder, "million.csv"), ROWS))
        print_timings()
        for kind in DEFINITIONS if int(megabytes) else []:
            file = write(Path(folder, f"large.{kind}"), 100_000, int(megabytes) << 20)
            measure_memory(binary, file)
            file.unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
