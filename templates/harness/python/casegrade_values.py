"""Writes a value as data. Only its type and its contents count, never its `==` or its `repr`."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_DEEPEST = 150
_LONGEST_ITERATOR = 100_000
# Library types whose text is their whole value.
_WITH_TEXT = ("datetime", "pathlib", "uuid", "fractions")


def written(value: Any, above: tuple[int, ...] = ()) -> str:
    kind = type(value)
    library = kind.__module__.partition(".")[0]
    if value is None or kind is bool:
        return repr(value)
    if any(base.__module__ == "enum" for base in kind.__mro__):
        return f"{kind.__name__}.{value.name}"
    for plain in (int, float, str, bytes):
        if issubclass(kind, plain):
            return str(plain.__repr__(value))
    if library == "decimal":
        return str(value)
    if library in _WITH_TEXT:
        return f"{kind.__name__}({str(value)!r})"
    if library == "numpy" and hasattr(value, "tolist"):
        return written(value.tolist(), above)
    if id(value) in above:
        return "..."
    if len(above) > _DEEPEST:
        return "<nested too deeply>"
    return _compound(value, (*above, id(value)))


def _compound(value: Any, above: tuple[int, ...]) -> str:
    def each(items: Iterable[Any]) -> list[str]:
        return [written(item, above) for item in items]

    kind = type(value)
    if issubclass(kind, list):
        return f"[{', '.join(each(list.__iter__(value)))}]"
    if issubclass(kind, tuple):
        items = each(tuple.__iter__(value))
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    if issubclass(kind, (set, frozenset)):
        return f"{{{', '.join(sorted(each(value)))}}}" if value else "set()"
    if issubclass(kind, dict):
        return f"{{{', '.join(': '.join(each(pair)) for pair in dict.items(value))}}}"
    if kind is complex:
        return f"complex({value.real!r}, {value.imag!r})"
    if hasattr(kind, "__next__"):
        items = each(item for _, item in zip(range(_LONGEST_ITERATOR + 1), value))
        is_whole = len(items) <= _LONGEST_ITERATOR
        return f"iterator([{', '.join(items)}])" if is_whole else "<an endless iterator>"
    if kind.__module__ in ("builtins", "collections", "array") and hasattr(kind, "__iter__"):
        return f"{kind.__name__}([{', '.join(each(value))}])"
    fields = _fields(value)
    if fields is None:
        return f"<{kind.__name__}>"
    pairs = (f"{name}={written(it, above)}" for name, it in sorted(fields.items()))
    return f"{kind.__name__}({', '.join(pairs)})"


def _fields(value: Any) -> dict[str, Any] | None:
    """`None` for what is not made of fields, such as a function or a file."""
    kind = type(value)
    module = sys.modules.get(kind.__module__)
    if kind.__module__ == "builtins" or not hasattr(module, "__file__"):
        return None
    fields = dict(getattr(value, "__dict__", {}))
    for base in kind.__mro__:
        for name, slot in vars(base).items():
            if type(slot).__name__ == "member_descriptor" and hasattr(value, name):
                fields[name] = getattr(value, name)
    return fields
