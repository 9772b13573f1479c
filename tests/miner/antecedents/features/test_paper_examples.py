"""These tests follow the structure of the paper's examples (7) to (12), in our own words."""

import re

import pytest

from miner.antecedents.features.matrix import feature_matrix
from miner.antecedents.window import Span, Window
from miner.models import model_files
from tests.helpers import phrases, tree

COORDINATED_CLAUSES = """(S (S (NP (PRP I)) (VP (VBP have) (VP (VBN decided) (SBAR (IN that) (S (NP (PRP I))
    (VP (MD can) (RB not) (VP (VB back) (NP (DT the) (NN plan))))))))) (, ,) (CC and)
    (S (NP (PRP I)) (VP (VBP need) (S (VP (TO to) (VP (VB explain) (SBAR (WRB why))))))) (. .))"""
INTERPOLATED = """(S (NP (NP (NN Part)) (PP (IN of) (NP (DT the) (NN rise)))) (, ,) (SBAR (IN though)
    (S (NP (NNS aides)) (VP (MD could) (RB not) (VP (VB say) (NP (RB just) (WRB how) (JJ much)))))) (, ,)
    (VP (MD would) (VP (VB come) (PP (IN from) (NP (NNS fees))))) (. .))"""
SUBORDINATE = """(S (NP (PRP He)) (ADVP (RB still)) (VP (VBZ plans) (S (VP (TO to) (VP (VB go) (, ,) (SBAR (IN although)
    (S (NP (PRP he)) (VP (VBZ does) (RB n't) (VP (VB know) (SBAR (WRB where)))))))))))"""
COORDINATED_VERBS = """(S (NP (NNS Regulators)) (VP (VBD ordered) (NP (DT the) (NN firm)) (S (VP (TO to)
    (VP (VP (VB pay) (NP (NNS rebates))) (CC or) (VP (VB explain) (SBAR (WRB why) (RB not))
    (PP (IN by) (NP (NNP Friday)))))))) (. .))"""
CATAPHORIC = """(S (`` ``) (S (NP (PRP I)) (VP (VBP do) (RB n't) (VP (VB know) (SBAR (WRB why))))) (, ,) (CC but)
    (S (NP (PRP I)) (VP (VBP like) (NP (DT the) (NN mayor)))) (. .) ('' ''))"""
GOOD = "(S (NP (DT The) (NN team)) (VP (VBZ is) (ADJP (RB very) (JJ good))) (. .))"
HOW_GOOD = """(S (NP (PRP It)) (VP (VBZ 's) (ADJP (JJ hard) (S (VP (TO to) (VP (VB know) (ADJP (WRB how) (JJ good))
    (SBAR (IN because) (S (NP (NN nobody)) (VP (VBD tested) (NP (PRP them)))))))))) (. .))"""
ASIDES = """(S (NP (NP (DT The) (NN man)) (SBAR (WHNP (WP who)) (S (VP (VBD called))))) (VP (VBD met)
    (NP (DT a) (NN clerk)) (PP (IN in) (NP (NNP Ohio))) (NP (NN yesterday)) (PRN (-LRB- -LRB-)
    (S (NP (PRP it)) (VP (VBD rained)))
    (-RRB- -RRB-))) (. .))"""


def ranked(*trees):
    """Return each candidate's features, keyed by its text, best first. The sluice is in the last tree."""
    sentences = [tree(re.sub(r"\s+", " ", brackets)) for brackets in trees]
    remnant = next(text for text, _, kind, _ in phrases(sentences[-1]) if kind == "embedded").split()
    start = sentences[-1].words().index(remnant[0])
    ranking = model_files.load("hillclimb").clauses.rank(
        Window.of(sentences, Span(len(trees) - 1, start, start + len(remnant)))
    )
    texts = [sentences[n].string(first, last) for n, first, last in ranking.spans]
    return {text: dict(zip(ranking.names, row, strict=True)) for text, row in zip(texts, ranking.features, strict=True)}


