"""Sluices as brat standoff files, which `labels.brat` reads back."""

import pyarrow as pa

from miner.antecedents.quotation import context_of, marks_of
from miner.errors import MinerError
from miner.io.locations import Location
from miner.labels.brat import token_places

_ENTITIES = "Sluice", "Antecedent", "Correlate"
_CONFIGURATION = (
    "[entities]\n"
    + "\n".join(_ENTITIES)
    + "\n[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n[events]\n"
    + "[attributes]\nMonth\tArg:Sluice, Value:{months}\n"
)
_UNDATED = "undated"


def write_brat(sluices: pa.Table, folder: Location) -> None:
    if any(file.name.endswith(".ann") for file, _ in folder.files()):
        raise MinerError(f"{folder} holds annotations already, which may have been corrected: choose a new folder.")
    folder.make_folder()
    months = [f"{date:%Y%m}" if date else _UNDATED for date in sluices["date"].to_pylist()]
    (folder / "annotation.conf").write(_CONFIGURATION.format(months="|".join(sorted({*months, _UNDATED}))).encode())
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
        (folder / f"{row['sluice_id']}.txt").write(text.encode())
        (folder / f"{row['sluice_id']}.ann").write("".join(annotations).encode())
