import pytest

from miner.training.labels.published import opensubtitles, santa_cruz
from miner.training.labels.records import UnplacedError


def test_quotes_and_accents_match_however_they_are_written():
    fields = {
        "sluice": "Why?",
        "antecedant": "Zoé can't stay",
        "entire_sluice_utterance": "Zoe\u0301 can’t stay.\nWhy?",
    }
    assert opensubtitles(fields | {"features": {"type": "why"}}, "a").gold == ((0, 0, 4),)


def test_offsets_outside_their_line_are_not_taken_for_no_antecedent():
    offsets = [{"lineText": "It broke.", "start": 40, "end": 48}]
    fields = {
        "metadata": {"file": "x", "line": 1, "treeNode": 2},
        "before": [{"string": "It broke."}],
        "match": {"sentence": {"string": "Why?"}, "sluice": {"string": "Why"}},
        "annotations": [{"tags": {"Antecedent": [{"offsets": offsets}]}}],
    }
    with pytest.raises(UnplacedError, match="40 to 48"):
        santa_cruz(fields)
