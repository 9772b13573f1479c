"""Bringing an output folder in line with a plan, so that only the missing shards are run."""

from collections.abc import Sequence
from typing import Any

from miner import errors, tables
from miner.errors import MinerError
from udfs.layout import Folder, Shard, digest

ALL = "all"  # the key of a part that spans shards


def read_plan(folder: Folder) -> dict[str, Any]:
    """The settings and shards of the last run; nothing if there was none."""
    if not folder.plan.exists():
        return {}
    try:
        plan = folder.plan.read_json()
        later = plan["format_version"] > tables.FORMAT_VERSION
    except (ValueError, LookupError, TypeError) as error:
        raise MinerError(f"{folder.plan} is damaged: start again with --force.") from error
    if later:
        raise MinerError(f"{folder.root} was written by a later sluice-miner: upgrade, or choose another folder.")
    return plan


def reconcile(
    folder: Folder, shards: Sequence[Shard], settings: dict[str, Any], force: bool, trial: bool
) -> list[Shard]:
    """Delete what no longer holds, record the plan, and return the shards that are still to do."""
    markers = {} if force else folder.read_markers()
    if markers and trial:
        raise MinerError(f"{folder.root} holds a real run, which --limit would replace: choose another folder.")
    if markers:
        settings = _agreed(folder, read_plan(folder).get("settings", {}), settings)
    parts = folder.parts()
    done = {
        shard.key
        for shard in shards
        if (marker := markers.get(shard.key))
        and (marker["input"], marker["settings"]) == (shard.identity, settings_key(settings))
        and not marker[errors.UNREADABLE]
        and all(folder.part(table, shard.key) in parts for table in marker["tables"])
    }
    # Markers go before their parts, so that a crash in between leaves nothing marked that is not there.
    folder.record.remove()
    for marker_file, _ in folder.markers.files():
        if marker_file.name.removesuffix(".json") not in done:
            marker_file.remove()
    for part, key in parts.items():
        if key not in done:
            part.remove()
    clear_drafts(folder)
    labels = {shard.key: shard.label for shard in shards}
    folder.plan.write_json({"format_version": tables.FORMAT_VERSION, "settings": settings, "shards": labels})
    return [shard for shard in shards if shard.key not in done]


def settings_key(settings: dict[str, Any]) -> str:
    """The parser is left out because it is settled only once a file needs it; `_agreed` guards it."""
    return digest(sorted((name, value) for name, value in settings.items() if name != "parser"))


def _agreed(folder: Folder, before: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    if "auto" in (before.get("parser"), now["parser"]):
        parser = before.get("parser") if now["parser"] == "auto" else now["parser"]
        before, now = before | {"parser": parser}, now | {"parser": parser}
    changes = [
        f"{name.replace('_', ' ')} was {before.get(name)!r} and is now {now.get(name)!r}"
        for name in sorted({*before, *now})
        if before.get(name) != now.get(name)
    ]
    if changes:
        raise MinerError(
            f"{folder.root} holds a {folder.job} run with other settings: {'; '.join(changes)}. "
            "Choose another folder, or replace that run with --force (for make, FORCE=1)."
        )
    return now


def clear_drafts(folder: Folder) -> None:
    for draft, _ in folder.drafts.files():
        draft.remove()
