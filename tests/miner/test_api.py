import subprocess
import sys

import pytest

import miner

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


def test_no_spark_is_imported():
    code = "import miner, sys; miner.resolve; sys.exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_show(cli):
    output = cli("show", "The pump broke. Nobody knows why.", "--parser", "spacy", "--model", "clstbef")
    assert output.splitlines() == [
        "Parser: spacy",
        "[why] in: Nobody knows why .",
        '  reason sluice, embedded under "know", negated; probability 1.00',
        "  1.  -1.00  The pump broke",
        "  2. -20.00  Nobody knows why",
        "  Antecedent: The pump broke",
        "  Question: why the pump broke",
        "  Confidence 1.00. Against the runner-up: follows +10.00, contains_sluice +10.00, distance -1.00.",
    ]
