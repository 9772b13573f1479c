"""These tests check every feature of every candidate in one window."""

import ast
import inspect
import runpy
from fractions import Fraction

import pytest

from miner.antecedents.features import form, paper, position, sluice, span
from miner.antecedents.features.matrix import feature_matrix
from miner.antecedents.pmi import PmiTable
from miner.antecedents.window import Span, Window
from miner.models import model_files
from tests.helpers import tree

TREES = [
    "(S (NP (PRP I)) (VP (VBD left)) (. .))",
    """(S (`` ``) (S (NP (PRP We)) (VP (MD will) (RB not) (VP (VB sell) (NP (CD two) (NNS boats) (CC or) (NNS cars))
    (PP (IN in) (NP (NNP Ohio)))))) (, ,) ('' '') (NP (NNP Ada)) (VP (VBD said)) (. .))""",
    """(S (S (NP (PRP She)) (VP (VBZ thinks) (SBAR (IN that) (S (NP (NNS boats)) (VP (VBP sink)))))) (, ,) (CC but)
    (S (NP (PRP she)) (VP (VBD did) (RB n't) (VP (VB say) (SBAR (WDT which) (NNS boats))))) (. .))""",
    "(S (NP (PRP It)) (VP (VBD rained) (NP (NN yesterday))) (. .))",
]
CANDIDATES = [
    "I left",
    "We will not sell two boats or cars in Ohio , '' Ada said",
    "We will not sell two boats or cars in Ohio",
    "She thinks that boats sink , but she did n't say which boats",
    "She thinks that boats sink",
    "that boats sink",
    "boats sink",
    "she did n't say which boats",
    "It rained yesterday",
]
# A column for each candidate, or one value for all. Kinds are given by an example, or by - outside the sentence.
EXPECTED = """
distance                        7       6       5       4       3       2       1       0       1
follows                         0       0       0       0       0       0       0       1       1
contains_sluice                 0       0       0       0       0       0       0       1       0
is_dominated_by_sluice          0
sluice_in_parenthetical         0
sluice_in_coord_vp              0
coord_with_sluice               0       0       0       0       0       0       1       0       0
after_initial_sluice            0
immediate_after_initial_sluice  0
cand_in_parenthetical           0       1       0       1       1       0       0       1       0
cand_in_rel_clause              0       0       0       0       0       1       0       0       0
overlap                         0       1       1       1       1       1       1       0       0
wh_predicate                    0       0       0       0       0       1       1       0       0
locative_corr                   0       1       1       0       0       0       0       0       0
entity_corr                     0       1       1       1       1       1       1       0       1
temporal_corr                   0       0       0       0       0       0       0       0       1
which_corr                      0       2       2       1       1       1       1       0       1
sentences_beyond                1       0       0       0       0       0       0       0       1
fragment                        0
wh_kind                         6
is_root                         0
is_negated                      1
why_not                         0
pied_piped                      0
remnant_length                  2
governor_kind                   say
sluice_opener_kind              she
connector_kind                  but
after_sluice_kind               .
second_after_sluice_kind        -
words_before_sluice             6
verbs_before_sluice             2
words_after_sluice              0
sluice_clause_length            4
sluice_is_aside                 0
sluice_shares_subject           0
previous_length                 12
previous_end_kind               .
previous_verbs                  3
next_length                     4
home_length                     12
home_opener_kind                she
conversational                  2/175
sentence_offset                 -2      -1      -1      0       0       0       0       0       1
length                          2       12      10      12      5       3       2       6       3
words_before                    0       0       0       0       0       2       3       6       0
words_after                     0       0       2       0       7       7       7       0       0
share_of_sentence               1       1       10/12   1       5/12    3/12    2/12    6/12    1
holds_sluice                    0       0       0       1       0       0       0       1       0
gap_before_sluice               -1      -1      -1      -1      1       1       1       -1      -1
gap_after_sluice                -1
words_past_sluice               -1      -1      -1      0       -1      -1      -1      0       -1
is_host                         0       0       0       1       0       0       0       0       0
depth                           0       0       1       0       1       2       3       1       0
inner_clauses                   0       1       0       1       1       1       0       0       0
shares_start                    0       1       0       1       0       0       0       0       0
shares_end                      0       0       0       0       1       1       0       0       0
later_main_clauses              2       1       1       0       0       0       0       0       0
earlier_main_clauses            0       0       0       0       0       0       0       1       0
whole_sentence_kind             2       3       0       4       0       0       0       0       5
first_kind                      I       we      we      she     she     that    plural  she     it
second_kind                     tensed  modal   modal   tensed  tensed  plural  tensed  tensed  tensed
last_kind                       tensed  say     name    plural  tensed  tensed  tensed  plural  noun
before_kind                     -       -       -       -       -       tensed  that    but     -
second_before_kind              -       -       -       -       -       she     tensed  ,       -
after_kind                      .       .       ,       .       ,       ,       ,       .       .
second_after_kind               -       -       name    -       but     but     but     -       -
head_kind                       tensed  say     base    tensed  tensed  tensed  tensed  say     tensed
relation_kind                   0       0       9       0       0       9       9       16      0
above_kind                      -       -       say     -       -       tensed  tensed  tensed  -
above_reports                   0       0       1       0       0       2       2       2       0
subject_kind                    I       name    we      she     she     plural  plural  she     it
same_subject                    0       0       0       1       1       0       0       1       0
head_reports                    0       1       0       2       2       0       0       1       0
is_report                       0       1       0       1       1       0       0       1       0
has_complementizer              0       0       0       0       0       1       0       0       0
quoted                          0       2       1       0       0       0       0       0       0
finite_verbs                    1       2       1       2       2       1       1       0       1
commas                          0       1       0       1       0       0       0       0       0
clause_conjunctions             0       0       0       1       0       0       0       0       0
negations                       0       1       1       0       0       0       0       0       0
modals                          0       1       1       0       0       0       0       0       0
numbers                         0       1       1       0       0       0       0       0       0
has_correlate                   0       1       1       1       1       1       1       0       0
shared_words                    0       1       1       1       1       1       1       0       0
wh_words                        0
sentence_length                 2       12      12      12      12      12      12      12      3
sentence_end_kind               .
sentence_opener_kind            I       we      we      she     she     she     she     she     it
sentence_verbs                  1       3       3       4       4       4       4       4       1
"""
VALUES = {name: values for name, *values in map(str.split, EXPECTED.strip().splitlines())}
# The numbers of the kinds are part of every stored model.
KINDS = {"-": 0, "but": 1, "that": 9, "I": 14, "we": 15, "she": 17, "it": 19, ",": 24, ".": 31, "say": 36}
KINDS |= {"noun": 39, "plural": 40, "name": 41, "modal": 55, "tensed": 56, "base": 57}


