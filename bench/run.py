"""Runs the benchmark: every part, or those that are named. Each makes its own files.

python bench/run.py target/release/sheetloom [PART...]
"""

import subprocess
import sys
from pathlib import Path

PARTS = ["loading", "browser", "shapes", "reading", "tables", "graphs", "fetching", "history"]


def main(binary: str, *parts: str) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"There is no part {unknown.pop()}. Choose among {', '.join(PARTS)}.")
    for part in parts or PARTS:
        print(f"\n{part.title()}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{part}.py"), binary], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
