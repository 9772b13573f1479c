import re

import pytest

from miner.syntax.spelling import written
from tests import shards
from tests.helpers import phrases, read_file, tree

CONLLU = """# newdoc id = first
# text = I don't know why.
1	I	I	PRON	PRP	_	4	nsubj	_	_
2-3	don't	_	_	_	_	_	_	_	_
2	do	do	AUX	VBP	_	4	aux	_	_
3	n't	not	PART	RB	_	4	advmod	_	_
4	know	know	VERB	VB	VerbForm=Inf	0	root	_	_
5	why	why	ADV	WRB	_	4	ccomp	_	_
5.1	left	leave	VERB	VBD	_	_	_	4:ccomp	_
6	.	.	PUNCT	.	_	4	punct	_	_

# newdoc id = second
1	Who	who	PRON	WP	_	2	nsubj	_	_
2	called	call	VERB	VBD	Mood=Ind	0	root	_	_

"""
FOUND = [[("why", "why", "embedded", "know")], [("Who", "who", "overt", "call")]]


def found(tmp_path, content):
    (tmp_path / "x").write_text(content, newline="")
    documents, problems = read_file(tmp_path / "x")
    return [doc_id for doc_id, _ in documents], [phrases(s) for _, own in documents for s in own], problems


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.replace("# newdoc id", "\ufeff# newdoc_id"),
        lambda text: re.sub(r"\tVB\w?\t", "\tV\t", text),  # a treebank's own tags
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "  "),
        lambda text: text.replace("\n\n", "\n").rstrip(),
        lambda text: re.sub(r"(?m)^(\d\t\S+\t)\S+(\t\S+\t)\S+", r"\1_\2_", text),  # no lemmas, no Penn tags
    ],
)
def test_conllu(tmp_path, change):
    assert found(tmp_path, change(CONLLU)) == (["first", "second"], FOUND, [])


def test_conllu_without_newdoc_is_one_document(tmp_path):
    assert found(tmp_path, re.sub("# newdoc.*\n", "", CONLLU)) == (["x"], FOUND, [])


def test_a_damaged_conllu_sentence_is_listed(tmp_path):
    _, sentences, problems = found(tmp_path, CONLLU.replace("4\tccomp", "9\tccomp"))
    assert (sentences, [problem.doc_id for problem in problems]) == ([[], FOUND[1]], ["first"])


def test_traces_and_function_tags(tmp_path):
    content = """( (S (NP-SBJ-1 (PRP I))
        (VP (VBP know) (SBAR (WHNP-2 (WP what)) (S-NOM=3 (NP-SBJ (PRP she)) (VP (VBD bought) (NP (-NONE- *T*-2))))))))
( (S (NP-SBJ (NN Nobody)) (VP (VBZ knows) (SBAR (WHADVP (WRB why)) (S (-NONE- *?*)))) (. .)))"""
    assert found(tmp_path, content)[1:] == (
        [[("what", "what", "overt", "buy")], [("why", "why", "embedded", "know")]],
        [],
    )
    assert [3, 5] in read_file(tmp_path / "x")[0][0][1][0].clauses.tolist()


def test_escaped_slashes_and_asterisks(tmp_path):
    (tmp_path / "x").write_text(r"( (S (NP (NNS Shares)) (VP (VBD rose) (NP (CD 1\/2) (SYM \*))) (. .)))")
    assert read_file(tmp_path / "x")[0][0][1][0].words() == ["Shares", "rose", "1/2", "*", "."]
    assert written(["and\\/or", "1\\/2"]) == "and/or 1/2"  # as Gigaword's tokens reach a question


@pytest.mark.parametrize("joint", ["\n", "\n\n", " "])
def test_trees_give_what_gigaword_gives(tmp_path, joint):
    trees = [brackets for _, _, own in shards.stories() for brackets in own]
    assert found(tmp_path, joint.join(trees))[1:] == ([phrases(tree(brackets)) for brackets in trees], [])


@pytest.mark.parametrize("indent", ["", "  "])
def test_an_unbalanced_tree_costs_only_itself(tmp_path, indent):
    trees = [indent + brackets for brackets in shards.stories()[0][2]]
    _, sentences, problems = found(tmp_path, "\n".join([trees[0][:-1], *trees[1:]]))
    assert sentences[1:] == [phrases(tree(brackets)) for brackets in trees[1:]]
    assert ["Sentence 0" in problem.detail for problem in problems] == [True]
