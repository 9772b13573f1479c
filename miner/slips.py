"""What a user may have meant by a mistyped name."""

import difflib
from collections.abc import Collection

_FEW = 20  # names, which can all be listed


def nearest(typed: str, names: Collection[str], likeness: float = 0.6) -> list[str]:
    by_lower_case = {name.lower(): name for name in names}
    return [by_lower_case[name] for name in difflib.get_close_matches(typed.lower(), by_lower_case, cutoff=likeness)]


def hint(typed: str, names: Collection[str]) -> str:
    """A sentence for the end of a message."""
    if close := nearest(typed, names):
        return f"Did you mean {' or '.join(map(repr, close))}?"
    if not names:
        return "There is none to choose from."
    if len(names) <= _FEW:
        return f"Choose from: {', '.join(sorted(names))}."
    return f"The nearest of {len(names):,} are: {', '.join(nearest(typed, names, 0))}."
