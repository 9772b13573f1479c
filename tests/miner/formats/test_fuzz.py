"""Every reader on damaged files. They run in a child, this file as a script, so that caps can stop a runaway."""

import bz2
import faulthandler
import gzip
import json
import lzma
import os
import random
import re
import resource
import subprocess
import sys
import textwrap
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from benchmarks.layouts import LAYOUTS, tarred, zipped
from miner import errors
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.formats.registry import FORMATS
from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.pipeline.scan import excerpts_of
from miner.runs import tables
from miner.syntax.sentences import ParsedToken
from miner.training.labels.files import read_labels
from tests import sample

pytestmark = pytest.mark.extended
SEEDS = int(os.environ.get("FUZZ_SEEDS", 150))  # for each reader
CASE_SECONDS = 20
MEMORY_BYTES = 1 << 30  # beyond what the libraries take
MARKS = [f"zq{letter * 3}" for letter in "abcdef"]  # a word that only one document has
LABELLED = ("own form", "santa cruz", "opensubtitles")
ARCHIVERS = {"zip": zipped, "tar": tarred}
WITH_IDS = ("gigaword", "sgml", "jsonl", "parquet", "parsed", "csv", "convokit")  # whose loss is always noticed
COMPRESSORS = [
    partial(gzip.compress, mtime=0),
    bz2.compress,
    partial(lzma.compress, preset=0),
    zstandard.ZstdCompressor(write_checksum=True).compress,
]
PIECES = [bytes([byte]) for byte in b'()<>[]{}"\\&#.?_-19 \t\r\n\0\xff'] + [
    *(b"<DOC>", b"</DOC>", b"<TEXT>", b"<P>", b"<sentence ", b"</tokens>", b"<word>", b"&#xD800;", b"\\ud800"),
    *(b"(-NONE- *)", b"(X ", b"# ", b"# newdoc\n", b"why ", b". ", b"\xef\xbb\xbf", b"a"),
    *(
        b"@ ",
        b"@@1 ",
        b"*",
        b"<!--",
        b"<![",
        b"<s>\n",
        b"<w ",
        b"</a>",
        b"[/] ",
        b"&amp;",
        b"\x1b[1m",
        b"a\t",
        b"1\n",
        b"/",
    ),
    *(b"(CODE ", b"(IP-MAT ", b"A: ", b"> ", b",", b"\n\n"),
]
VALUES = [None, True, -1, 10**30, 0.5, float("inf"), float("nan"), "", " ", "\ud800", "why", [], [[]], [None], {}]


class Splitter(Parser):
    def tokenize(self, sentences):
        return [[match.span() for match in re.finditer(r"\w+|\S", sentence)] for sentence in sentences]

    def annotate(self, sentences, spaces):
        return [
            ([ParsedToken(word, word, "NN", i - 1, "dep") for i, word in enumerate(words)], "") for words in sentences
        ]


