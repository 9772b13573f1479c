import pytest

from miner.training.labels.files import read_labels

TEXT = "The sales rep.\nhas left .\nNobody knows how\nsoon .\n"
SLUICE = "T1\tSluice 39 42\thow\n"


def read(tmp_path, annotations):
    (tmp_path / "x.txt").write_text(TEXT)
    (tmp_path / "x.ann").write_text(annotations)
    return read_labels([str(tmp_path)]).records[0]


def texts(record):
    return [" ".join(record.sentences[n][start:end]) for n, start, end in (record.remnant, *record.gold)]


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        (SLUICE + "T2\tAntecedent 4 14;15 23\tsales rep. has left", ["how", "sales rep. has left"]),
        (SLUICE + "T2\tAntecedent 0 3;4 9\tThe sales", ["how", "The sales"]),
        (SLUICE + "T2\tAntecedent 4 9;15 23\tsales has left", ["how", "sales", "has left"]),
        ("T1\tSluice 39 42;43 47\thow soon\nT2\tAntecedent 19 23\tleft", ["how soon", "left"]),
    ],
)
def test_fragments_are_one_mark_unless_words_part_them(tmp_path, marks, expected):
    assert texts(read(tmp_path, marks)) == expected


@pytest.mark.parametrize(
    ("notes", "month"),
    [
        ("#1\tAnnotatorNotes T1\t2001-03-04 AFP_1\n#2\tAnnotatorNotes T2\t2024-05-06 checked", "200103"),
        ("#1\tAnnotatorNotes T1\tundated x.txt\n#2\tAnnotatorNotes T2\t2024-05-06 checked", None),
        ("#1\tAnnotatorNotes T2\t2024-05-06 checked", None),
    ],
)
def test_in_the_first_releases_files_only_our_own_note_gives_the_month(tmp_path, notes, month):
    assert read(tmp_path, f"{SLUICE}T2\tAntecedent 19 23\tleft\n{notes}").month == month
