"""Lists, numpy, pandas, Polars and Arrow as Arrow, without a copy where the layout allows.

pandas and Polars are known by their methods, so that neither has to be installed.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from youden.errors import Unusable, quoted
from youden.ingest.columns import Values

_NOT_ONE_TYPE = (pa.ArrowException, OverflowError, TypeError, ValueError)
_ARROW_TIME_UNITS = {"M": ("D", "s", "ms", "us", "ns"), "m": ("s", "ms", "us", "ns")}


def as_text(value: object) -> str:
    """As JSON spells it, so that True is a name for the same class in every door."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    text = str(value).encode(errors="replace").decode()  # Arrow holds no lone surrogate
    return text.removesuffix(".0") if isinstance(value, float | np.floating) else text


def flat_column(values: Any, name: str) -> Values:
    """One plain value for each row."""
    if len(shape := getattr(values, "shape", ())) > 1:
        if shape[1:] != (1,):
            raise _not_flat(name, f"has the shape {tuple(shape)}")
        values = (values if np.ma.isMA(values) else np.asarray(values))[:, 0]
    found = column(values, f"`{name}`")
    if found.type.num_fields and not pa.types.is_run_end_encoded(found.type):
        raise _not_flat(name, "holds lists or objects")
    return found


def _not_flat(name: str, problem: str) -> Unusable:
    return Unusable(
        f"`{name}` {problem}. Give one value for each row; of class probabilities, give the "
        "positive class's column, such as predict_proba(X)[:, 1]."
    )


def column(values: Any, title: str) -> Values:
    """Any sequence of values. NaN, NaT, pandas' NA and masked entries are missing."""
    if isinstance(values, np.ndarray):
        return _from_numpy(values, title)
    if isinstance(values, pa.ChunkedArray):
        return values
    if isinstance(values, pa.Array):
        return pa.chunked_array([values])
    if hasattr(type(values), "to_arrow"):  # Polars
        try:
            return column(values.to_arrow(), title)
        except pa.ArrowException:  # a type of its own, such as Int128
            return _from_objects(values.to_list())
    if hasattr(values, "isna"):
        return _from_pandas(values, title)
    if hasattr(values, "__arrow_c_stream__"):
        return pa.chunked_array(values)
    if hasattr(values, "__array__"):
        return _from_numpy(np.asanyarray(values), title)
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise Unusable(
            f"{title} is of the type {type(values).__name__}. Give an array of each row's value. "
            "To name a column, pass the table first and use `label_column` and the like."
        )
    return _from_objects(values if isinstance(values, list | tuple) else list(values))


def _from_pandas(values: Any, title: str) -> Values:
    if isinstance(values.dtype, np.dtype):
        return _from_numpy(np.asarray(values), title)
    levels = getattr(values.dtype, "categories", values)
    if levels.dtype.name.startswith(("period", "interval")):  # Arrow would lose their names
        coded = getattr(values, "array", values).astype("category")
        values = coded.rename_categories([str(level) for level in coded.categories])
    try:
        return column(pa.array(values), title)
    except _NOT_ONE_TYPE:  # sparse, or categories of several types
        return _from_numpy(np.asarray(values), title)


def _from_numpy(values: Any, title: str) -> Values:
    kind = values.dtype.kind
    if values.ndim == 0 or kind in "cV":
        what = "a single value" if values.ndim == 0 else f"of the type {values.dtype}"
        raise Unusable(f"{title} is {what}. Give a number, a text or a date for each row.")
    if values.ndim > 1 or kind in "OT":
        return _from_objects(values.tolist())
    if kind in "Mm" and np.datetime_data(values.dtype)[0] not in _ARROW_TIME_UNITS[kind]:
        values = values.astype(f"{kind}8[s]")
    elif kind == "f" and values.itemsize > 8:
        values = values.astype(float)
    elif not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder())
    if np.ma.isMA(values):
        return pa.chunked_array([pa.array(values.data, mask=np.ma.getmaskarray(values))])
    return pa.chunked_array([pa.array(values)])


def _from_objects(values: Any) -> Values:
    try:
        array = pa.array(values, from_pandas=True)
        # Arrow would make every time like the first: a date, or one without its offset.
        if not pa.types.is_temporal(array.type) or len({*map(_kind_of_time, values)} - {None}) < 2:
            return column(array, "")
    except _NOT_ONE_TYPE:
        pass
    return pa.chunked_array([[_text_or_null(value) for value in values]], pa.string())


def _kind_of_time(value: object) -> tuple[type, bool] | None:
    is_missing = value is None or value != value
    return None if is_missing else (type(value), getattr(value, "tzinfo", None) is None)


def _text_or_null(value: object) -> str | None:
    text = as_text(value)
    is_missing = not isinstance(value, str) and text in ("None", "nan", "NaT", "<NA>", "--")
    return None if is_missing else text


def named_columns(frame: Any) -> list[tuple[str, Callable[[], Any]]] | None:
    """Each column's name and a way to get it, so that unused ones are never touched.

    None if this is no table.
    """
    if hasattr(type(frame), "collect"):
        raise Unusable("This frame is lazy. Collect the columns that are needed, and pass those.")
    if isinstance(frame, Mapping):
        return _by_key(frame.__getitem__, frame, frame)
    if isinstance(frame, np.ndarray) and frame.dtype.names:
        return _by_key(frame.__getitem__, frame.dtype.names, frame.dtype.names)
    if getattr(frame, "ndim", None) == 2 and hasattr(frame, "iloc"):
        return _by_key(lambda at: frame.iloc[:, at], frame.columns, range(frame.shape[1]))
    if hasattr(type(frame), "get_columns"):  # Polars
        return _by_key(frame.get_column, frame.columns, frame.columns)
    if hasattr(frame, "__arrow_c_stream__") and len(getattr(frame, "shape", (0, 0))) == 2:
        if isinstance(frame, pa.ChunkedArray):
            return None
        table = pa.table(frame)
        return _by_key(table.column, table.column_names, range(table.num_columns))
    return None


def _by_key(
    get: Callable[[Any], Any], names: Iterable[object], keys: Iterable[object]
) -> list[tuple[str, Callable[[], Any]]]:
    return [(as_text(name), partial(get, key)) for name, key in zip(names, keys, strict=True)]


def table(columns: list[tuple[str, Callable[[], Any]]], is_used: Callable[[str], bool]) -> pa.Table:
    """Unused columns keep their names, for messages, and hold nothing."""
    used = {
        at: column(get(), f"The column {quoted(name)}")
        for at, (name, get) in enumerate(columns)
        if is_used(name)
    }
    lengths = {len(values): columns[at][0] for at, values in used.items()}
    if len(lengths) > 1:
        sizes = " and ".join(f"{quoted(name)} has {n:,}" for n, name in list(lengths.items())[:2])
        raise Unusable(f"The columns differ in length: {sizes}. Give one value for each row.")
    nothing = pa.nulls(next(iter(lengths), 0))
    arrays: list[Any] = [used.get(at, nothing) for at in range(len(columns))]
    return pa.Table.from_arrays(arrays, [name for name, _ in columns])
