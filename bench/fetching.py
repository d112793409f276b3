"""Times a run of 100 sets against a local server that takes 200 ms to answer each.

python bench/fetching.py target/release/sheetloom
"""

import os
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from database import empty_database
from server import print_timings, timed

ROUNDS = 3
LOADER = """
code: SITES
layout:
  regions:
    - sheet: Sheet1
      headings: [{row: 1}]
      columns:
        - {heading: day, role: date}
        - {heading: mw, role: value}
        - {heading: site, role: property}
source:
  url: http://127.0.0.1:PORT/{site}
  variables: {names: [site], sets: SETS}
"""


class Slow(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        time.sleep(0.2)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'[{"day": "2024-01-01", "mw": 1.5}]')

    def log_message(self, format: str, *args: object) -> None:
        pass


class Site(ThreadingHTTPServer):
    request_queue_size = 100


def main(binary: str) -> None:
    site = Site(("127.0.0.1", 0), Slow)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    os.environ["SHEETLOOM_ALLOW_HOSTS"] = "127.0.0.1"
    sets = [[f"site{number}"] for number in range(100)]
    with tempfile.TemporaryDirectory() as folder:
        loader = Path(folder, "sites.yaml")
        loader.write_text(LOADER.replace("PORT", str(site.server_port)).replace("SETS", str(sets)))
        for _ in range(ROUNDS):
            with empty_database(binary) as database:
                database.run("tables")
                with timed("100 sets"):
                    database.run("run", "--loader", loader)
    print_timings()


if __name__ == "__main__":
    main(*sys.argv[1:])
