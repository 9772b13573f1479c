"""Bringing an output folder in line with a plan, so that only the missing shards are run."""

from collections.abc import Sequence

import click
import msgspec

from jobs.runtime import displaced
from jobs.runtime.plan import Plan, read_plan
from miner.errors import MinerError
from miner.io import tables
from miner.io.locations import Location
from miner.parsing import parsers
from udfs.layout import Folder, Shard
from udfs.marker import Marker

ALL = "all"  # the key of a part that spans shards
_CODE = ("version", "code")  # the settings that an upgrade changes
_FREE_WITH_MINE = ("model and PMI table", "min_probability", "windows")  # those that may change without --force


def reconcile(
    folder: Folder, plan: Plan, shards: Sequence[Shard], records: Sequence[Location], force: bool, trial: bool
) -> list[Shard]:
    """Clear the tables of what no longer holds, record the plan, and return the shards that are still to do.

    The records go before anything else changes, so that a folder with a record always holds what that says.
    """
    markers, earlier = {} if force else folder.read_markers(), read_plan(folder)
    if markers:
        plan = agreed(folder, plan, trial)
    for record in records:
        record.remove()
    if markers and earlier and not _has_same_code(earlier, plan):
        click.echo("Another version of sluice-miner wrote these tables, so each shard is done again.", err=True)
    elif markers and earlier and earlier.command == plan.command == tables.MINE:
        markers = _without_outdated_scores(folder, markers, shards, earlier, plan)
    folder.plan.write_json(plan)
    own = _own(markers, shards, plan)
    if not force:
        _set_aside_others(folder, markers, own)
    done = _sound(folder, own)
    delete_all_but(folder, done)
    todo = [shard for shard in shards if shard.key not in done]
    return todo if force or trial else _restore(folder, plan, todo)


def agreed(folder: Folder, plan: Plan, trial: bool) -> Plan:
    """The plan, with the parser of the run that the folder holds. It is refused if it would not fit that run."""
    if not folder.markers.files():
        return plan
    if trial:
        raise MinerError(f"{folder.root} holds a real run, which --limit would replace: choose another folder.")
    earlier = read_plan(folder)
    if not (
        earlier and _has_same_code(earlier, plan)
    ):  # defaults change between versions, which is not the user's doing
        return plan
    before, now = earlier.settings, plan.settings
    if "auto" in (before.get("parser"), now["parser"]):
        parser = before.get("parser") if now["parser"] == "auto" else now["parser"]
        before, now = before | {"parser": parser}, now | {"parser": parser}
    free = _FREE_WITH_MINE if tables.MINE in (earlier.command, plan.command) else ()
    changes = [
        f"{name.replace('_', ' ')} was {before.get(name)!r} and is now {now.get(name)!r}"
        for name in sorted({*before, *now})
        if before.get(name) != now.get(name) and name not in free
    ]
    if changes:
        raise MinerError(
            f"{folder.root} holds a {earlier.command or folder.job} run with other settings: {'; '.join(changes)}. "
            "Choose another folder, or replace that run with --force (for make, FORCE=1)."
        )
    return msgspec.structs.replace(plan, settings=now)


def _has_same_code(earlier: Plan, plan: Plan) -> bool:
    return all(earlier.settings.get(name) == plan.settings[name] for name in _CODE)


def _without_outdated_scores(
    folder: Folder, markers: dict[str, Marker], shards: Sequence[Shard], earlier: Plan, plan: Plan
) -> dict[str, Marker]:
    """Rows from the same windows are deleted rather than set aside, since they can be had again at little cost."""
    outdated = _own(markers, shards, earlier).keys() - _own(markers, shards, plan).keys()
    for key in outdated:
        folder.marker(key).remove()
        for table in markers[key].tables:
            folder.part(table, key).remove()
    return {key: marker for key, marker in markers.items() if key not in outdated}


def _own(markers: dict[str, Marker], shards: Sequence[Shard], plan: Plan) -> dict[str, Marker]:
    """The markers of these shards that are from the same files, settings, code and parser."""
    inputs, settings = {shard.key: shard.identity for shard in shards}, plan.settings_key
    parser = plan.settings["parser"]
    accepted = [("auto", {}), (parser, parsers.versions(parser))]
    return {
        key: marker
        for key, marker in markers.items()
        if (marker.input, marker.settings) == (inputs.get(key), settings)
        and (marker.parser, marker.parser_versions) in accepted
    }


def _set_aside_others(folder: Folder, markers: dict[str, Marker], own: dict[str, Marker]) -> None:
    others = markers.keys() - own.keys()
    for key in others:
        displaced.set_aside(folder, key, markers[key])
    accounted_for = {*markers, ALL, "schema", "trial"}
    unmarked = {part: key for part, key in folder.parts().items() if key not in accounted_for}
    displaced.set_aside_unmarked(folder, unmarked)
    with_rows = {key for key in others if markers[key].counts.get("documents")}
    if count := len({*with_rows, *unmarked.values()}):
        click.echo(
            f"The rows of {count:,} earlier shard{'s' if count > 1 else ''} are not this run's, and have been moved to "
            f"{folder.displaced}.\nA run on the same files, with the same versions and options, restores them. "
            "To remove them for good, delete that folder.",
            err=True,
        )


def _sound(folder: Folder, markers: dict[str, Marker]) -> set[str]:
    """The keys of the shards that were read to their end, and whose parts are as they were written."""
    sizes = folder.part_sizes()
    whole = {key for key, marker in markers.items() if folder.is_whole(key, marker, sizes)}
    if damaged := sorted(markers[key].shard for key in set(markers) - whole):
        click.echo(f"Shards with a missing or damaged part are done again: {len(damaged):,} ({damaged[0]}).", err=True)
    return {key for key in whole if not markers[key].unreadable}


def delete_all_but(folder: Folder, done: set[str]) -> None:
    """Markers go before their parts, so that a crash in between leaves nothing marked that is not there."""
    for marker_file, _ in folder.markers.files():
        if marker_file.name.removesuffix(".json") not in done:
            marker_file.remove()
    for part, key in folder.parts().items():
        if key not in done:
            part.remove()
    clear_drafts(folder)


def _restore(folder: Folder, plan: Plan, todo: Sequence[Shard]) -> list[Shard]:
    """Returns the shards that are still to do."""
    aside = _own(displaced.find(folder, todo, plan.settings_key), todo, plan)
    back = {key: marker for key, marker in aside.items() if not marker.unreadable}
    for key, marker in back.items():
        displaced.restore(folder, key, marker)
    if back:
        click.echo(f"Shards restored from {folder.displaced}: {len(back):,}.", err=True)
    return [shard for shard in todo if shard.key not in back]


def clear_drafts(folder: Folder) -> None:
    for draft, _ in folder.drafts.files():
        draft.remove()
