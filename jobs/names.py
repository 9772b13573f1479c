"""A file's name is part of its sluices' ids, so an output folder remembers the name that each file had."""

from collections import Counter
from collections.abc import Sequence

from jobs.resume import Plan
from miner.reading.inputs import uniquely_named
from miner.reading.streams import Source
from udfs.layout import digest


def with_earlier_names(sources: Sequence[Source], earlier: Plan | None) -> list[Source]:
    if earlier is None:
        return list(sources)
    if earlier.names is None:
        return uniquely_named(sources, _first_release_names(sources))
    names = {source: name for source in sources if (name := earlier.names.get(digest(source.location)))}
    return uniquely_named(sources, names)


def remembered(sources: Sequence[Source], earlier: Plan | None) -> dict[str, str]:
    """For the plan. Files that have gone stay in it, since they may come back."""
    before = earlier.names if earlier and earlier.names else {}
    return before | {digest(source.location): source.name for source in sources}


def _first_release_names(sources: Sequence[Source]) -> dict[Source, str]:
    """It stored none. Each was the shortest end of a file's path that no other file shared."""
    names: dict[Source, str] = {}
    for depth in range(1, max(str(source.location).count("/") for source in sources) + 2):
        ends = {source: "/".join(str(source.location).split("/")[-depth:]) for source in sources if source not in names}
        uses = Counter(ends.values())
        names |= {source: end for source, end in ends.items() if uses[end] == 1}
    return {source: name for source, name in names.items() if name.isprintable()}  # it could read no others
