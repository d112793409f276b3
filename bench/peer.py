"""The same load as a Polars script: read, make ids, calculate a field, and save by id."""

from pathlib import Path

import polars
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


def load(path: Path, database: str, *, is_first: bool) -> None:
    sheets = polars.read_excel(path, sheet_id=0)
    days = sheets["Prices"].with_columns(event=polars.col("Date").dt.strftime("ID_%Y%m%d000000"))
    values = days.unpivot(index=["Date", "event"], variable_name="Item")
    events = values.join(sheets["Items"], on="Item", maintain_order="left").select(
        record="BENCH_" + polars.col("Item"),
        event="event",
        time="Date",
        value="value",
        scaled=polars.col("value") * polars.col("Factor"),
    )
    with dbapi.connect(database) as connection, connection.cursor() as cursor:
        cursor.execute(TABLE)
        if is_first:
            cursor.adbc_ingest("peer", events.to_arrow(), mode="append")
        else:
            cursor.adbc_ingest("incoming", events.to_arrow(), temporary=True)
            cursor.execute(UPSERT)
        connection.commit()
