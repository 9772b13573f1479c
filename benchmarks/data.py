"""This module lists the data that `make bench`, `models` and `reproduce` need. None of it is in the repository.

`python -m benchmarks.data models` (or `reproduce`) lets the Makefile check for the data before it installs anything.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

DATA = Path(os.environ.get("DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
_SANTA_CRUZ = "github.com/frederikbrinck/project-sluicing and github.com/csbao/sluicing"
_RONNING = "github.com/OlaRonning/sluice_antecedent_selection"
LABELS, SEARCH_HITS, PARSES = "newswire/antecedents.jsonl", "newswire/found.jsonl", "newswire/shards"
DIALOGUE, AUXILIARY, TREEBANKS, GUM = "dialogue", "auxiliary", "treebank", "gigaword/gum_eng_202505.xml.gz"
RUNNING_TRAIN, RUNNING_DEV = "wild/train", "wild/dev"
PASSAGES_TRAIN, PASSAGES_DEV, FORUMS = "passages/train", "passages/dev", "passages/unlabelled.jsonl.zst"
QA_TRAIN, QA_DEV = "questions/train.jsonl", "questions/val.jsonl"
_RUNNING_ORIGIN = "news, novels and conversations, with this project's model-made labels beside the folder"
_PASSAGES_ORIGIN = "short passages of five genres, with this project's model-made labels beside the folder"
_QA_ORIGIN = "sluices with the questions that people wrote, from github.com/vpetren/conv_sluice_resolution"
_ORIGINS = {
    RUNNING_TRAIN: _RUNNING_ORIGIN,
    RUNNING_DEV: _RUNNING_ORIGIN,
    PASSAGES_TRAIN: _PASSAGES_ORIGIN,
    PASSAGES_DEV: _PASSAGES_ORIGIN,
    FORUMS: "passages of forum posts, from github.com/umbrae/reddit-top-2.5-million",
    QA_TRAIN: _QA_ORIGIN,
    QA_DEV: _QA_ORIGIN,
    LABELS: f"the Santa Cruz sluices as labelled records, from {_SANTA_CRUZ}",
    SEARCH_HITS: "the hits of the Santa Cruz tree search as records, from github.com/csbao/sluicing",
    PARSES: f"the sentences of the Santa Cruz sluices, parsed into Annotated Gigaword's layout, from {_SANTA_CRUZ}",
    DIALOGUE: f"sluices in subtitles as labelled records, from {_RONNING}",
    AUXILIARY: f"the taggers' auxiliary tasks, from {_RONNING}",
    TREEBANKS: "CoNLL-U and trees, from github.com/amir-zeldes/gum and github.com/UniversalDependencies/UD_English-EWT",
    GUM: "GUM in Annotated Gigaword's layout, from github.com/amir-zeldes/gum",
}
_NEEDS = {
    "bundled models": (LABELS, PARSES, DIALOGUE, RUNNING_TRAIN, PASSAGES_TRAIN, FORUMS, QA_TRAIN),
    # Parts of `make reproduce`
    "anand-hardt": (LABELS,),
    "ronning": (LABELS, DIALOGUE, AUXILIARY, TREEBANKS),
    "accuracy": (LABELS, PARSES, DIALOGUE),
    # Parts of `make bench`
    "running-text": (RUNNING_DEV, PASSAGES_DEV, QA_DEV),
    "variables": (RUNNING_DEV, PASSAGES_DEV),
    "questions": (RUNNING_DEV,),
    "estimates": (RUNNING_DEV,),
    "seed shard": (GUM, PARSES),
    "speed": (RUNNING_TRAIN, TREEBANKS),
    "memory": (RUNNING_TRAIN,),
    "cores": (RUNNING_TRAIN,),
    "readers": (RUNNING_TRAIN,),
    "selection": (LABELS,),
    "agreement": (RUNNING_DEV, TREEBANKS),
    "detection": (LABELS, SEARCH_HITS, GUM, TREEBANKS),
}
TABLES = ("anand-hardt", "ronning", "accuracy")


def require_data(folder: Path, uses: Iterable[str]) -> None:
    """Exit with a list of what is missing, unless the folder has all the data for these uses."""
    needed = dict.fromkeys(name for use in uses for name in _NEEDS.get(use, ()))
    if missing := [f"  {name}: {_ORIGINS[name]}" for name in needed if not (folder / name).exists()]:
        remedy = "docs/data.md says what form each takes. Name their folder with DATA=."
        sys.exit("\n".join([f"This needs data that {folder} does not hold:", *missing, remedy]))


if __name__ == "__main__":
    target, *tables = sys.argv[1:]
    require_data(DATA, (tables or TABLES) if target == "reproduce" else ["bundled models"])
