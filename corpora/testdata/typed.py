"""Writes typed.parquet, a table with a column of each usual Arrow type."""

import datetime as dt
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

MOMENT: dt.datetime = dt.datetime(2025, 3, 1, 12, 30, 0, 500000)
TABLE: pa.Table = pa.table(
    {
        "text": ["good", None],
        "id": pa.array([2**64 - 1, 0], pa.uint64()),
        "score": pa.array([0.1, None], pa.float32()),
        "ok": [True, False],
        "day": [MOMENT.date(), None],
        "at": pa.array([MOMENT, None], pa.timestamp("ms", "UTC")),
        "price": pa.array([Decimal("-0.05"), Decimal("12.30")], pa.decimal128(9, 2)),
        "user": [{"name": "x", "age": 3}, None],
        "tags": [["a", None], []],
        "grid": [[[1, 2], [], [3]], None],
    }
)

pq.write_table(TABLE, Path(__file__).with_suffix(".parquet"), store_schema=False, use_dictionary=["tags"])
