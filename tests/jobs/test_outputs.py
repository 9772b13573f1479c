"""No command replaces a user's file without --force, or an input with it."""

import shutil
import stat

import pytest

from tests.release.test_release import SECOND
from tests.sample import SAMPLE

RUN, SHEET, LABELS = SECOND / "run", SECOND / "sheet.csv", SECOND / "labels.jsonl"
COMMANDS = {
    "csv": ["export", RUN, "--to", "csv", "-o"],
    "jsonl": ["export", RUN, "--to", "jsonl", "-o"],
    "latex": ["export", RUN, "--to", "latex", "-o"],
    "report": ["report", RUN, "-o"],
    "labels": ["review", RUN, SHEET, "--labels"],
    "model": ["train", LABELS, "--model", "clst", "-o"],
    "predictions": ["evaluate", LABELS, "--model", "clst", "--predictions"],
}
REFUSAL = "replace it with --force"


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


@pytest.mark.parametrize("kind", COMMANDS)
def test_only_our_own_untouched_output_of_the_same_kind_is_replaced(cli, spacy_parser, tmp_path, kind):
    file, command = tmp_path / "x", COMMANDS[kind]
    file.write_text("My paper")
    file.chmod(0o600)
    assert REFUSAL in cli(*command, file, status=2) and file.read_text() == "My paper"
    cli(*command, file, "--force")
    cli(*command, file)
    assert mode(file) == 0o600
    assert REFUSAL in cli(*COMMANDS["latex" if kind == "csv" else "csv"], file, status=2)
    file.write_bytes(edited := file.read_bytes().replace(b"e", b"a", 1))
    assert REFUSAL in cli(*command, file, status=2) and file.read_bytes() == edited


def test_an_input_is_never_replaced(job, spacy_parser, corpus, out, tmp_path):
    sheet, labels, model = (shutil.copy(file, tmp_path) for file in (SHEET, LABELS, SECOND / "models" / "clst.json"))
    job("mine", corpus, "-o", out, "--model", model)
    (tmp_path / "link").symlink_to(labels)
    for command in (
        ["train", labels, "--model", "clst", "-o", labels],
        ["train", labels, "--model", "clst", "-o", tmp_path / "link"],
        ["train", labels, "--model", "clst", "--pmi", out, "-o", out / "pmi" / "pmi-all.parquet"],
        ["evaluate", labels, "--model", model, "--predictions", model],
        ["review", RUN, sheet, "--labels", sheet],
        ["export", out, "--to", "csv", "-o", min(corpus.iterdir())],
        ["export", out, "--to", "csv", "-o", model],
        ["export", out, "--to", "jsonl", "-o", out / "mine.json"],
        ["report", out, "-o", min((out / "sluices").iterdir())],
    ):
        assert "inputs are never replaced" in job(*command, "--force", status=2)


def test_a_store_is_not_parsed_over_itself(job, tmp_path):
    store = shutil.copytree(SECOND / "store", tmp_path / "store")
    assert "inputs are never replaced" in job("parse", store / "parsed", "-o", store, "--force", status=2)


def test_a_model_named_like_the_record(job, tmp_path):
    model = shutil.copy(SECOND / "models" / "clst.json", tmp_path / "mine.json")
    before = model.read_bytes()
    assert "inputs are never" in job("mine", SAMPLE, "-o", tmp_path, "--model", model, "--force", status=2)
    assert REFUSAL in job("mine", SAMPLE, "-o", tmp_path, status=2)
    for command in (["pmi"], ["parse"], ["resolve", "--model", model]):
        job(*command, SAMPLE, "-o", tmp_path, "--force")
    assert model.read_bytes() == before


def test_a_runs_files_keep_their_modes_and_an_edited_record_stays(job, out):
    job("mine", SAMPLE, "-o", out, "--model", "fast")
    files = [out / "mine.json", *(out / "sluices").iterdir()]
    for file in files:
        file.chmod(0o640)
    job("mine", SAMPLE, "-o", out, "--model", "hillclimb")
    assert set(map(mode, files)) == {0o640}
    files[0].write_text(files[0].read_text().replace("{", '{"note": "for the paper",', 1))
    assert REFUSAL in job("mine", SAMPLE, "-o", out, status=2)


def test_a_file_named_like_a_checkpoint_stays(cli, tmp_path):
    (tmp_path / "x.checkpoint").write_text("My notes")
    assert REFUSAL in cli(*COMMANDS["model"], tmp_path / "x", status=2)


def test_an_empty_file_and_a_link_are_written_to(cli, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "link").symlink_to(tmp_path / "empty")
    for name in ("link", "link", "empty"):
        cli(*COMMANDS["csv"], tmp_path / name)
    assert (tmp_path / "link").is_symlink() and "sluice_id" in (tmp_path / "empty").read_text()


def test_an_export_for_brat_is_replaced_as_a_whole(cli, tmp_path):
    export = "export", RUN, "--to", "brat", "-o", tmp_path
    cli(*export)
    (tmp_path / "notes.txt").write_text("Mine")
    cli(*export, "--sample", 2)
    assert (len(list(tmp_path.glob("*.ann"))), len(list(tmp_path.glob("*.txt")))) == (2, 3)
    max(tmp_path.glob("*.ann")).write_text("")  # a reviewer has rejected the hit
    assert REFUSAL in cli(*export, status=2) and len(list(tmp_path.glob("*.ann"))) == 2
