import json
import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest
from bs4 import BeautifulSoup

import miner
from miner.runs.tables import SCHEMAS
from tests.helpers import rows

TEXT = "The pump broke\non Monday. “We don’t know why,” the owner said. It will be fixed, but nobody can say when."


@pytest.fixture(autouse=True)
def _parser(spacy_parser):
    pass


@pytest.mark.parametrize(
    "text", [TEXT, TEXT.upper(), TEXT.replace("\n", "\r\n"), TEXT.replace("“", "``").replace("”", "''")]
)
def test_offsets_point_into_the_text(text):
    sluices = miner.resolve(text, parser="spacy")
    spans = [(part.char_start, part.char_end) for sluice in sluices for part in (sluice.remnant, sluice.antecedent)]
    found = [" ".join(text[start:end].lower().split()) for start, end in spans]
    assert found == ["why", "the pump broke on monday", "when", "it will be fixed"]
    assert isinstance(sluices[0], miner.Sluice) and sluices[0].negated


def test_tokens_are_kept_as_they_are():
    (sluice,) = miner.resolve([["Prices", "rose", "-LRB-", "a lot", "-RRB-"], [], ["Why", "?"]], parser="spacy")
    assert (sluice.remnant.sentence, sluice.remnant.char_start, sluice.kind) == (2, None, "root")
    assert sluice.antecedent.text == "Prices rose -LRB- a\xa0lot"


def test_a_long_sentence_is_skipped_with_a_warning():
    with pytest.warns(UserWarning, match="Sentence 0 is skipped"):
        assert len(miner.resolve("It went on " * 200 + "and I don't know why. It broke. Why?", parser="spacy")) == 1


def test_wrong_calls():
    for name, value, message in [
        ("model", "x", "no model 'x'"),
        ("parser", "x", "no parser 'x'"),
        ("radius", -1, "negative"),
        ("min_probability", 50, "from 0 to 1"),
    ]:
        with pytest.raises(miner.MinerError, match=message):
            miner.resolve("Why?", **{name: value})


def test_many_texts_give_the_rows_that_a_job_gives(job, tmp_path, capsys):
    filler = "Nothing more happened that day. " * 4000  # so that there are several batches
    texts = {"a": TEXT, "b": "", "c": filler + TEXT, "d": filler, "e": "He left with someone. Who?"}
    (tmp_path / "x.jsonl").write_text("\n".join(json.dumps({"id": name, "text": text}) for name, text in texts.items()))
    job("resolve", tmp_path / "x.jsonl", "-o", tmp_path / "out", "--parser", "spacy", "--model", "fast")
    table = miner.resolve_many(texts, parser="spacy", model="fast")
    assert table.schema == SCHEMAS["sluices"] and "5/5" in capsys.readouterr().err
    columns = [name for name in table.column_names if name not in ("sluice_id", "shard")]
    found = [tuple(row.values()) for row in table.select(columns).to_pylist()]
    assert len(found) == 5 and found == rows(tmp_path / "out" / "sluices", *columns)


def test_many_texts_in_any_container(capsys):
    def ids(texts):
        return list(miner.resolve_many(texts, parser="spacy", as_frame=True, progress=False).doc_id)

    texts = ["No.", "It broke. Why?", [["It", "broke", "."], ["Why", "?"]]]
    assert ids(texts) == ids(iter(texts)) == ["1", "2"]
    assert ids(pa.chunked_array([texts[:2]])) == ["1"]
    assert ids(pd.Series(texts, index=[7, 8, 8])) == ["8", "8"] and ids([]) == []
    assert capsys.readouterr().err == ""
    for wrong, message in [(TEXT, "use `resolve`"), (pd.DataFrame({"text": texts}), "Series"), ([None], "'0' is None")]:
        with pytest.raises(miner.MinerError, match=message):
            ids(wrong)


def test_a_notebook_shows_the_marks_and_nothing_else():
    sluices = miner.resolve("Someone paid $5 & 3 < 4 isn't $6. I don't know who.", parser="spacy")
    page = BeautifulSoup(sluices._repr_html_(), "html.parser")
    assert page.text.startswith("Someone paid $5 & 3 < 4 isn't $6. I don't know who.")
    assert [page.find(title=role).text for role in ("remnant", "correlate")] == ["who", "Someone"]
    assert "&amp; 3 &lt;" in sluices[0]._repr_html_() == sluices._repr_html_()


def test_no_spark_is_imported():
    code = "import miner, sys; miner.resolve; sys.exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_show(cli):
    output = cli("show", "The pump broke. Nobody knows why.", "--parser", "spacy", "--model", "clstbef")
    assert output.splitlines() == [
        "Parser: spacy",
        "[why] in: Nobody knows why.",
        '  reason sluice, embedded under "know", negated; probability 1.00',
        "  1.  -1.00  The pump broke",
        "  2. -20.00  Nobody knows why",
        "  Antecedent: The pump broke",
        "  Question: why the pump broke",
        "  Construction: sprouting",
        "  Confidence 1.00. Against the runner-up: follows +10.00, contains_sluice +10.00, distance -1.00.",
    ]
