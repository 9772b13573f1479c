"""This module spells Arrow's types in Spark SQL."""

from collections.abc import Iterable

import pyarrow as pa

_NAMES = {pa.string(): "string", pa.int32(): "int", pa.int64(): "bigint", pa.float64(): "double"}
_NAMES |= {pa.bool_(): "boolean", pa.date32(): "date"}


def sql_schema(fields: Iterable[pa.Field]) -> str:
    return ", ".join(f"{quoted(field.name)} {_sql_type(field.type)}" for field in fields)


def quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`"


def _sql_type(arrow: pa.DataType) -> str:
    if pa.types.is_map(arrow):
        return f"map<{_sql_type(arrow.key_type)}, {_sql_type(arrow.item_type)}>"
    if pa.types.is_list(arrow):
        return f"array<{_sql_type(arrow.value_type)}>"
    return f"struct<{sql_schema(arrow)}>" if pa.types.is_struct(arrow) else _NAMES[arrow]