def record(kind, mark):
    """A document, as a string or as fields."""
    words, text = [mark, "knows", "why", "."], f"The old pump in the yard broke down. Only {mark} knows why."
    tree = f"(S (NP (NN {mark})) (VP (VB know) (SBAR (WHADVP (WRB why)))) (. .))"
    lines = "".join(f"{i + 1}\t{word}\t{word}\tX\tNN\t_\t{i}\tdep\t_\t_\n" for i, word in enumerate(words))
    offsets = [{"lineNo": 0, "lineText": text, "start": 0, "end": 12}]
    span = {"sentence": 0, "start": 2, "end": 3}
    sentences = [["The", "old", "pump", "broke", "down", "."], ["Only", *words]]
    laid_out = {name: layout.document(1000 + MARKS.index(mark), sentences) for name, layout in LAYOUTS.items()}
    by_kind = dict.fromkeys(ARCHIVERS, text) | {
        "gigaword": sample.document_xml(mark, [tree, "(S (NN Rain))"]),
        "sgml": f'<DOC id="{mark}" type="story" >\n<TEXT>\n<P>\n{textwrap.fill(text, 30)}\n</P>\n</TEXT>\n</DOC>\n',
        "text": textwrap.fill(text, 30) + "\n\n",
        "lines": text + "\n",
        "jsonl": {"id": mark, "date": "2001-03-05"} | ({"text": text} if mark < MARKS[3] else {"sentences": [words]}),
        "parquet": {"id": mark, "text": text},
        "conllu": f"# newdoc id = {mark}\n{lines}\n",
        "trees": tree + "\n",
        "parsed": {"doc_id": mark, "shard": "x", "place": ord(mark[2]), "sentence": 0, "clauses": [[0, 4]]}
        | dict.fromkeys(["words", "lemmas", "tags", "relations"], words)
        | dict.fromkeys(["heads", "char_starts", "char_ends"], [-1, 0, 1, 2]),
        "own form": {"id": mark, "sentences": [words], "remnant": span, "antecedents": [span], "month": "1995-01"},
        "santa cruz": {
            "metadata": {"file": mark, "line": 1, "treeNode": 2},
            "before": [{"string": text}],
            "match": {"sentence": {"string": "Say why."}, "sluice": {"string": "why"}, "govVP": {"string": "Say why"}},
            "annotations": [{"tags": {"Antecedent": [{"text": "The old pump", "offsets": offsets}]}}],
        },
        "opensubtitles": {
            "sluice": "Why?",
            "antecedant": "The old pump",
            "entire_sluice_utterance": f"{text}\nWhy?",
            "features": {"type": "why"},
        },
    }
    return (laid_out | by_kind)[kind]


def encoded(document):
    return (document if isinstance(document, str) else json.dumps(document) + "\n").encode()


def with_other_bytes(content, rng):
    """Long runs of one piece bring out deep nesting and quadratic time."""
    at = rng.randrange(len(content))
    piece = rng.choice(PIECES)
    new = rng.choice([b"", piece, piece, rng.randbytes(3), content[at : at + 40] * 2, piece * 30_000])
    return content[:at] + new + content[at + rng.choice([0, 1, 1, 8]) :]


def with_other_value(value, rng):
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.1:
        return rng.choice(VALUES)
    key, copy = rng.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
    copy[key] = with_other_value(value[key], rng)
    if rng.random() < 0.1:
        del copy[key]
    return copy


def with_fault(content, rng):
    """Cut off, or with a bit flipped."""
    at = rng.randrange(8, len(content))
    return content[:at] + rng.choice([b"", bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :]])


def parquet(kind, records):
    sink = pa.BufferOutputStream()
    table = pa.Table.from_pylist(records, tables.SCHEMAS["parsed"] if kind == "parsed" else None)
    pq.write_table(table, sink, row_group_size=4, compression="none")
    return sink.getvalue().to_pybytes()


def case(kind, seed):
    """A file, the marks that its damage cannot have touched, and how many documents it began."""
    rng = random.Random(f"{kind} {seed}")
    records = [record(kind, mark) for mark in MARKS]
    if kind in ("parquet", "parsed", *ARCHIVERS):
        members = zip(MARKS, map(encoded, records), strict=True)
        content = ARCHIVERS[kind](members) if kind in ARCHIVERS else parquet(kind, records)
        return (with_fault(content, rng), [], len(MARKS)) if seed else (content, MARKS, len(MARKS))
    pieces, victim = list(map(encoded, records)), rng.randrange(1, len(MARKS))
    if kind in LAYOUTS:
        pieces[0], pieces[-1] = encoded(LAYOUTS[kind].header) + pieces[0], pieces[-1] + encoded(LAYOUTS[kind].footer)
    compress = rng.choice(COMPRESSORS)
    if seed == 0:
        return b"".join(pieces), MARKS, len(MARKS)
    if seed % 5 == 1:
        return with_fault(compress(b"".join(pieces)), rng), MARKS, len(MARKS)
    if seed % 5 == 2:
        cut = pieces[victim][: rng.randrange(8, len(pieces[victim]))]
        return b"".join(pieces[:victim]) + cut, MARKS[:victim], victim + 1
    if isinstance(records[victim], dict) and rng.random() < 0.6:
        pieces[victim] = json.dumps(with_other_value(records[victim], rng)).encode() + b"\n"
    else:
        pieces[victim] = with_other_bytes(pieces[victim][:-1], rng) + b"\n"
    content = b"".join(pieces)
    before = victim - (kind in ("conllu", "trees", "subtitles"))  # there, a damaged line may join the sentence before
    after = victim + 1 + (kind == "subtitles")  # there, a cue that has lost its full stop joins the next
    return compress(content) if seed % 2 else content, MARKS[:before] + MARKS[after:], len(MARKS)


