"""The data that the benchmarks, the bundled models and the published tables need. None of it is in the repository.

`python -m benchmarks.data models` (or `reproduce`) checks it for the Makefile, before anything is installed.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

DATA = Path(os.environ.get("DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
_SANTA_CRUZ = "github.com/frederikbrinck/project-sluicing and github.com/csbao/sluicing"
_RONNING = "github.com/OlaRonning/sluice_antecedent_selection"
LABELS, FOUND, PARSES = "newswire/antecedents.jsonl", "newswire/found.jsonl", "newswire/shards"
DIALOGUE, AUXILIARY, TREEBANKS, GUM = "dialogue", "auxiliary", "treebank", "gigaword/gum_eng_202505.xml.gz"
RUNNING_TRAIN, RUNNING_DEV = "wild/train", "wild/dev"
TRAINING_QUIZZES, QUIZZES = "questions/train.jsonl", "questions/val.jsonl"
_RUNNING = "news, novels and conversations, with this project's model-made labels beside the folder"
_QUIZZES = "sluices with the questions that people wrote, from github.com/vpetren/conv_sluice_resolution"
_ORIGINS = {
    RUNNING_TRAIN: _RUNNING,
    RUNNING_DEV: _RUNNING,
    TRAINING_QUIZZES: _QUIZZES,
    QUIZZES: _QUIZZES,
    LABELS: f"the Santa Cruz sluices as labelled records, from {_SANTA_CRUZ}",
    FOUND: "the hits of the Santa Cruz tree search as records, from github.com/csbao/sluicing",
    PARSES: f"the sentences of the Santa Cruz sluices, parsed into Annotated Gigaword's layout, from {_SANTA_CRUZ}",
    DIALOGUE: f"sluices in subtitles as labelled records, from {_RONNING}",
    AUXILIARY: f"the taggers' auxiliary tasks, from {_RONNING}",
    TREEBANKS: "CoNLL-U and trees, from github.com/amir-zeldes/gum and github.com/UniversalDependencies/UD_English-EWT",
    GUM: "GUM in Annotated Gigaword's layout, from github.com/amir-zeldes/gum",
}
_NEEDS = {
    "bundled models": (LABELS, PARSES, DIALOGUE, RUNNING_TRAIN, TRAINING_QUIZZES),
    # Parts of `make reproduce`
    "anand-hardt": (LABELS,),
    "ronning": (LABELS, DIALOGUE, AUXILIARY, TREEBANKS),
    "accuracy": (LABELS, PARSES, DIALOGUE),
    # Parts of `make bench`
    "running-text": (RUNNING_DEV, QUIZZES),
    "questions": (RUNNING_DEV,),
    "seed shard": (GUM, PARSES),
    "speed": (RUNNING_TRAIN, TREEBANKS),
    "readers": (RUNNING_TRAIN,),
    "selection": (LABELS,),
    "agreement": (RUNNING_DEV,),
    "detection": (LABELS, FOUND, GUM, TREEBANKS),
}
TABLES = ("anand-hardt", "ronning", "accuracy")


def require_data(folder: Path, uses: Iterable[str]) -> None:
    needed = dict.fromkeys(name for use in uses for name in _NEEDS.get(use, ()))
    if missing := [f"  {name}: {_ORIGINS[name]}" for name in needed if not (folder / name).exists()]:
        remedy = "docs/data.md says what form each takes. Name their folder with DATA=."
        sys.exit("\n".join([f"This needs data that {folder} does not hold:", *missing, remedy]))


if __name__ == "__main__":
    target, *tables = sys.argv[1:]
    require_data(DATA, (tables or TABLES) if target == "reproduce" else ["bundled models"])