@pytest.fixture(scope="module")
def window():
    return Window.of([tree(" ".join(brackets.split())) for brackets in TREES], Span(2, 11, 13))


def test_the_candidates(window):
    assert [window.sentences[n].string(start, end) for n, start, end in window.candidates] == CANDIDATES


@pytest.mark.parametrize("name", VALUES)
def test_a_feature(window, name):
    pmi = PmiTable.from_counts({"which": {"sink": 1}, "why": {"leave": 1}})
    expected = [KINDS[value] if value in KINDS else float(Fraction(value)) for value in VALUES[name]]
    actual = feature_matrix(window, pmi, (name,)).ravel().tolist()
    assert actual == pytest.approx(expected if len(expected) > 1 else expected * len(CANDIDATES))


def test_the_released_features_are_all_here_and_in_their_order():
    assert tuple(VALUES) == model_files.load("fast").clauses.feature_names


@pytest.mark.parametrize("module", [paper, sluice, position, form, span])
def test_a_module_sets_each_feature_that_it_declares_once_and_no_other(module):
    attributes = [node for node in ast.walk(ast.parse(inspect.getsource(module))) if isinstance(node, ast.Attribute)]
    targets = [node for node in attributes if isinstance(node.ctx, ast.Store)]
    assigned = [node.attr for node in targets if ast.unparse(node.value) == "row"]
    assert sorted(assigned) == sorted(module.FEATURES)


def test_a_features_name_cannot_be_used_again(monkeypatch):
    monkeypatch.setattr(position, "FEATURES", (*position.FEATURES, "commas"))
    with pytest.raises(NameError, match="'commas' is declared twice"):
        runpy.run_path(inspect.getfile(feature_matrix))