def having(feature, candidates):
    return {text for text, features in candidates.items() if features[feature]}


def test_7_only_clauses_with_nothing_but_the_sluice_contain_it():
    candidates = ranked(COORDINATED_CLAUSES)
    assert having("contains_sluice", candidates) == {"I need to explain why", "to explain why"}
    assert candidates["to explain why"]["distance"] == 0
    assert candidates["I can not back the plan"]["distance"] == 1
    assert next(iter(candidates)) == "I can not back the plan"


@pytest.mark.parametrize(
    ("brackets", "feature"),
    [
        (INTERPOLATED, "sluice_in_parenthetical"),
        (SUBORDINATE, "sluice_in_parenthetical"),
        (COORDINATED_VERBS, "sluice_in_coord_vp"),
    ],
)
def test_8_to_10_a_dissociable_sluice_leaves_its_host_a_non_container(brackets, feature):
    candidates = ranked(brackets)
    whole = max(candidates, key=len)
    assert having(feature, candidates) == {whole}
    assert next(iter(candidates)) == whole
    assert not {text for text in having("contains_sluice", candidates) if text == whole or text.startswith("to ")}


def test_11_cataphora():
    candidates = ranked(GOOD, CATAPHORIC)
    for feature in ("coord_with_sluice", "after_initial_sluice", "immediate_after_initial_sluice"):
        assert having(feature, candidates) == {"I like the mayor"}
    assert next(iter(candidates)) == "I like the mayor"


def test_12_overlap():
    candidates = ranked(GOOD, HOW_GOOD)
    assert having("overlap", candidates) == {"The team is very good"}
    assert having("is_dominated_by_sluice", candidates) == {"because nobody tested them", "nobody tested them"}


def test_asides_and_correlates():
    candidates = ranked(ASIDES, GOOD, HOW_GOOD)
    assert "it rained" in having("cand_in_parenthetical", candidates)
    assert {"who called", "called"} <= having("cand_in_rel_clause", candidates)
    whole = next(features for text, features in candidates.items() if text.startswith("The man"))
    counted = ("locative_corr", "temporal_corr", "cand_in_rel_clause", "sentences_beyond")
    assert [whole[name] for name in counted] == [1, 1, 0, 1]
    assert whole["entity_corr"] == 2  # "a clerk", and "yesterday" as a bare noun


def test_only_why_and_how_look_ahead():
    assert having("after_initial_sluice", ranked(GOOD, CATAPHORIC.replace("why", "when"))) == set()


def test_a_fragment_takes_no_position():
    wants = "(S (NP (PRP She)) (VP (VBZ wants) (S (VP (TO to) (VP (VB go))))) (. .))"
    candidates = ranked(wants, "(S (NP (PRP I)) (VP (VBP know) (SBAR (WRB why))) (. .))")
    assert {text: features["distance"] for text, features in candidates.items()} == {
        "She wants to go": 1,
        "to go": 1,
        "I know why": 0,
    }


def test_a_sluice_between_commas_is_a_parenthetical():
    candidates = ranked("""(S (NP (NN Someone)) (PRN (, ,) (S (NP (PRP I)) (VP (VBP forget) (SBAR (WP who)))) (, ,))
        (VP (VBD left)) (. .))""")
    assert having("sluice_in_parenthetical", candidates) == {"Someone , I forget who , left"}


def test_a_clause_that_only_announces_the_sluice_contains_it():
    raises = """(S (NP (DT That)) (VP (VBZ raises) (NP (DT a) (NN question)) (: :) (SBAR (WRB why))) (. ?))"""
    sentences = [tree(GOOD), tree(raises)]
    values = feature_matrix(Window.of(sentences, Span(1, 5, 6)), model_files.default_pmi(), ("contains_sluice",))
    assert values.tolist() == [[0], [1]]
