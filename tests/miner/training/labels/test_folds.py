import pytest

from miner.antecedents.window import Span
from miner.training.labels.folds import assign_folds
from miner.training.labels.records import LabelledRecord


def test_repeated_records_share_a_fold():
    records = [LabelledRecord(str(n), [[str(n % 10)]], Span(0, 0, 1), []) for n in range(40)]
    folds = assign_folds(records, 5, seed=3)
    assert all(folds[record] == folds[records[n % 10]] for n, record in enumerate(records))
    assert set(folds.values()) == set(range(5))


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_windows_share_a_fold(seed):
    def record(scene, turn):
        lines = [f"this is line {n} of scene {scene}".split() for n in (turn, turn + 1)]
        return LabelledRecord("r", [*lines, ["Why", "?"]], Span(2, 0, 1), [(Span(1, 0, 7),)])

    scenes = [[record(scene, turn) for turn in (0, 2, 3, 1)] for scene in range(5)]
    folds = assign_folds([record for scene in scenes for record in scene], 5, seed)
    assert sorted(tuple({folds[record] for record in scene}) for scene in scenes) == [(n,) for n in range(5)]
