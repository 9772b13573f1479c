import random

import pytest

from miner.text.prose import Prose


@pytest.mark.parametrize("seed", range(30))
def test_edits_keep_each_characters_source_span(seed):
    rng = random.Random(seed)
    prose = Prose("".join(rng.choices("abé😀 ", k=40)))
    expected = [(character, n, n + 1) for n, character in enumerate(prose.text)]
    for _ in range(3):
        edges = sorted(rng.sample(range(len(expected) + 1), 4))
        edits = [(start, end, "x" * rng.randrange(4)) for start, end in zip(edges, edges[1:], strict=False)]
        edits = [edit for edit in edits if edit[1] - edit[0] < 12]
        for start, end, new in reversed(edits):
            expected[start:end] = [(char, expected[start][1], expected[end - 1][2]) for char in new]
        prose = prose.edited(edits)
        assert [(char, prose.start_of(n), prose.end_of(n)) for n, char in enumerate(prose.text)] == expected
