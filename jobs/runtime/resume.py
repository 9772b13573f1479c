"""This module brings an output folder in line with a plan, so that only the missing shards are run."""

from collections.abc import Sequence

import click
import msgspec

from jobs.runtime import displaced
from jobs.runtime.plan import Plan, read_plan
from miner.errors import MinerError
from miner.io.locations import Location
from miner.parsing import parsers
from udfs.layout import Folder, Receipt, Shard

ALL = "all"  # the key of a part that spans shards
_CODE = ("version", "code")  # the settings that an upgrade changes


def reconcile(
    folder: Folder, plan: Plan, shards: Sequence[Shard], records: Sequence[Location], force: bool, trial: bool
) -> list[Shard]:
    """Clear the tables of what no longer holds, record the plan, and return the shards that are still to do.

    The records go before anything else changes, so that a folder with a record always holds what that says.
    """
    receipts, earlier = {} if force else folder.read_receipts(), read_plan(folder)
    if receipts:
        plan = checked(folder, plan, trial)
    for record in records:
        record.remove()
    if receipts and earlier and not _has_same_code(earlier, plan):
        click.echo("Another version of sluice-miner wrote these tables, so each shard is done again.", err=True)
    elif receipts and earlier and earlier.replaceable and plan.replaceable:
        receipts = _without_outdated_scores(folder, receipts, shards, earlier, plan)
    folder.plan.write_json(plan)
    matching = _matching(receipts, shards, plan)
    if not force:
        _set_aside_others(folder, receipts, matching)
    done = _intact(folder, matching)
    delete_all_but(folder, done)
    todo = [shard for shard in shards if shard.key not in done]
    return todo if force or trial else _restore(folder, plan, todo)


def checked(folder: Folder, plan: Plan, trial: bool) -> Plan:
    """Refuse a plan whose settings conflict with the run in the folder. Else return it, with that run's parser."""
    if not folder.receipts.files():
        return plan
    if trial:
        raise MinerError(f"{folder.root} holds a real run, which --limit would replace: choose another folder.")
    earlier = read_plan(folder)
    if not earlier or not _has_same_code(earlier, plan):
        return plan  # defaults change between versions, which is not the user's doing
    before, now = earlier.settings, plan.settings
    if "auto" in (before.get("parser"), now["parser"]):
        parser = before.get("parser") if now["parser"] == "auto" else now["parser"]
        before, now = before | {"parser": parser}, now | {"parser": parser}
    replaceable = {*earlier.replaceable, *plan.replaceable}
    changes = [
        f"{name.replace('_', ' ')} was {before.get(name)!r} and is now {now.get(name)!r}"
        for name in sorted({*before, *now})
        if before.get(name) != now.get(name) and name not in replaceable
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
    folder: Folder, receipts: dict[str, Receipt], shards: Sequence[Shard], earlier: Plan, plan: Plan
) -> dict[str, Receipt]:
    """Delete the rows that were scored with other settings, and return the remaining receipts.

    They are not set aside, since the stored excerpts can be scored again at little cost.
    """
    outdated = _matching(receipts, shards, earlier).keys() - _matching(receipts, shards, plan).keys()
    for key in outdated:
        folder.receipt(key).remove()
        for table in receipts[key].tables:
            folder.part(table, key).remove()
    return {key: receipt for key, receipt in receipts.items() if key not in outdated}


def _matching(receipts: dict[str, Receipt], shards: Sequence[Shard], plan: Plan) -> dict[str, Receipt]:
    """Return the receipts of these shards that come from the same files, settings, code and parser."""
    inputs, settings = {shard.key: shard.identity for shard in shards}, plan.settings_key
    parser = plan.settings["parser"]
    accepted = [("auto", {}), (parser, parsers.versions(parser))]
    return {
        key: receipt
        for key, receipt in receipts.items()
        if (receipt.input, receipt.settings) == (inputs.get(key), settings)
        and (receipt.parser, receipt.parser_versions) in accepted
    }


def _set_aside_others(folder: Folder, receipts: dict[str, Receipt], matching: dict[str, Receipt]) -> None:
    """Move aside the rows of shards that do not match the plan, and parts that have no receipt."""
    others = receipts.keys() - matching.keys()
    for key in others:
        displaced.set_aside(folder, key, receipts[key])
    accounted_for = {*receipts, ALL, "schema", "trial"}
    unmarked = {part: key for part, key in folder.parts().items() if key not in accounted_for}
    displaced.set_aside_unmarked(folder, unmarked)
    with_rows = {key for key in others if receipts[key].counts.get("documents")}
    if count := len({*with_rows, *unmarked.values()}):
        click.echo(
            f"The rows of {count:,} earlier shard{'s' if count > 1 else ''} are not this run's, and have been moved to "
            f"{folder.displaced}.\nA run on the same files, with the same versions and options, restores them. "
            "To remove them for good, delete that folder.",
            err=True,
        )


def _intact(folder: Folder, receipts: dict[str, Receipt]) -> set[str]:
    """Return the keys of the shards that were read to their end, and whose parts are as they were written."""
    sizes = folder.part_sizes()
    whole = {key for key, receipt in receipts.items() if folder.is_whole(key, receipt, sizes)}
    if damaged := sorted(receipts[key].shard for key in set(receipts) - whole):
        click.echo(f"Shards with a missing or damaged part are done again: {len(damaged):,} ({damaged[0]}).", err=True)
    return {key for key in whole if not receipts[key].unreadable}


def delete_all_but(folder: Folder, done: set[str]) -> None:
    """Delete every other shard's output. Receipts go first, so that a crash leaves no receipt without its parts."""
    for receipt_file, _ in folder.receipts.files():
        if receipt_file.name.removesuffix(".json") not in done:
            receipt_file.remove()
    for part, key in folder.parts().items():
        if key not in done:
            part.remove()
    clear_drafts(folder)


def _restore(folder: Folder, plan: Plan, todo: Sequence[Shard]) -> list[Shard]:
    """Bring back the shards that were set aside and fit the plan. Return those that are still to do."""
    aside = _matching(displaced.find(folder, todo, plan.settings_key), todo, plan)
    restorable = {key: receipt for key, receipt in aside.items() if not receipt.unreadable}
    for key, receipt in restorable.items():
        displaced.restore(folder, key, receipt)
    if restorable:
        click.echo(f"Shards restored from {folder.displaced}: {len(restorable):,}.", err=True)
    return [shard for shard in todo if shard.key not in restorable]


def clear_drafts(folder: Folder) -> None:
    for draft, _ in folder.drafts.files():
        draft.remove()
