import json

import pytest

from tests.helpers import rewritten
from tests.sample import SAMPLE, TUTORIAL


@pytest.mark.parametrize(
    "options, meant",
    [
        (["--where", "gerne=talk"], "'genre'"),
        (["--where", "genre=news,tlak"], "'talk'"),
        (["--where", "speaker=Landlord"], "'Landlady'"),
        (["--where", "genre=fiction"], "Choose from: news, talk."),
        (["--where", "age=9"], "usual ones here are genre, source"),
        (["--where", "genre=,"], "genre=talk,news"),
        (["--where", "year>2001"], "year=1990..1999"),
        (["--where", "year>=2001"], "year=1990..1999"),
        (["--governor", "knwo"], "'know'"),
        (["--governor", "knows"], "'know'"),
        (["--source", "nty"], "'nyt'"),
        (["--wh-type", "wyh"], "'why'"),
        (["--construction", "sprouted"], "'sprouting'"),
        (["--preposition", "swiping"], "'swiped'"),
        (["--sample", 2, "--stratify", "speker"], "'speaker'"),
    ],
)
def test_a_typo_gets_the_nearest_and_no_file(cli, study, tmp_path, options, meant):
    assert meant in cli("export", study, "--to", "csv", "-o", tmp_path / "x.csv", *options, status=2)
    assert not (tmp_path / "x.csv").exists()


def test_a_true_zero_is_no_typo(cli, study, tmp_path):
    def export(*options):
        return cli("export", study, "--to", "jsonl", "-o", tmp_path / "x", *options)

    assert "Did you mean 'idea'?" in export("--governor", "hide") and "Wrote 0" in export("--source", "wpb")
    assert export("--preposition", "swiped", "--where", "genre=news").startswith("Wrote 0")
    assert "'2004'" in export("--year", 2040) and "Choose from: afp, apw" in export("--source", "ltw")


def test_values_as_they_are_typed(cli, study, tmp_path):
    def named(sluices):
        return [row | {"remnant": "Why, then"} if row["speaker"] == "Son" else row for row in sluices]

    folder = rewritten(study, tmp_path / "out", "sluices", named)

    def values(column, *options):
        cli("export", folder, "--to", "jsonl", "-o", tmp_path / "x", *options)
        return {json.loads(line)[column] for line in (tmp_path / "x").read_text().splitlines()}

    assert values("speaker", "--where", "remnant=why, then") == {"Son"}
    assert values("preposition", "--preposition", "Pied piped,none") == {"pied-piped", None}
    assert values("antecedent_distance", "--where", "antecedent distance = 1..") == {1}
    assert values("doc_id", "--where", "date=2004-04-01..2004-07-30") == {"allotment", "station"}
    assert values("doc_id", "--where", "date=2004-04..2004-07") == {"allotment", "station"}
    assert (
        values("year", "--where", "date=2001-12..2003") == values("year", "--where", "date=2002,2003") == {2002, 2003}
    )
    assert values("speaker", "--where", "speaker=son", "--where", "speaker=guard") == {"Son", "Guard"}
    assert values("doc_id", "--search", "(all of them!)") == {"allotment"}


def test_typos_in_a_job(job, tmp_path):
    output = job("mine", SAMPLE, "-o", tmp_path, "--include-source", "afp,nty", "--exclude-type", "stroy")
    assert "source 'nty'. Did you mean 'nyt'?" in output and "Did you mean 'story'?" in output
    assert "source 'afp'" not in output
    output = job("mine", TUTORIAL / "talk.csv", "-o", tmp_path / "x", "--group-field", "converstion", status=2)
    assert "Did you mean 'conversation'?" in output
