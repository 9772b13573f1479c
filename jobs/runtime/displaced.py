"""Rows that a run has no use for are moved aside, not deleted: it may have been given the wrong corpus."""

from collections.abc import Iterable

from miner.io.locations import Location
from miner.io.names import digest
from udfs.layout import Folder, Receipt, Shard


def _location(folder: Folder, shard_input: str, settings: str) -> Folder:
    """Return where the rows from one input under one set of settings are kept. It is laid out like an output folder."""
    return Folder(folder.displaced / digest(shard_input, settings), folder.job)


def set_aside(folder: Folder, key: str, receipt: Receipt) -> None:
    _move(key, receipt, folder, _location(folder, receipt.input, receipt.settings))


def set_aside_unmarked(folder: Folder, parts: Iterable[Location]) -> None:
    """Move aside parts that have no receipt. They cannot be restored, but can still be read."""
    for part in parts:
        _move_file(part, folder.displaced / "unmarked" / part.parent.name / part.name)


def find(folder: Folder, shards: Iterable[Shard], settings: str) -> dict[str, Receipt]:
    """Return the receipts of those shards that have been set aside and still have all their parts."""
    sizes = {file: info.size for file, info in folder.displaced.files(recursive=True)}
    receipts = {}
    for shard in shards:
        aside = _location(folder, shard.identity, settings)
        receipt = aside.read_receipt(shard.key) if aside.receipt(shard.key) in sizes else None
        if receipt and aside.is_whole(shard.key, receipt, sizes):
            receipts[shard.key] = receipt
    return receipts


def restore(folder: Folder, key: str, receipt: Receipt) -> None:
    aside = _location(folder, receipt.input, receipt.settings)
    _move(key, receipt, aside, folder)
    if not aside.root.files(recursive=True):
        aside.root.remove_folder()


def _move(key: str, receipt: Receipt, source: Folder, target: Folder) -> None:
    """Move a shard's parts, and then its receipt. After a crash halfway, the receipt lacks a part and is ignored."""
    for table in receipt.tables:
        if source.part(table, key).exists():
            _move_file(source.part(table, key), target.part(table, key))
    _move_file(source.receipt(key), target.receipt(key))


def _move_file(file: Location, target: Location) -> None:
    target.parent.make_folder()
    file.move(target)
