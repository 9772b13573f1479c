from math import log

import pyarrow as pa
import pytest

from miner.antecedents.pmi import PmiTable, association, with_npmi
from miner.detection.phrases import WHO, WHY
from miner.syntax.codes import code

COUNTS = {"why": {"leave": 6, "call": 1}, "who": {"call": 3}}


def test_npmi_follows_its_definition():
    table = PmiTable.from_counts(COUNTS)
    expected = log(0.3 / (0.3 * 0.4)) / -log(0.3)
    assert association(*table.arrays, WHO, code("call")) == pytest.approx(expected)
    assert association(*table.arrays, WHY, code("unseen")) == 0
    assert table.counts() == COUNTS


def test_npmi_is_over_the_rows_that_are_kept():
    counts = PmiTable.from_counts(COUNTS).rows
    assert with_npmi(counts, 2)["npmi"].to_pylist() == pytest.approx([1, 1])
    assert with_npmi(counts, 5)["npmi"].to_pylist() == [1]
    assert with_npmi(counts, 9).schema.field("npmi").type == pa.float64()
