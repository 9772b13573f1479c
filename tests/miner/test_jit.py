import json
import os
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numba
import numpy as np
import pytest

from miner import jit
from miner.api import hits_in
from miner.models import model_files
from miner.parsing import parsers
from miner.pipeline.score import Scorer
from miner.syntax.spelling import detokenize
from tests import sample
from tests.helpers import contents, read_file

ROOT = Path(__file__).parents[2]


def test_the_cache_key_follows_imported_modules(monkeypatch):
    source = jit._source

    def key_after_editing(edited):
        monkeypatch.setattr(jit, "_source", lambda module: source(module) + b"\n#" * (module == edited))
        jit._fingerprint.cache_clear()
        return jit._fingerprint("miner.detection.classify")

    keys = [key_after_editing(name) for name in ("miner.syntax.tag", "miner.training.hillclimb", None)]
    assert keys[0] != keys[1] == keys[2]


def python(script, *arguments, **variables):
    """Run a script and return what it prints, parsed as JSON."""
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script, *map(str, arguments)]
    process = subprocess.run(command, env=os.environ | variables, cwd=ROOT, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def test_numba_keeps_kernels_where_our_locator_says(tmp_path):
    script = """
from numba.core import event
from miner.syntax.categories import bit_number
with event.install_recorder("numba:compile") as compiling:
    print([bit_number(8), len(compiling.buffer)])
"""
    first, second = (python(script, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert (first, second) == ([3, 2], [3, 0])  # a compilation has a start and an end
    (index,) = tmp_path.glob("sluice-miner/numba-*/*/*.nbi")
    assert index.parent.name == jit._fingerprint("miner.syntax.categories") + "-checked"


def test_a_plain_kernel_counts_no_references(monkeypatch):
    def zeros():
        return np.zeros(3).sum()

    monkeypatch.setattr(jit, "cache_folder", lambda: None)
    assert jit.allocating_kernel(zeros)() == 0
    with pytest.raises(numba.errors.NumbaError, match="(?s)NRT required|returning of array"):
        jit.kernel(zeros)()


ANSWERS = """
import dataclasses, inspect, json, sys
from miner.detection.classify import find_phrases
from tests.miner.test_jit import answers
sluices = answers(sys.argv[1])
print(json.dumps([inspect.unwrap(find_phrases) is find_phrases, list(map(dataclasses.asdict, sluices))]))
"""
STORY = """“Someone’s taken the café’s keys,” said Ada, “though I can't think who.” Why not? Guess what! The firm
(it wouldn't say by how much) will raise some fees, or explain why not by Friday. We know when and where it happened.
I don't know why, but I like one of the big, old houses in Ohio. Which one? How big a house, and for how long?"""


def answers(text):
    """Return the text's sluices, using only a few of the bundled trees, since plain Python is too slow for all."""
    fast = model_files.bundled("fast")
    parts = fast.clauses, fast.words.span_trees, fast.words.correlate_trees
    clauses, spans, correlates = (replace(part, trees=part.trees[:10]) for part in parts)
    words = replace(fast.words, span_trees=spans, correlate_trees=correlates)
    scorer = Scorer(replace(fast, clauses=clauses, words=words))
    return list(map(scorer.sluice, hits_in(text, lambda: parsers.load("spacy"), scorer)))


def test_the_rules_give_the_same_answers_as_plain_python(spacy_parser):
    text = "\n\n".join([STORY, *(detokenize([word.text for word in sample.words(t)]) for t in sample.all_trees())])
    is_uncompiled, uncompiled = python(ANSWERS, text, NUMBA_DISABLE_JIT="1")
    compiled = answers(text)
    assert is_uncompiled and uncompiled == json.loads(json.dumps(list(map(asdict, compiled))))
    assert [s.remnant.text for s in compiled[:3]] == ["who", "Why not", "by how much"]


def test_the_gigaword_reader_gives_the_same_sentences_as_plain_python():
    script = """
import json, sys
from tests.helpers import contents, read_file
print(json.dumps([contents(sentence) for _, sentences in read_file(sys.argv[1])[0] for sentence in sentences]))
"""
    file = min(sample.SAMPLE.iterdir())
    compiled = [contents(sentence) for _, sentences in read_file(file)[0] for sentence in sentences]
    assert python(script, file, NUMBA_DISABLE_JIT="1") == json.loads(json.dumps(compiled))
    assert compiled[0][0][:3] == ["The", "ferry", "resumed"]


def test_a_field_that_plain_python_would_misread_is_refused():
    with pytest.raises(NameError, match="cannot be called 'size'"):
        jit.item_type(length=np.int64, size=np.int64)
