"""Times the preview of the wide workbook in Chromium against SheetJS, and weighs a first visit."""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from server import Server, print_timings, serving, timings
from workbook import Prices, write

ROUNDS = 5
SHEETJS = "xlsx@0.18.5"
READ = """async () => {
    const content = await document.querySelector("input").files[0].arrayBuffer();
    const start = performance.now();
    XLSX.read(content, { dense: true });
    return performance.now() - start;
}"""
# From the next event of a kind to the first frame whose preview has a text, with the longest task.
WATCH = """([kind, text]) => {
    window.watched = new Promise((resolve, fail) => addEventListener(kind, () => {
        setTimeout(fail, 30_000, new Error(`The preview never had ${text}.`));
        const start = performance.now();
        let longest = 0;
        new PerformanceObserver((list) => {
            longest = Math.max(longest, ...list.getEntries().map((own) => own.duration));
        }).observe({ type: "longtask" });
        const look = () => document.querySelector(".preview")?.textContent.includes(text)
            ? setTimeout(resolve, 300, [performance.now() - start, longest])
            : requestAnimationFrame(look);
        look();
    }, { once: true, capture: true }));
}"""
WEIGHT = """() => ["navigation", "resource"].flatMap((own) => performance.getEntriesByType(own))
    .reduce((sum, own) => sum + own.transferSize, 0)"""


def sheetjs(folder: Path) -> str:
    packing = ["npm", "pack", "--silent", SHEETJS]
    packed = subprocess.check_output(packing, cwd=folder, text=True).strip()
    with tarfile.open(folder / packed) as package:
        script = package.extractfile("package/dist/xlsx.full.min.js")
        return script.read().decode() if script else ""


def time_sheetjs(page: Any, script: str, file: Path) -> None:
    page.set_content("<input type=file>")
    page.add_script_tag(content=script)
    page.set_input_files("input", file)
    timings["SheetJS's reading"].append(page.evaluate(READ) / 1000)


def visit(page: Any, server: Server, path: str) -> None:
    name, value = server.headers["Cookie"].split(";")[0].split("=")
    page.context.add_cookies([{"name": name, "value": value, "url": server.address}])
    page.goto(server.address + path, wait_until="networkidle")
    print(f"A first visit to {path}: {page.evaluate(WEIGHT) / 1000:.0f} kB")


def time_preview(page: Any, server: Server, file: Path) -> None:
    def record(name: str) -> None:
        milliseconds, blocked = page.evaluate("watched")
        timings[name].append(milliseconds / 1000)
        timings[f"{name}, its longest task of over 50 ms"].append(blocked / 1000)

    visit(page, server, "/")
    page.evaluate(WATCH, ["change", "1,000,000"])
    page.set_input_files("input[type=file]", file)
    record("From the drop to the preview")
    page.get_by_role("link", name="Records", exact=True).click()
    page.wait_for_timeout(3000)
    page.evaluate(WATCH, ["input", "OTHER_P0000"])
    page.get_by_label("Record _id", exact=True).fill("OTHER_{Item}")
    record("From a changed template to the preview")


def main(binary: str) -> None:
    chromium = os.environ.get("CHROMIUM", "/usr/bin/chromium")
    with tempfile.TemporaryDirectory() as folder, serving(binary) as server:
        file, script = write(Path(folder, "prices.xlsx"), Prices().wide()), sheetjs(Path(folder))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            for path in ["/data", "/loaders/new"]:
                with browser.new_context() as context:
                    visit(context.new_page(), server, path)
            for _ in range(ROUNDS):
                with browser.new_context() as context:
                    time_sheetjs(context.new_page(), script, file)
                with browser.new_context() as context:
                    time_preview(context.new_page(), server, file)
    print_timings()


if __name__ == "__main__":
    main(sys.argv[1])
