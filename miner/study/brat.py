"""Sluices as brat standoff files, which `labels.brat` reads back."""

import pyarrow as pa

from miner.formats.other_files import BRAT_EXPORT
from miner.io.locations import Location
from miner.io.outputs import Guard, Output
from miner.pipeline.quotation import context_of, marks_of
from miner.training.labels.brat import token_places

_ENTITIES = "Sluice", "Antecedent", "Correlate"
_CONFIGURATION = (
    "[entities]\n"
    + "\n".join(_ENTITIES)
    + "\n[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n[events]\n"
    + "[attributes]\nMonth\tArg:Sluice, Value:{months}\n"
)
_UNDATED = "undated"


def write_brat(sluices: pa.Table, folder: Location, guard: Guard) -> None:
    """Write a text and its marks for each sluice. An earlier export in the folder is replaced as a whole."""
    configuration = guard.output(folder / "annotation.conf", "brat")
    earlier = [Output(file, "brat", guard) for file, _ in folder.files() if BRAT_EXPORT.fullmatch(file.name)]
    for output in earlier:  # all are checked before any goes
        output.check()
    names = {"annotation", *sluices["sluice_id"].to_pylist()}
    for output in earlier:
        if output.location.name.partition(".")[0] not in names:
            output.remove()
    months = [f"{date:%Y%m}" if date else _UNDATED for date in sluices["date"].to_pylist()]
    configuration.write(_CONFIGURATION.format(months="|".join(sorted({*months, _UNDATED}))).encode())
    for row, month in zip(sluices.to_pylist(), months, strict=True):
        sentences, first = context_of(row)
        text, places, annotations = "\n".join(sentences) + "\n", token_places(sentences), []
        for number, (entity, pieces) in enumerate(zip(_ENTITIES, marks_of(row).values(), strict=True), 1):
            found = [(places[n - first][a][0], places[n - first][b - 1][1]) for n, a, b in pieces]
            if found:
                offsets, words = ";".join(f"{a} {b}" for a, b in found), " ".join(text[a:b] for a, b in found)
                annotations.append(f"T{number}\t{entity} {offsets}\t{words}\n")
        annotations.append(f"A1\tMonth T1 {month}\n")
        annotations.append(f"#1\tAnnotatorNotes T1\t{row['date'] or _UNDATED} {' '.join(row['doc_id'].split())}\n")
        Output(folder / f"{row['sluice_id']}.txt", "brat", guard).write(text.encode())
        Output(folder / f"{row['sluice_id']}.ann", "brat", guard).write("".join(annotations).encode())
