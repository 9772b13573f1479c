"""Zip and tar. Their readers yield the members, which are then read like any other file."""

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
from miner.formats.other_files import HOLDS_DELETED_ROWS, TABLE_LOG, refuse
from miner.io.compression import FAULTS
from miner.io.decoding import decode
from miner.io.locations import GLANCE
from miner.io.members import Allowance, Member
from miner.io.streams import InputFile, Stream

_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/)")
_WORD_DOCUMENT = "word/document.xml"
_OTHER_OFFICE = {
    "xl/workbook.xml": "an Excel workbook. Save it as CSV",
    "ppt/presentation.xml": "a presentation. Save its text as plain text",
    "META-INF/manifest.xml": "an OpenDocument file. Save it as CSV, docx or plain text",
}
_ZIP64_COUNT = re.compile(rb"PK\x06\x06.{28}(.{8})", re.DOTALL)


def _zip_members(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, allowance = stream.file, _allowance_of(stream.file)
    try:
        with file.location.open(GLANCE) as handle:
            allowance.check(members=_declared_members(handle))
            with zipfile.ZipFile(handle) as archive:
                yield from _in_zip(archive, file, allowance)
    except (*FAULTS, ValueError, RuntimeError) as error:
        raise UnreadableError(f"{file.name} is not a readable zip archive ({error}): copy it again.") from error


def _declared_members(handle: IO[bytes]) -> int:
    """`zipfile` lists them all before it can say how many there are. Only a ZIP64 record can give very many."""
    handle.seek(max(handle.seek(0, io.SEEK_END) - (1 << 17), 0))
    return max((int.from_bytes(count, "little") for count in _ZIP64_COUNT.findall(handle.read())), default=0)


def _in_zip(archive: zipfile.ZipFile, file: InputFile, allowance: Allowance) -> Iterator[InputFile]:
    entries, names = archive.infolist(), set(archive.namelist())
    allowance.spend(sum(entry.file_size for entry in entries), len(entries))
    for name in names & _OTHER_OFFICE.keys():
        refuse(file, _OTHER_OFFICE[name])
    if any(map(TABLE_LOG.search, names)):
        refuse(file, f"an archive with a Delta, Hudi or Iceberg table in it, {HOLDS_DELETED_ROWS}")

    def extract(entry: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(entry)
        except (RuntimeError, ValueError) as error:  # a password, or a method that Python lacks
            raise OSError(f"{'it is encrypted' if entry.flag_bits & 1 else error}; unpack the archive") from error

    def member(entry: zipfile.ZipInfo) -> InputFile:
        def find(name: str) -> Any:
            other = str(PurePosixPath(entry.filename).with_name(name))
            return member(archive.getinfo(other)).location if other in names else None

        return _member(
            file, allowance, entry.filename, size=entry.file_size, extract=partial(extract, entry), find=find
        )

    for entry in [archive.getinfo(_WORD_DOCUMENT)] if _WORD_DOCUMENT in names else entries:
        if not (entry.filename.endswith("/") or _HIDDEN.search(entry.filename)) and file.has(entry.header_offset):
            yield member(entry)


def _tar_members(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, allowance = stream.file, _allowance_of(stream.file)
    with closing(Stream(replace(file, start=0, allowance=allowance))) as whole:
        try:
            yield from _in_tar(whole, file, allowance)
        except (tarfile.TarError, ValueError, OverflowError) as error:
            whole.fault = whole.fault or error
    whole.check()


class _Tar(tarfile.TarFile):
    """`tarfile` takes a damaged header for the end, or with `ignore_zeros` passes over it, without a word."""

    damaged_at: int | None = None
    has_end = False  # whether the last block was the zeros that end an archive


class _Entry(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: Any) -> Any:
        try:
            entry, archive.has_end = super().fromtarfile(archive), False
        except tarfile.HeaderError as error:
            kind = type(error).__name__
            archive.has_end = kind == "EOFHeaderError" or (kind == "EmptyHeaderError" and archive.has_end)
            if not archive.has_end and archive.damaged_at is None:
                archive.damaged_at = archive.offset
            raise
        return entry


def _in_tar(content: Any, file: InputFile, allowance: Allowance) -> Iterator[InputFile | Problem]:
    with _Tar.open(fileobj=content, mode="r|", tarinfo=_Entry, ignore_zeros=True) as archive:
        while True:
            entry, place, archive.damaged_at = archive.next(), archive.damaged_at, None
            archive.members.clear()  # type: ignore[attr-defined]  # or it would keep them all
            if place is not None and file.has(place) and not content.fault:
                detail = f"{file.name} is damaged or cut off at byte {place:,} of its content: copy it again."
                yield Problem(file.name, None, errors.UNREADABLE, detail)
            if not entry or (file.stop is not None and entry.offset >= file.stop):
                return
            if TABLE_LOG.search(entry.name):  # the table's other files may have been read by now
                raise UnreadableError(f"{file.name} holds a Delta, Hudi or Iceberg table, {HOLDS_DELETED_ROWS}.")
            allowance.check(entry.size)
            allowance.spend(members=1)
            if entry.isfile() and not _HIDDEN.search(entry.name) and file.has(entry.offset):
                yield _member(file, allowance, entry.name, size=entry.size, extract=partial(archive.extractfile, entry))


def _allowance_of(file: InputFile) -> Allowance:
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


def _is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _is_tar(content: bytes) -> bool:
    return content[257:265].startswith((b"ustar\0", b"ustar  \0"))


ARCHIVES = (
    Format("zip", _zip_members, lambda head: _is_zip(head.start), split=Split.FROM_THE_START),
    Format("tar", _tar_members, lambda head: _is_tar(head.start), split=Split.FROM_THE_START),
)
