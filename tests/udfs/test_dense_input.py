"""A file with a sluice in every other sentence is mined and written a little at a time."""

import json
import subprocess
import sys

import pyarrow.parquet as pq

from jobs.runtime.sharding import divide
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.models import model_files
from miner.syntax import batch
from miner.text.unparsed import UnparsedBatch
from tests.helpers import rows
from udfs import parts
from udfs.layout import Folder
from udfs.stages import ChosenPmi, Score
from udfs.task import Task


def resolve(corpus, out):
    reading, lease = ReadOptions(parser="spacy"), Location.of(corpus)
    fast = model_files.load("fast")
    score = Score(reading, model_files.dumps(fast), ChosenPmi(json.dumps(fast.clauses.pmi.counts()), ""), 2, 0.5)
    task = Task(score, Folder(Location.of(out), "resolve"), lease, "", {})
    task.prepare()
    task.run(*divide(find_inputs([str(corpus)]), reading))
    return [rows(out / table) for table in ("sluices", "candidates", "lookalikes")]


def test_small_sections_and_row_groups_change_no_row(tmp_path, monkeypatch, spacy_parser):
    (tmp_path / "x.txt").write_text("".join(f"Pump {n} broke. Nobody knows why. Guess what! " for n in range(40)))
    whole, sizes, read = resolve(tmp_path / "x.txt", tmp_path / "whole"), [], UnparsedBatch.read
    monkeypatch.setattr(UnparsedBatch, "read", lambda self, numbers: sizes.append(len(numbers)) or read(self, numbers))
    monkeypatch.setattr(batch, "GROUP_SENTENCES", 7)
    monkeypatch.setattr(parts, "_PENDING_ROWS", 4)
    monkeypatch.setattr(parts, "_ROW_GROUP_BYTES", 1)
    assert resolve(tmp_path / "x.txt", tmp_path / "pieces") == whole and len(whole[0]) == 40
    assert max(sizes) <= 7 * 5
    assert pq.read_metadata(min((tmp_path / "pieces" / "sluices").iterdir())).num_row_groups == 10


def test_a_worker_with_spacy_does_not_load_torch(spacy_parser):
    code = (
        "import sys; from miner.parsing import parsers; parsers.keep_torch_out()\n"
        "parsers.load('spacy').annotate([['Why', '?']], [[False, False]]); print('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b"False"
