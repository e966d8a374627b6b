"""pandas' periods, which Arrow and Parquet hold as counts from 1970, as pandas prints them."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.errors import Unusable, quoted
from youden.ingest.columns import Values

_NAME = "pandas.period"
_FREQUENCY = re.compile(r'"freq": *"\d*([A-Za-z]+)(?:-([A-Z]{3}))?"')
_UNITS = {"Y": "Y", "M": "M", "D": "D", "h": "h", "min": "m", "s": "s"}
_UNITS |= {"ms": "ms", "us": "us", "ns": "ns"}
_BEFORE_PANDAS_2_2 = {"A": "Y", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns"}
_LAST_DAY_OF_WEEK_0 = {"SUN": -4, "MON": -3, "TUE": -2, "WED": -1, "THU": 0, "FRI": 1, "SAT": 2}
_TIMES = frozenset({"h", "min", "s", "ms", "us", "ns"})


def named_periods(values: Values, metadata: dict[bytes, bytes] | None = None) -> Values:
    """Periods as text, and any other values as they are.

    `metadata` is that of the values' field, where the type is kept unless pandas has registered it.
    """
    kind: Any = values.type
    if isinstance(kind, pa.ExtensionType) and kind.extension_name == _NAME:
        declared, values = kind.__arrow_ext_serialize__(), values.cast(kind.storage_type)
    elif metadata and metadata.get(b"ARROW:extension:name") == _NAME.encode():
        declared = metadata.get(b"ARROW:extension:metadata", b"")
    else:
        return values
    if values.type != pa.int64():
        return values
    coded: Any = values.combine_chunks().dictionary_encode()
    names = _names(coded.dictionary, declared.decode(errors="replace"))
    return pa.chunked_array([pa.DictionaryArray.from_arrays(coded.indices, names)])


def _names(counts: Any, declared: str) -> Any:
    unit, anchor = found.groups() if (found := _FREQUENCY.search(declared)) else ("", None)
    unit, numbers = _BEFORE_PANDAS_2_2.get(unit, unit), counts.to_numpy()

    def dates(numbers: Any, unit: str) -> Any:
        return pa.array(np.datetime_as_string(numbers.astype(f"datetime64[{unit}]")), pa.string())

    if unit == "Q":
        quarters = pa.array(numbers % 4 + 1).cast(pa.string())
        return pc.binary_join_element_wise(dates(numbers // 4, "Y"), quarters, pa.scalar("Q"))
    if unit == "W" and anchor in _LAST_DAY_OF_WEEK_0:
        last = 7 * numbers + _LAST_DAY_OF_WEEK_0[anchor]
        return pc.binary_join_element_wise(dates(last - 6, "D"), dates(last, "D"), pa.scalar("/"))
    if unit not in _UNITS:
        raise Unusable(f"A column holds periods of {quoted(declared)}. Send them as text or dates.")
    names = dates(numbers * 60, "m") if unit == "h" else dates(numbers, _UNITS[unit])
    return pc.replace_substring(names, "T", " ") if unit in _TIMES else names
