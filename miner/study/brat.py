"""Export sluices as brat standoff files, which `miner.training.labels.brat` reads back."""

import pyarrow as pa

from miner.formats.refusals import BRAT_EXPORT
from miner.io.locations import Location
from miner.io.outputs import Guard, Output
from miner.pipeline.quotation import SluiceRow, context_of, spans_by_role
from miner.training.labels.brat import token_offsets

_ENTITIES = {"remnant": "Sluice", "antecedent": "Antecedent", "correlate": "Correlate"}
_CONFIGURATION = (
    "[entities]\n"
    + "\n".join(_ENTITIES.values())
    + "\n[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n[events]\n"
    + "[attributes]\nMonth\tArg:Sluice, Value:{months}\n"
)
_UNDATED = "undated"


def write_brat(sluices: pa.Table, folder: Location, guard: Guard) -> None:
    """Write a .txt and an .ann file for each sluice. An earlier export in the folder is replaced as a whole."""
    configuration = guard.output(folder / "annotation.conf", "brat")
    earlier = [Output(file, "brat", guard) for file, _ in folder.files() if BRAT_EXPORT.fullmatch(file.name)]
    for output in earlier:  # Check every file before removing any.
        output.check()
    stems = {"annotation", *sluices["sluice_id"].to_pylist()}
    for output in earlier:
        if output.location.name.partition(".")[0] not in stems:
            output.remove()
    months = [f"{date:%Y%m}" if date else _UNDATED for date in sluices["date"].to_pylist()]
    configuration.write(_CONFIGURATION.format(months="|".join(sorted({*months, _UNDATED}))).encode())
    for row, month in zip(sluices.to_pylist(), months, strict=True):
        for suffix, content in zip(("txt", "ann"), _text_and_annotations(row, month), strict=True):
            Output(folder / f"{row['sluice_id']}.{suffix}", "brat", guard).write(content.encode())


def _text_and_annotations(row: SluiceRow, month: str) -> tuple[str, str]:
    context = context_of(row)
    sentences = list(context.values())
    text, offsets = "\n".join(sentences) + "\n", dict(zip(context, token_offsets(sentences), strict=True))
    annotations = []
    for number, (role, spans) in enumerate(spans_by_role(row).items(), 1):
        if ranges := [(offsets[sentence][start][0], offsets[sentence][end - 1][1]) for sentence, start, end in spans]:
            extent = ";".join(f"{start} {end}" for start, end in ranges)
            words = " ".join(text[start:end] for start, end in ranges)
            annotations.append(f"T{number}\t{_ENTITIES[role]} {extent}\t{words}\n")
    annotations.append(f"A1\tMonth T1 {month}\n")
    annotations.append(f"#1\tAnnotatorNotes T1\t{row['date'] or _UNDATED} {' '.join(row['doc_id'].split())}\n")
    return text, "".join(annotations)
