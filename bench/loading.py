"""Times a first load and the next release against Polars and DuckDB, with memory and disk.

Each round has a private Postgres of its own in a temporary folder, which all loaders use.
"""

import json
import socket
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import paramiko

from server import Server, print_timings, serving, timed, timings
from workbook import Prices, write

ROUNDS = 3
PEERS = ["Polars", "DuckDB"]
PEER = str(Path(__file__).with_name("peer.py"))

megabytes: dict[str, list[float]] = defaultdict(list)


def time_peer(server: Server, peer: str, layout: str, releases: dict[str, Path]) -> None:
    for name, file in releases.items():
        server.settle()
        seconds, peak = server.measure(sys.executable, PEER, peer, layout, file, server.database)
        timings[f"{name}, {peer}"].append(float(seconds))
        megabytes[f"{name}, {peer}, memory"].append(peak)
    with server.cursor() as cursor:
        cursor.execute("SELECT pg_total_relation_size('peer')")
        megabytes[f"{layout}, {peer}, disk"].append(cursor.fetchone()[0] / 1e6)
        cursor.execute("DROP TABLE peer")


def time_commands(server: Server, layout: str, releases: dict[str, Path]) -> None:
    loader = server.loader(next(iter(releases.values())), "BENCH")
    for name, file in releases.items():
        server.settle()
        with timed(f"{name}, Sheetloom"):
            _, peak = server.measure(server.binary, "load", file, "--loader", loader)
        megabytes[f"{name}, Sheetloom, memory"].append(peak)
    megabytes[f"{layout}, Sheetloom, disk"].append(sum(server.disk().values()))
    with timed(f"{layout}, the page of the next release's changes"):
        changes = {"subject": {"Load": 2}, "filter": {"search": ""}, "page": 0}
        server.fetch("/calls/history/changes", changes)
    with timed(f"{layout}, an undo of the next release"):
        server.run("undo", "2")
    for peer in PEERS:
        time_peer(server, peer, layout, releases)


def time_api(server: Server, _layout: str, releases: dict[str, Path]) -> None:
    loader = server.loader(next(iter(releases.values())), "BENCH")
    server.fetch("/api/v1/loaders/BENCH", loader.read_bytes(), "PUT")
    for name, file in releases.items():
        server.settle()
        with timed(f"{name}, through the API"):
            server.fetch("/api/v1/loaders/BENCH/loads", file.read_bytes())


def time_sftp(binary: str, releases: dict[str, Path]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host, port = probe.getsockname()
    with serving(binary, "--sftp", f"{host}:{port}") as server:
        loader = server.loader(next(iter(releases.values())), "BENCH")
        server.fetch("/api/v1/loaders/BENCH", loader.read_bytes(), "PUT")
        password = server.run("sftp-users", "make", "BENCH", "bench").strip()
        with paramiko.Transport((host, port)) as transport:
            transport.connect(username="bench", password=password)
            client = transport.open_sftp_client()
            assert client is not None
            for count, (name, file) in enumerate(releases.items(), 1):
                server.settle()
                with timed(f"{name}, by SFTP"):
                    client.put(file, file.name)
                    while json.loads(server.fetch("/api/v1/loads"))["total"] < count:
                        time.sleep(0.02)


def main(binary: str) -> None:
    for layout, days, sheets in [("wide", 2000, Prices.wide), ("long", 500, Prices.long)]:
        with tempfile.TemporaryDirectory() as folder:
            releases = {
                f"{layout}, {name}": write(
                    Path(folder, f"{name}.xlsx"), sheets(Prices(days=days, is_next_release=is_next))
                )
                for name, is_next in [("first load", False), ("next release", True)]
            }
            for measure in [time_commands, time_api] * ROUNDS:
                with serving(binary) as server:
                    measure(server, layout, releases)
            for _ in range(ROUNDS):
                time_sftp(binary, releases)
    print_timings()
    for name, sizes in megabytes.items():
        print(f"{name}: {statistics.median(sizes):.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1])
