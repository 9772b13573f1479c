import pytest

from miner.syntax.spelling import detokenize
from tests import sample
from tests.helpers import phrases, read_file, tree, treebank


def test_traces_and_function_tags(tmp_path):
    content = """( (S (NP-SBJ-1 (PRP I))
        (VP (VBP know) (SBAR (WHNP-2 (WP what)) (S-NOM=3 (NP-SBJ (PRP she)) (VP (VBD bought) (NP (-NONE- *T*-2))))))))
( (S (NP-SBJ (NN Nobody)) (VP (VBZ knows) (SBAR (WHADVP (WRB why)) (S (-NONE- *?*)))) (. .)))"""
    assert treebank(tmp_path, content)[1:] == (
        [[("what", "what", "overt", "buy")], [("why", "why", "embedded", "know")]],
        [],
    )
    assert (3, 5) in read_file(tmp_path / "x")[0][0][1][0].clauses.tolist()


def test_escaped_slashes_and_asterisks(tmp_path):
    (tmp_path / "x").write_text(r"( (S (NP (NNS Shares)) (VP (VBD rose) (NP (CD 1\/2) (SYM \*))) (. .)))")
    assert read_file(tmp_path / "x")[0][0][1][0].words() == ["Shares", "rose", "1/2", "*", "."]
    assert detokenize(["and\\/or", "1\\/2"]) == "and/or 1/2"  # as Gigaword's tokens reach a question


@pytest.mark.parametrize("separator", ["\n", "\n\n", " "])
def test_trees_give_what_gigaword_gives(tmp_path, separator):
    trees = sample.all_trees()
    assert treebank(tmp_path, separator.join(trees))[1:] == ([phrases(tree(brackets)) for brackets in trees], [])


@pytest.mark.parametrize("indent", ["", "  "])
def test_an_unbalanced_tree_costs_only_itself(tmp_path, indent):
    trees = [indent + brackets for brackets in sample.stories()[0][2]]
    _, sentences, problems = treebank(tmp_path, "\n".join([trees[0][:-1], *trees[1:]]))
    assert sentences[1:] == [phrases(tree(brackets)) for brackets in trees[1:]]
    assert ["Sentence 0" in problem.detail for problem in problems] == [True]
