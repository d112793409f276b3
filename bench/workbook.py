"""The benchmark's workbook: a sheet of records, and a column of daily prices for each."""

import random
from datetime import date, timedelta
from pathlib import Path

import xlsxwriter

RECORDS = 500
DAYS = 2000
FIRST_DAY = date(2019, 1, 1)


def write(path: Path, *, is_next_release: bool) -> None:
    """The next release has one more day, and restates the last 1% of the days before it."""
    numbers = random.Random(1)
    items = [f"P{number:04}" for number in range(RECORDS)]
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        listing = workbook.add_worksheet("Items")
        listing.write_row(0, 0, ["Item", "Name", "Factor"])
        for row, item in enumerate(items, 1):
            listing.write_row(row, 0, [item, f"Product {row}", numbers.uniform(0.5, 2)])
        prices = workbook.add_worksheet("Prices")
        prices.write_row(0, 0, ["Date", *items])
        for day in range(DAYS + is_next_release):
            change = 0.5 if is_next_release and day >= DAYS * 0.99 else 0
            values = [round(numbers.uniform(10, 900) + change, 2) for _ in items]
            prices.write_row(day + 1, 0, [FIRST_DAY + timedelta(day), *values])
