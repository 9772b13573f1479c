"""Join our labels on forum passages with their text, which is not ours to publish, for `make models` to train on.

`python -m benchmarks.forums FOLDER` writes the passages into the folder, and their labels beside it.
"""

import json
import shutil
import sys
from pathlib import Path

import pyarrow as pa

from benchmarks.data import DATA, FORUMS
from miner.training.labels.running_labels import SUFFIX

LABELS = Path(__file__).with_name(f"forums{SUFFIX}")


def write(folder: Path) -> None:
    labelled = {json.loads(line)["doc_id"] for line in LABELS.read_bytes().splitlines()}
    passages = map(json.loads, pa.input_stream(DATA / FORUMS).read().splitlines())
    rows = ({key: passage[key] for key in ("id", "group", "text")} | {"partial": True} for passage in passages)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "forum.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows if row["id"] in labelled))
    shutil.copyfile(LABELS, f"{folder}{SUFFIX}")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
