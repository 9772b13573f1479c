import random
from collections import Counter
from pathlib import Path

import pytest

import miner
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.pipeline.quotation import Quotation
from miner.pipeline.scan import excerpts_of
from miner.pipeline.sluice import columns_of
from tests.helpers import read_sheet, rows
from tests.sample import TUTORIAL

TALK = "chat", "switchboard", "sidecar-json"
WORDS = "don't can't gonna (so) [sic] “well” it’s 3.5% $4 a/b U.S. e-mail -- … café 😀 O'Neil's \"no\" x,y".split()
TREES = """( (S (NP (PRP He)) (VP (VBD left) (PRN (-LRB- -LRB-) (RB again) (-RRB- -RRB-))) (. .)))
( (S (`` ``) (NP (PRP I)) (VP (VBP do) (RB n't) (VP (VB know) (SBAR (WHADVP (WRB why))))) (. .) ('' '')))"""
CONLLU = """1 He he PRON PRP _ 2 nsubj _ _
2 left leave VERB VBD _ 0 root _ _
3-4 outta _ _ _ _ _ _ _ _
3 out out ADP IN _ 5 case _ _
4 ta of ADP IN _ 5 case _ _
5 town town NOUN NN _ 2 obl _ _
6 . . PUNCT . _ 2 punct _ _

1-2 I'd _ _ _ _ _ _ _ _
1 I I PRON PRP _ 4 nsubj _ _
2 'd would AUX MD _ 4 aux _ _
3 not not PART RB _ 4 advmod _ _
4 say say VERB VB _ 0 root _ _
5 why why ADV WRB _ 4 ccomp _ SpaceAfter=No
6 ... ... PUNCT : _ 4 punct _ Gloss=x|SpaceAfter=No
7 sorry sorry INTJ UH _ 4 discourse _ _
8 ! ! PUNCT . _ 4 punct _ _
""".replace(" ", "\t")


@pytest.mark.parametrize("seed", range(15))
def test_quotes_and_marks_are_the_sources_own_characters(spacy_parser, seed):
    rng = random.Random(seed)
    noise = " ".join(rng.choices(WORDS, k=5))
    text = f"Someone said {noise} and left,\nbut I don't know {rng.choice(['why', 'who'])}."
    (sluice,) = miner.resolve(text, parser="spacy", model="fast", min_probability=0.1)
    quotation = Quotation.of(columns_of(sluice))
    assert text.replace("\n", " ").endswith(sluice.quote)
    assert "".join(run.text for run in quotation.segments(quotation.full_context)) == text.replace("\n", " ")
    for part in (sluice.remnant, *sluice.antecedent_pieces, *sluice.candidates):
        spelled = quotation.text_of((part.sentence, part.start, part.end))
        assert spelled == text[part.char_start : part.char_end].replace("\n", " ")


def test_parsed_input_is_quoted_as_it_was_written(job, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.mrg").write_text(TREES)
    (tmp_path / "in/b.conllu").write_text(CONLLU)
    job("parse", tmp_path / "in", "-o", tmp_path / "store")
    for source in ("in", "store"):
        job("resolve", tmp_path / source, "-o", tmp_path / f"{source}-out", "--min-probability", 0.1)
        assert rows(tmp_path / f"{source}-out/sluices", "quote_before", "quote") == [
            ("He left (again).", '"I don\'t know why."'),
            ("He left outta town.", "I'd not say why...sorry !"),
        ]


def test_each_speakers_words_are_counted(study):
    words = {}
    for row in read_sheet(TUTORIAL / "talk.csv"):
        words.setdefault(row["conversation"], Counter())[row["speaker"]] += len(row["text"].split())
    documents = rows(study / "documents", "doc_id", "speakers")
    assert {name: {row["speaker"]: row["tokens"] for row in shares} for name, shares in documents if shares} == words


def test_speakers_shares_add_up_in_every_format():
    files = find_inputs([str(Path(__file__).parents[2] / "formats" / name) for name in TALK])
    batches = read_corpus(files, ReadOptions())
    documents = [doc for batch in batches for doc in excerpts_of(batch, None, True).documents if doc.shares]
    assert len({document.file_name for document in documents}) == len(TALK)
    assert [sum(share.tokens for share in doc.shares) for doc in documents] == [doc.tokens for doc in documents]
