import pytest

from miner.syntax.verbs import inflected


def test_only_real_forms_are_listed():
    assert inflected("see pin").split() == "see sees saw seen seeing pin pins pinned pinning".split()


def test_a_verb_without_forms_says_where_to_add_them():
    with pytest.raises(LookupError, match="Add the forms of 'grok' to .*verbs.py"):
        inflected("know grok")
