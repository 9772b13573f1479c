"""Rows that a run has no use for are moved aside, not deleted: it may have been given the wrong corpus."""

from collections.abc import Iterable

from miner.io.locations import Location
from miner.io.names import digest
from udfs.layout import Folder, Receipt, Shard


def _shelf(folder: Folder, shard_input: str, settings: str) -> Folder:
    """Laid out as an output folder is, with one for each input and its settings."""
    return Folder(folder.displaced / digest(shard_input, settings), folder.job)


def set_aside(folder: Folder, key: str, receipt: Receipt) -> None:
    _move(key, receipt, folder, _shelf(folder, receipt.input, receipt.settings))


def set_aside_unmarked(folder: Folder, parts: Iterable[Location]) -> None:
    """Nothing says what they were made from, so they cannot be restored; but they can still be read."""
    for part in parts:
        _move_file(part, folder.displaced / "unmarked" / part.parent.name / part.name)


def find(folder: Folder, shards: Iterable[Shard], settings: str) -> dict[str, Receipt]:
    """The receipts of those shards that lie aside, whole."""
    sizes = {file: info.size for file, info in folder.displaced.files(recursive=True)}
    found = {}
    for shard in shards:
        shelf = _shelf(folder, shard.identity, settings)
        receipt = shelf.read_receipt(shard.key) if shelf.receipt(shard.key) in sizes else None
        if receipt and shelf.is_whole(shard.key, receipt, sizes):
            found[shard.key] = receipt
    return found


def restore(folder: Folder, key: str, receipt: Receipt) -> None:
    shelf = _shelf(folder, receipt.input, receipt.settings)
    _move(key, receipt, shelf, folder)
    if not shelf.root.files(recursive=True):
        shelf.root.remove_folder()


def _move(key: str, receipt: Receipt, source: Folder, target: Folder) -> None:
    """The receipt goes last. After a crash halfway it lacks a part, and so is not trusted."""
    for table in receipt.tables:
        if source.part(table, key).exists():
            _move_file(source.part(table, key), target.part(table, key))
    _move_file(source.receipt(key), target.receipt(key))


def _move_file(file: Location, target: Location) -> None:
    target.parent.make_folder()
    file.move(target)
