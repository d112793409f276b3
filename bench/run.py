"""Times loads against a Polars script, then pages with five million events stored.

    python bench/run.py target/release/sheetloom

Each round has a private Postgres of its own in a temporary folder, which both loaders use.
"""

import json
import sys
import tempfile
from pathlib import Path

from adbc_driver_postgresql import dbapi

import peer
import workbook
from server import Server, print_timings, serving, timed

ROUNDS = 3
PAGE_REQUESTS = 20
SERIES = """series:
  currency: USD
  units: MT
  definitions: [{id: RAW}, {id: EURO, base: RAW, currency: EUR, units: KG}]
"""

QUERIES = {
    "one record": "data.events WHERE record = 'B_P0007'",
    "one date by events_between": "data.events_between('DAY', 'DAY')",
    "one date by a filter": "data.events WHERE time = 'DAY'",
}


def time_loads(server: Server, releases: dict[str, Path]) -> None:
    loader = server.loader(releases["First load"], "BENCH")
    for name, file in releases.items():
        with timed(f"{name}, Sheetloom"):
            server.run("load", file, "--loader", loader)
        with timed(f"{name}, Polars"):
            peer.load(file, server.database, is_first=name == "First load")
    with timed("The page of the next release's changes"):
        changes = {"subject": {"Load": 2}, "filter": {"search": ""}, "page": 0}
        server.fetch("/calls/history/changes", changes)
    with timed("An undo of the next release"):
        server.run("undo", "2")


def time_api_loads(server: Server, releases: dict[str, Path]) -> None:
    loader = server.loader(releases["First load"], "BENCH")
    server.fetch("/api/v1/loaders/BENCH", loader.read_bytes(), "PUT")
    for name, file in releases.items():
        with timed(f"{name}, through the API"):
            server.fetch("/api/v1/loaders/BENCH/loads", file.read_bytes())


def time_sql(server: Server) -> None:
    login = server.run("sql-login", "make", "bench").strip()
    day = f"{workbook.FIRST_DAY} UTC"
    with dbapi.connect(login) as connection, connection.cursor() as cursor:
        for name, source in QUERIES.items():
            for _ in range(ROUNDS):
                with timed(f"SQL, {name}"):
                    cursor.execute(f"SELECT record, time, value FROM {source.replace('DAY', day)}")
                    assert cursor.fetch_arrow_table().num_rows > 0


def time_pages(server: Server, file: Path) -> None:
    for code in "ABCDE":
        server.run("load", file, "--loader", server.loader(file, code, SERIES))
    conversions = json.loads(server.fetch("/calls/shared/conversions", {}))[0]
    conversions["rates"] = [{"currency": "USD", "source": "A_P0000"}]
    server.fetch("/calls/shared/save", {"item": {"conversions": conversions}, "basis": "New"})
    for number in range(1, PAGE_REQUESTS + 1):
        with timed("A record's page"):
            server.fetch(f"/data/B_P{number:04}?show=EURO")
        with timed("A converted series"):
            keys = [{"record": f"C_P{number:04}", "series": "EURO"}]
            answer = server.fetch("/calls/data/series", {"keys": keys})
        points = json.loads(answer)[0]["points"]
        assert sum(point["value"] is not None for point in points) == workbook.DAYS
        with timed("A search of records"):
            server.fetch(f"/data?search=product+{number}")


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        first, following = Path(folder, "first.xlsx"), Path(folder, "next.xlsx")
        workbook.write(first, is_next_release=False)
        workbook.write(following, is_next_release=True)
        for measure in [time_loads, time_api_loads] * ROUNDS:
            with serving(binary) as server:
                measure(server, {"First load": first, "Next release": following})
        with serving(binary) as server:
            time_pages(server, first)
            print(f"Disk for five million events: {sum(server.disk().values()):.0f} MB")
            time_sql(server)
    print_timings()


if __name__ == "__main__":
    main(sys.argv[1])
