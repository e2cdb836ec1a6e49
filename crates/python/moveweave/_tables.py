"""Recognises tables of games from pandas, Polars and Arrow, without importing any of those."""

import sys
from typing import Any, Protocol


class InputTable(Protocol):
    """A pandas or Polars DataFrame, or an Arrow table."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def is_table(value: object) -> bool:
    # A single column offers a stream too, but it is a list of paths or of games.
    has_columns = hasattr(type(value), "columns") or hasattr(type(value), "schema")
    return is_pandas(value) or (has_columns and hasattr(value, "__arrow_c_stream__"))


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)
