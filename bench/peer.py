"""The same load as a Polars or DuckDB script: read, make ids, calculate a field, and save by id.

python bench/peer.py Polars|DuckDB wide|long FILE DATABASE

It prints its seconds, without Python's start and the imports.
"""

import importlib
import sys
import time
from typing import Any

from adbc_driver_postgresql import dbapi

TABLE = """
CREATE TABLE IF NOT EXISTS peer (
    record text COLLATE "C", event text COLLATE "C", time date, value float8, scaled float8,
    PRIMARY KEY (record, event)
)"""
UPSERT = """
INSERT INTO peer SELECT * FROM incoming
ON CONFLICT (record, event) DO UPDATE SET value = excluded.value, scaled = excluded.scaled
WHERE (peer.value, peer.scaled) IS DISTINCT FROM (excluded.value, excluded.scaled)"""
DUCKDB_VALUES = {
    "wide": """
        SELECT Item, Date::date AS time, Value, Factor
        FROM (UNPIVOT read_xlsx($file, sheet = 'Prices') ON * EXCLUDE Date
            INTO NAME Item VALUE Value)
        JOIN read_xlsx($file, sheet = 'Items') USING (Item)""",
    "long": """
        SELECT Item, make_date(Year::int, Month::int, Day::int) AS time, Value, Factor
        FROM read_xlsx($file)""",
}


def by_polars(polars: Any, layout: str, file: str) -> Any:
    sheets = polars.read_excel(file, sheet_id=0)
    event = polars.col("Date").dt.strftime("ID_%Y%m%d")
    if layout == "wide":
        days = sheets["Prices"].with_columns(event=event)
        values = days.unpivot(index=["Date", "event"], variable_name="Item", value_name="Value")
        values = values.join(sheets["Items"], on="Item", maintain_order="left")
    else:
        values = sheets["Prices"].with_columns(Date=polars.date("Year", "Month", "Day"))
        # Rows in the order of the key are quicker to index.
        values = values.with_columns(event=event).sort("Item", maintain_order=True)
    return values.select(
        record="BENCH_" + polars.col("Item"),
        event="event",
        time="Date",
        value="Value",
        scaled=polars.col("Value") * polars.col("Factor"),
    ).to_arrow()


def by_duckdb(duckdb: Any, layout: str, file: str) -> Any:
    events = f"""
        SELECT 'BENCH_' || Item AS record, strftime(time, 'ID_%Y%m%d') AS event, time,
            Value AS value, Value * Factor AS scaled
        FROM ({DUCKDB_VALUES[layout]}) ORDER BY Item, time"""
    return duckdb.execute(events, {"file": file}).to_arrow_table()


def save(events: Any, database: str) -> None:
    with dbapi.connect(database) as connection, connection.cursor() as cursor:
        cursor.execute(TABLE)
        cursor.execute("SELECT FROM peer LIMIT 1")
        if cursor.fetch_arrow_table().num_rows:
            cursor.adbc_ingest("incoming", events, temporary=True)
            cursor.execute(UPSERT)
        else:
            cursor.adbc_ingest("peer", events, mode="append")
        connection.commit()


def main(peer: str, layout: str, file: str, database: str) -> None:
    # Only one of the two is imported, so that the other does not count as its memory.
    library = importlib.import_module(peer.lower())
    importlib.import_module("pyarrow")
    if peer == "DuckDB":
        importlib.import_module("duckdb_extensions").import_extension("excel")
        library.load_extension("excel")
    start = time.perf_counter()
    save({"Polars": by_polars, "DuckDB": by_duckdb}[peer](library, layout, file), database)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
