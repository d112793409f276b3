"""Times pages and SQL with 20 million events and 1,000 loads stored."""

import json
import string
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from adbc_driver_postgresql import dbapi

import workbook
from server import Server, print_timings, serving, timed

ROUNDS = 3
PAGE_REQUESTS = 20
LOADS = 1000
SERIES = """series:
  currency: USD
  units: MT
  definitions: [{id: RAW}, {id: EURO, base: RAW, currency: EUR, units: KG}]
"""

REQUESTS = {
    "Home": "/",
    "The list of loaders": "/loaders",
    "The list of loads": "/loads",
    "The list of records": "/data",
    "The list of records as of load 500": "/api/v1/records?as_of=500",
    "One record as CSV": "/api/v1/events?record=B_P0007&format=csv",
    "One record as of load 500": "/api/v1/events?record=B_P0007&format=csv&as_of=500",
    "A million events as Parquet": "/api/v1/events?loader=B&format=parquet",
}
QUERIES = {
    "one record": "data.events WHERE record = 'B_P0007'",
    "one date by events_between": "data.events_between('DAY', 'DAY')",
    "one date by a filter": "data.events WHERE time = 'DAY'",
}


def time_sql(server: Server) -> None:
    login = server.run("sql-login", "make", "bench").strip()
    day = f"{workbook.FIRST_DAY} UTC"
    with dbapi.connect(login) as connection, connection.cursor() as cursor:
        for name, source in QUERIES.items():
            for _ in range(ROUNDS):
                with timed(f"SQL, {name}"):
                    cursor.execute(f"SELECT record, time, value FROM {source.replace('DAY', day)}")
                    assert cursor.fetch_arrow_table().num_rows > 0


def fill(server: Server, file: Path) -> None:
    """Twenty loaders of the file, and then daily loads of a small one."""
    codes = string.ascii_uppercase[:20]
    for code in codes:
        server.run("load", file, "--loader", server.loader(file, code, SERIES))
    days = workbook.Prices(10, LOADS).wide()["Prices"]
    small = workbook.write(file.with_stem("small"), {"Prices": days[:5]})
    loader = server.run("detect", small, "--code", "DAILY")
    server.fetch("/api/v1/loaders/DAILY", loader.encode(), "PUT")
    for day in range(LOADS - len(codes)):
        content = workbook.write(
            small, {"Prices": [days[0], *days[day + 1 : day + 6]]}
        ).read_bytes()
        with timed("A small load through the API"):
            server.fetch("/api/v1/loaders/DAILY/loads", content)


def time_requests(server: Server) -> None:
    for name, path in list(REQUESTS.items()) * ROUNDS:
        with timed(name):
            server.fetch(path)
    for name, load in [("the last small load", LOADS), ("an early small load", 30)]:
        with timed(f"An undo of {name}"):
            server.fetch(f"/api/v1/loads/{load}/undo", b"")
    with timed("An undo of an early load of a million events"):
        server.run("undo", "20")


def time_pages_under_load(server: Server, file: Path) -> None:
    content = file.read_bytes()
    with ThreadPoolExecutor(6) as pool:
        loads = [
            pool.submit(server.fetch, f"/api/v1/loaders/{own}/loads", content) for own in "ABCDEF"
        ]
        while not all(own.done() for own in loads):
            with timed("The list of loads, during six large loads at once"):
                server.fetch("/loads")
        assert all(json.loads(own.result())["load"] for own in loads)


def time_pages(server: Server) -> None:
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
        first = workbook.write(Path(folder, "first.xlsx"), workbook.Prices().wide())
        with serving(binary) as server:
            fill(server, first)
            time_pages(server)
            print(f"Disk: {sum(server.disk().values()):.0f} MB")
            time_requests(server)
            time_pages_under_load(server, first)
            time_sql(server)
    print_timings()


if __name__ == "__main__":
    main(sys.argv[1])
