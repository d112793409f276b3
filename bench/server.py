"""A running Sheetloom on a private Postgres of its own, and a stopwatch."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.request import Request, urlopen

from database import Database

ADDRESS = r"(?:database|Sheetloom) is at (\S+)"
CALCULATED = "  value_field: value\n  calculated: [{field: scaled, expression: value * Factor}]\n"

timings: dict[str, list[float]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    timings[name].append(time.perf_counter() - start)


def print_timings() -> None:
    for name, seconds in timings.items():
        print(f"{name}: median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s")


@dataclass
class Server(Database):
    folder: Path
    address: str
    headers: dict[str, str] = field(default_factory=dict)

    def settings(self) -> dict[str, str]:
        return {"DATABASE_URL": "", "SHEETLOOM_DATA_DIR": str(self.folder)}

    def loader(self, file: Path, code: str, more: str = "") -> Path:
        detected = self.run("detect", file, "--code", code)
        path = self.folder / f"{code}.yaml"
        path.write_text(detected.replace("  value_field: value\n", CALCULATED) + more)
        return path

    def fetch(self, path: str, body: object = None, method: str | None = None) -> bytes:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = Request(self.address + path, data, self.headers, method=method)
        with urlopen(request) as response:
            self.headers["Cookie"] = response.headers["Set-Cookie"] or self.headers.get(
                "Cookie", ""
            )
            return bytes(response.read())

    def sign_in(self) -> None:
        link = self.run("people", "invite", "bench", "--role", "editor").strip().split("/")[-1]
        self.headers["Content-Type"] = "application/json"
        self.fetch("/calls/access/accept", {"link": link, "name": "", "password": link})


@contextmanager
def serving(binary: str, *options: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"DATABASE_URL": "", "SHEETLOOM_DATA_DIR": folder}
        command = [binary, "serve", "--listen", "127.0.0.1:0", *options]
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            try:
                said = (re.search(ADDRESS, line) for line in process.stdout or [])
                lines = (found[1] for found in said if found)
                server = Server(binary, next(lines), Path(folder), address=next(lines))
                # The server would stop once its log had filled the pipe.
                threading.Thread(target=lambda: list(process.stdout or []), daemon=True).start()
                server.sign_in()
                yield server
            finally:
                process.terminate()