def check_corpus(kind, seed, path):
    content, intact, begun = case(kind, seed)
    path = path.with_name(LAYOUTS[kind].file_name) if kind in LAYOUTS else path
    path.write_bytes(content)
    names_format = kind == "lines" or (seed % 3 == 1 and kind in FORMATS)
    words, documents, problems = Counter(), 0, []
    for batch in read_corpus(find_inputs([str(path)]), ReadOptions(format=kind if names_format else "auto")):
        excerpts_of(batch, None, prefilter=True)
        numbers = np.arange(batch.firsts[-1])
        sentences = list(batch.read(numbers))
        words.update(word for n in numbers[batch.are_kept(numbers)] for word in sentences[n].words())
        documents += sum(not document.skipped for document in batch.documents)
        problems += batch.problems
    assert all(problem.detail.encode() for problem in problems)
    assert seed or not problems
    if not any(problem.reason in (errors.UNREADABLE, errors.NOT_CORPUS) for problem in problems):
        assert [words[mark] for mark in intact] == [1] * len(intact), problems
        if kind in WITH_IDS:
            assert documents + len(problems) >= begun, problems
    return "listed" if problems else "read"


def check_labels(kind, seed, path):
    content, _, begun = case(kind, seed)
    path.write_bytes(content)
    try:
        labels = read_labels([str(path)])
    except errors.MinerError:
        assert seed
        return "listed"
    assert len(labels.records) + len(labels.unplaced) >= begun
    return "read"


def fuzz(folder):
    parsers.load = lambda *_: Splitter()
    checks = dict.fromkeys([*FORMATS, *ARCHIVERS], check_corpus) | dict.fromkeys(LABELLED, check_labels)
    for kind, check in checks.items():  # compiling and importing come before the caps
        check(kind, 0, folder / "corpus")
    cap = getattr(psutil.Process().memory_info(), "data", 0) + MEMORY_BYTES
    resource.setrlimit(resource.RLIMIT_DATA, (cap, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    outcomes = {kind: [] for kind in checks}
    for kind, check in checks.items():
        for seed in range(SEEDS):
            print(kind, seed, file=sys.stderr)  # names the case if the process dies
            faulthandler.dump_traceback_later(CASE_SECONDS, exit=True)
            try:
                outcomes[kind].append(check(kind, seed, folder / "corpus"))
            except Exception:
                outcomes[kind].append(f"seed {seed}: {traceback.format_exc()[-1500:]}")
    print(json.dumps(outcomes))


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    command = [sys.executable, "-X", "faulthandler", __file__, tmp_path_factory.mktemp("fuzz")]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3]), "NUMBA_BOUNDSCHECK": "1"}
    child = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)
    assert child.returncode == 0, child.stderr[-3000:]
    return json.loads(child.stdout)


@pytest.mark.parametrize("kind", [*FORMATS, *ARCHIVERS, *LABELLED])
def test_each_document_is_read_or_listed(outcomes, kind):
    failures = [outcome for outcome in outcomes[kind] if outcome not in ("read", "listed")]
    assert not failures, "\n".join(failures)
    assert set(outcomes[kind]) == {"read", "listed"}


if __name__ == "__main__":
    fuzz(Path(sys.argv[1]))
