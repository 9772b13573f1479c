"""Read sheets for a run, keep them in its folder, and take them back. Each function yields what to tell the user."""

import os
import warnings
from collections.abc import Iterator, Sequence

from miner.errors import MinerError, did_you_mean
from miner.io.locations import Location
from miner.io.names import unique_names
from miner.io.streams import InputFile
from miner.runs.reviews import Review, ReviewStore
from miner.study.reviews.reanalysis import reanalysed
from miner.study.reviews.sheets import Sheet, SheetReader
from miner.study.study import Study


def read_sheets(study: Study, files: Sequence[InputFile], reviewer: str | None = None) -> list[Sheet]:
    """Read the sheets. One that names no reviewer goes by its file's name, with folders if another has that name."""
    (run,) = study.runs
    stored = {(review.reviewer, review.sheet) for review in run.corrections.reviews}
    places = {name: Location.of(_absolute(run.root, path)) for name, path in sorted(stored)}
    locations = list(dict.fromkeys([*places.values(), *(file.location for file in files)]))
    names, reader = unique_names(locations, {name: str(file) for name, file in places.items()}), SheetReader(study)
    sheets = [
        reader.read(Sheet(file, _relative(run.root, file.location), reviewer or names[file.location])) for file in files
    ]
    firsts: dict[tuple[str, str], tuple] = {}
    for review, place, _ in (row for sheet in sheets for row in sheet.rows):
        said = review.verdict, {field: review.cells[field] for field in review.edited}, review.own
        first = firsts.setdefault((review.reviewer, review.row["sluice_id"]), (review.sheet, place, said))
        if first[0] != review.sheet and first[2] != said and not reviewer:
            remedy = "give the earlier sheet first, by itself, or give each reviewer a name of their own"
            raise MinerError(f"{place} and {first[1]} differ, but both are {review.reviewer}'s: {remedy}.")
    return sheets


def _relative(root: Location, file: Location) -> str:
    """Return a sheet's path from the run's folder, which stays the same when a whole project is moved."""
    return str(file) if root.root or file.root else os.path.relpath(file.path, root.path)


def _absolute(root: Location, path: str) -> str:
    return path if root.root or "://" in path else os.path.join(root.path, path)


def apply_sheets(root: Location, sheets: Sequence[Sheet]) -> Iterator[str]:
    """Store the sheets. If any of them has a fault, none is stored."""
    store = ReviewStore(root)
    contents = [sheet.file.location.read() for sheet in sheets]
    reviews = [list(map(reanalysed, sheet.rows)) for sheet in sheets]
    for sheet, content, rows in zip(sheets, contents, reviews, strict=True):
        _warn_of_losses(sheet)
        twins, earlier = store.sheets_with(content), store.reviews()
        if sheet.path in twins:
            yield f"{sheet.file.name} has been applied already. To apply it under another name, withdraw it first."
            continue
        if twins and any(review.reviewer == sheet.name for review in rows):
            advice = "If it is a copy rather than another reviewer's work, withdraw it"
            warnings.warn(f"{sheet.file.name} is the same, byte for byte, as {twins[0]}. {advice}.", stacklevel=1)
        store.add(rows, content)
        own = sorted({name for review in rows for name, text in review.own.items() if text})
        columns = f"; your own columns: {', '.join(own)}" if own else ""
        edited = sum(bool(review.edited) for review in rows)
        yield f"Applied {sheet.file.name}: {len(rows):,} rows, {edited:,} with edits{columns}."
        yield from _relation_to_earlier(sheet, rows, earlier)


def _warn_of_losses(sheet: Sheet) -> None:
    for column, place in sheet.ignored.items():
        advice = "Edit `antecedent_text` instead." if column == "antecedent" else "To keep the column, rename it."
        warnings.warn(f"{place}: `{column}` differs from the run's, but cannot be corrected. {advice}", stacklevel=1)
    if sheet.unclear_rows:
        message = f"{sheet.file.location}: {sheet.unclear_rows:,} rows without a verdict differ from the run"
        warnings.warn(f"{message}. If those are your corrections, write yes under `is_sluice`.", stacklevel=1)


def _relation_to_earlier(sheet: Sheet, rows: Sequence[Review], earlier: Sequence[Review]) -> Iterator[str]:
    new = {(review.reviewer, review.row["sluice_id"]): review for review in rows}
    last_versions = {(review.row["sluice_id"], review.origin): review for review in earlier}.values()
    old = [((review.reviewer, review.row["sluice_id"]), review) for review in last_versions]
    if changed := len({key for key, review in old if key in new and _changes(new[key], review)}):
        yield f"It changes what the same reviewer said before of {changed:,} phrases. --withdraw brings that back."
    if left := len({key for key, review in old if key not in new and review.sheet == sheet.path}):
        yield f"{left:,} rows that only its earlier version has still count. To drop one, write ? under `is_sluice`."


def _changes(review: Review, earlier: Review) -> bool:
    def said(one: Review) -> dict[str, str]:
        return {field: one.cells[field] for field in one.edited} | one.own | {"is_sluice": one.verdict or ""}

    now, before = said(review), {name: text for name, text in said(earlier).items() if text}
    is_replaced = review.origin == earlier.origin
    return any(now.get(name) != text and (now.get(name) or is_replaced) for name, text in before.items())


def withdraw_sheet(root: Location, name: str) -> Iterator[str]:
    """Take back the last application of a sheet, which is known by its path or, if that is unique, by its name."""
    store, file = ReviewStore(root), Location.of(name)
    paths = {review.sheet for review in store.reviews()}
    meant = {_relative(root, file)} & paths or {name} & paths or {p for p in paths if p.split("/")[-1] == name}
    if len(meant) != 1:
        raise MinerError(
            f"{name} is not one sheet that has been applied to {root}. {did_you_mean(name, meant or paths)}"
        )
    *earlier, last = store.parts_of(meant.pop())
    yield f"Withdrew {file.name}. Its rows are kept in {store.withdraw(last)}."
    if earlier:
        yield "An earlier version of it counts again. To withdraw that too, repeat this command."
