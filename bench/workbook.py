"""The benchmark's workbooks: daily prices of some records, in a wide and in a long layout."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import xlsxwriter

RECORDS = 500
DAYS = 2000
FIRST_DAY = date(2019, 1, 1)

Rows = list[list[object]]
Sheets = dict[str, Rows]


@dataclass
class Prices:
    """The next release has one more day, and restates the last 1% of the days before it."""

    records: int = RECORDS
    days: int = DAYS
    is_next_release: bool = False

    def items(self) -> Rows:
        numbers = random.Random(1)
        return [
            [f"P{number:04}", f"Product {number + 1}", numbers.uniform(0.5, 2)]
            for number in range(self.records)
        ]

    def by_day(self) -> Iterator[tuple[date, list[float]]]:
        numbers = random.Random(2)
        levels = [numbers.uniform(10, 900) for _ in range(self.records)]
        for day in range(self.days + self.is_next_release):
            is_restated = self.is_next_release and day >= self.days - max(1, self.days // 100)
            levels = [own * numbers.uniform(0.99, 1.01) for own in levels]
            yield FIRST_DAY + timedelta(day), [round(own + is_restated / 2, 2) for own in levels]

    def wide(self) -> Sheets:
        items = self.items()
        days: Rows = [[day, *values] for day, values in self.by_day()]
        return {
            "Items": [["Item", "Name", "Factor"], *items],
            "Prices": [["Date", *(own[0] for own in items)], *days],
        }

    def long(self) -> Sheets:
        items = self.items()
        rows: Rows = [["Item", "Name", "Factor", "Currency", "Year", "Month", "Day", "Value"]]
        for day, values in self.by_day():
            for item, value in zip(items, values, strict=True):
                rows.append([*item, "USD", day.year, day.month, day.day, value])
        return {"Prices": rows}


def write(path: Path, sheets: Sheets) -> Path:
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path
