"""Read zip and tar archives. Their readers yield the members, which are then read like any other file."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from miner import errors, limits
from miner.errors import Problem, UnreadableError
from miner.formats.base import Format, Item, ReadOptions, Split
from miner.formats.refusals import HOLDS_DELETED_ROWS, TABLE_LOG, refuse
from miner.io.compression import FAULTS
from miner.io.decoding import decode
from miner.io.locations import SMALL_READ_AHEAD
from miner.io.members import Allowance, Member
from miner.io.streams import InputFile, Stream

_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/)")
_WORD_DOCUMENT = "word/document.xml"
_OTHER_OFFICE_FILES = {
    "xl/workbook.xml": "an Excel workbook. Save it as CSV",
    "ppt/presentation.xml": "a presentation. Save its text as plain text",
    "META-INF/manifest.xml": "an OpenDocument file. Save it as CSV, docx or plain text",
}
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")  # the second starts an empty archive
_TAR_MAGIC, _TAR_MAGIC_AT = (b"ustar\0", b"ustar  \0"), 257
_ZIP64_MEMBER_COUNT = re.compile(rb"PK\x06\x06.{28}(.{8})", re.DOTALL)
_ZIP_TAIL_BYTES = 1 << 17  # enough for the records that end an archive, and its longest possible comment


def _read_zip(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, allowance = stream.file, _allowance_of(stream.file)
    try:
        with file.location.open(SMALL_READ_AHEAD) as handle:
            allowance.check(members=_declared_member_count(handle))
            with zipfile.ZipFile(handle) as archive:
                yield from _zip_members(archive, file, allowance)
    except (*FAULTS, ValueError, RuntimeError) as error:
        raise UnreadableError(f"{file.name} is not a readable zip archive ({error}): copy it again.") from error


def _declared_member_count(handle: IO[bytes]) -> int:
    """Return the member count of a ZIP64 archive, or 0 for another. `zipfile` would load them all to count them."""
    handle.seek(max(handle.seek(0, io.SEEK_END) - _ZIP_TAIL_BYTES, 0))
    return max((int.from_bytes(count, "little") for count in _ZIP64_MEMBER_COUNT.findall(handle.read())), default=0)


def _zip_members(archive: zipfile.ZipFile, file: InputFile, allowance: Allowance) -> Iterator[InputFile]:
    entries, names = archive.infolist(), set(archive.namelist())
    allowance.spend(sum(entry.file_size for entry in entries), len(entries))
    for name in names & _OTHER_OFFICE_FILES.keys():
        refuse(file, _OTHER_OFFICE_FILES[name])
    if any(map(TABLE_LOG.search, names)):
        refuse(file, f"an archive with a Delta, Hudi or Iceberg table in it, {HOLDS_DELETED_ROWS}")

    def extract(entry: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(entry)
        except (RuntimeError, ValueError) as error:  # a password, or a method that Python lacks
            raise OSError(f"{'it is encrypted' if entry.flag_bits & 1 else error}; unpack the archive") from error

    def member(entry: zipfile.ZipInfo) -> InputFile:
        def find(name: str) -> Any:
            sibling = str(PurePosixPath(entry.filename).with_name(name))
            return member(archive.getinfo(sibling)).location if sibling in names else None

        open_entry = partial(extract, entry)
        return _member(file, allowance, entry.filename, size=entry.file_size, extract=open_entry, find=find)

    if _WORD_DOCUMENT in names:  # a .docx file, whose other members are not its text
        entries = [archive.getinfo(_WORD_DOCUMENT)]
    for entry in entries:
        if not (entry.filename.endswith("/") or _HIDDEN.search(entry.filename)) and file.in_range(entry.header_offset):
            yield member(entry)


def _read_tar(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, allowance = stream.file, _allowance_of(stream.file)
    with closing(Stream(replace(file, start=0, allowance=allowance))) as content:
        try:
            yield from _tar_members(content, file, allowance)
        except (tarfile.TarError, ValueError, OverflowError) as error:
            content.fault = content.fault or error
    content.check()


class _CheckedTarFile(tarfile.TarFile):
    """This archive records a damaged header, which `tarfile` would silently skip or take for the end."""

    damaged_at: int | None = None  # the offset of the first damaged header since this was reset
    has_end = False  # whether the last block was the zeros that end an archive


class _CheckedTarInfo(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: Any) -> Any:
        try:
            entry, archive.has_end = super().fromtarfile(archive), False
        except tarfile.HeaderError as error:
            error_type = type(error).__name__
            archive.has_end = error_type == "EOFHeaderError" or (error_type == "EmptyHeaderError" and archive.has_end)
            if not archive.has_end and archive.damaged_at is None:
                archive.damaged_at = archive.offset
            raise
        return entry


def _tar_members(content: Any, file: InputFile, allowance: Allowance) -> Iterator[InputFile | Problem]:
    with _CheckedTarFile.open(fileobj=content, mode="r|", tarinfo=_CheckedTarInfo, ignore_zeros=True) as archive:
        while True:
            entry = archive.next()
            damaged_at, archive.damaged_at = archive.damaged_at, None
            archive.members.clear()  # type: ignore[attr-defined]  # or `tarfile` would keep every header in memory
            if damaged_at is not None and file.in_range(damaged_at) and not content.fault:
                detail = f"{file.name} is damaged or cut off at byte {damaged_at:,} of its content: copy it again."
                yield Problem(file.name, None, errors.UNREADABLE, detail)
            if not entry or (file.stop is not None and entry.offset >= file.stop):
                return
            if TABLE_LOG.search(entry.name):  # the table's other files may have been read by now
                raise UnreadableError(f"{file.name} holds a Delta, Hudi or Iceberg table, {HOLDS_DELETED_ROWS}.")
            allowance.check(entry.size)
            allowance.spend(members=1)
            if entry.isfile() and not _HIDDEN.search(entry.name) and file.in_range(entry.offset):
                yield _member(file, allowance, entry.name, size=entry.size, extract=partial(archive.extractfile, entry))


def _allowance_of(file: InputFile) -> Allowance:
    """Return how much an archive may unpack to. Nested archives share the allowance of the outermost."""
    if _depth(file) >= limits.ARCHIVE_NESTING:
        raise UnreadableError(
            f"{file.name} is refused: it lies in {limits.ARCHIVE_NESTING} other archives. Unpack one."
        )
    return file.allowance or Allowance(file.name, file.size)


def _depth(file: InputFile) -> int:
    return file.location.depth if isinstance(file.location, Member) else 0


def _member(archive: InputFile, allowance: Allowance, name: str, **content: Any) -> InputFile:
    name = decode(name.encode(errors="surrogateescape")).removeprefix("./")
    location = Member(f"{archive.location.path}/{name}", depth=_depth(archive) + 1, **content)
    return InputFile(location, f"{archive.name}/{name}", location.size, named=False, allowance=allowance)


ARCHIVES = (
    Format("zip", _read_zip, lambda head: head.raw.startswith(_ZIP_MAGIC), split=Split.FROM_THE_START),
    Format("tar", _read_tar, lambda head: head.raw.startswith(_TAR_MAGIC, _TAR_MAGIC_AT), split=Split.FROM_THE_START),
)
