import random

import pytest

from miner.text.prose import Prose


@pytest.mark.parametrize("seed", range(30))
def test_edits_keep_each_characters_place(seed):
    chance = random.Random(seed)
    prose = Prose("".join(chance.choices("abé😀 ", k=40)))
    expected = [(character, n, n + 1) for n, character in enumerate(prose.text)]
    for _ in range(3):
        edges = sorted(chance.sample(range(len(expected) + 1), 4))
        edits = [(start, end, "x" * chance.randrange(4)) for start, end in zip(edges, edges[1:], strict=False)]
        edits = [edit for edit in edits if edit[1] - edit[0] < 12]
        for start, end, new in reversed(edits):
            expected[start:end] = [(each, expected[start][1], expected[end - 1][2]) for each in new]
        prose = prose.edited(edits)
        assert [(each, prose.start_of(n), prose.end_of(n)) for n, each in enumerate(prose.text)] == expected
