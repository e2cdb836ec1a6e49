"""Tables of games from pandas, Polars and Arrow.

The library gets them as Parquet in memory, so a table reads exactly as its file would.
"""

import sys
from typing import TYPE_CHECKING, Any, Protocol

import pyarrow as pa

from ._errors import InputError

if TYPE_CHECKING:
    import pandas

MOVES_COLUMNS = {"moves", "movetext", "pgn", "an"}


class InputTable(Protocol):
    """A pandas or Polars DataFrame, or an Arrow table."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def is_table(value: object) -> bool:
    # A single column offers a stream too, but it is a list of paths or of games.
    has_columns = hasattr(type(value), "columns") or hasattr(type(value), "schema")
    return _is_pandas(value) or (has_columns and hasattr(value, "__arrow_c_stream__"))


def to_parquet(frame: Any) -> bytes:
    # The import is slow, so only callers who give a table pay for it.
    from pyarrow import parquet

    table = _with_local_times(_with_text_moves(_to_arrow(frame)))
    sink = pa.BufferOutputStream()
    parquet.write_table(table, sink, store_schema=False, write_statistics=False)
    return bytes(sink.getvalue())


def _is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def _to_arrow(frame: Any) -> pa.Table:
    if _is_pandas(frame):
        columns = [_from_pandas(column) for _, column in frame.items()]
        return pa.table(columns, names=[str(name) for name in frame.columns])

    # Polars' stream has string views, which older versions of pyarrow cannot write.
    return pa.table(frame.to_arrow() if hasattr(frame, "to_arrow") else frame)


def _from_pandas(column: "pandas.Series") -> pa.Array:
    # Arrow would turn a period into a bare count, and cannot write the categories of `cut`.
    if column.dtype.name.startswith(("category", "period", "interval")):
        column = column.astype(object)

    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        # Mixed values, such as the rounds 1 and "2.1", are read as a CSV would have them.
        return pa.array(column.map(str, na_action="ignore"), pa.string(), from_pandas=True)


def _with_local_times(table: pa.Table) -> pa.Table:
    """Makes times local, as Parquet would store them in UTC, which may fall on another day."""
    from pyarrow import compute

    for place, column in enumerate(table.schema):
        if pa.types.is_timestamp(column.type) and column.type.tz:
            table = table.set_column(place, column.name, compute.local_timestamp(table[place]))
    return table


def _with_text_moves(table: pa.Table) -> pa.Table:
    """Refuses a table without moves, which among other inputs would be passed over in silence."""
    for place, column in enumerate(table.schema):
        if "".join(filter(str.isalnum, column.name)).lower() not in MOVES_COLUMNS:
            continue

        if len(table) == 0 or pa.types.is_null(_item_type(column.type)):
            # With nothing in the column, pandas cannot tell its type.
            return table.set_column(place, column.name, pa.nulls(len(table), pa.string()))
        if _is_text(_item_type(column.type)):
            return table

    raise InputError(
        "a table of games needs a column 'moves' or 'movetext' that holds moves, as text or as "
        f"lists; this one has {table.column_names}"
    )


def _item_type(column_type: pa.DataType) -> pa.DataType:
    """Returns the type of a list's items or a dictionary's values, or else the type itself."""
    while hasattr(column_type, "value_type"):
        column_type = column_type.value_type
    return column_type


def _is_text(item_type: pa.DataType) -> bool:
    name = str(item_type).removeprefix("large_").removesuffix("_view")
    return name in ("string", "binary")
