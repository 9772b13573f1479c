"""What a scan keeps is all that any window needs."""

import random

import msgspec
import pytest

from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.pipeline.phrases import read_windows, wh_phrases
from miner.pipeline.scan import Excerpts, excerpts_of
from tests import sample
from tests.helpers import contents


def story(rng):
    """Sentences of any length, and a sluice now and then."""
    sizes = (rng.choice([1, 2, 5, 30]) for _ in range(rng.randint(1, 60)))
    return [["Why", "?"] if rng.random() < 0.06 else [*["Rain"] * size, "."] for size in sizes]


def as_tree(words):
    return f"(S {' '.join(f'(NN {word})' for word in words)})"


WRITERS = {
    "gigaword": lambda stories: sample.file_xml(sample.document_xml("d", list(map(as_tree, text))) for text in stories),
    "jsonl": lambda stories: "\n".join(
        msgspec.json.encode({"text": list(map(" ".join, text))}).decode() for text in stories
    ),
}


def windows(batch, radius):
    spans = [span for phrases in wh_phrases(batch) for span in phrases.spans(phrases.records["is_suggested"])]
    return [
        (first, window.remnant, window.paragraph_starts, list(map(contents, window.sentences)))
        for first, window in read_windows(batch, spans, radius)
    ]


@pytest.mark.parametrize("radius", [None, 0, 3])
@pytest.mark.parametrize("format", WRITERS)
def test_stored_excerpts_give_the_same_windows_as_the_corpus(tmp_path, spacy_parser, format, radius):
    rng, reading = random.Random(f"{format} {radius}"), ReadOptions(parser="spacy")
    (tmp_path / "x").write_text(WRITERS[format]([story(rng) for _ in range(6)]))
    for batch in read_corpus(find_inputs([str(tmp_path)]), reading):
        kept = msgspec.msgpack.decode(msgspec.msgpack.encode(excerpts_of(batch, radius, True)), type=Excerpts)
        assert windows(kept.batch(reading.load_parser), radius) == windows(batch, radius) != []
        assert kept.documents == batch.documents and len(kept.numbers) < 0.7 * batch.firsts[-1]
