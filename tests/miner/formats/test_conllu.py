import re

import pytest

from tests.helpers import treebank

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
PHRASES = [[("why", "why", "embedded", "know")], [("Who", "who", "overt", "call")]]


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
    assert treebank(tmp_path, change(CONLLU)) == (["first", "second"], PHRASES, [])


def test_conllu_without_newdoc_is_one_document(tmp_path):
    assert treebank(tmp_path, re.sub("# newdoc.*\n", "", CONLLU)) == (["x"], PHRASES, [])


def test_a_damaged_conllu_sentence_is_listed(tmp_path):
    _, sentences, problems = treebank(tmp_path, CONLLU.replace("4\tccomp", "9\tccomp"))
    assert (sentences, [problem.doc_id for problem in problems]) == ([[], PHRASES[1]], ["first"])
