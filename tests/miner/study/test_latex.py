import string
import subprocess

import pytest

from tests.helpers import program, rewritten

PAPER = r"""\documentclass{article}\usepackage{lmodern}\usepackage{gb4e}
\newcommand{\remnant}[1]{<#1>}
\begin{document}Before. \input{x}\input{rates} After (\ref{ex:%s}).\end{document}"""
AWKWARD = [
    r"\input{x} \end{exe} 100% $5 & #1 a_b^c ^^5c ~ {} [sic] * <b> | `x` --- ,, '' !` " + '"so"',
    string.punctuation,
    " ".join(map(chr, range(0xC0, 0x100))),
    "ł € § 漢 😀",
]


def compiled(folder, name):
    for _ in range(2):
        command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", name]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
    text = subprocess.check_output([program("pdftotext"), "-layout", f"{name}.pdf", "-"], cwd=folder, text=True)
    return " ".join(text.replace("’", "'").split())


def test_an_example_has_its_marks_speakers_and_source(cli, study, tmp_path):
    cli("export", study, "--to", "latex", "-o", tmp_path / "x.tex", "--where", "speaker=Driver", "--wh-type", "who")
    assert (
        r"\speaker{Mechanic:} \correlate{Someone}\antecedent{ has changed the battery}. "
        "\\speaker{Driver:} I can't think \\remnant{who}.\n\\examplesource{garage, 2003-05-02}"
    ) in (tmp_path / "x.tex").read_text()


@pytest.mark.extended
def test_it_compiles_alone(cli, study, tmp_path):
    cli("export", study, "--to", "latex", "-o", tmp_path / "x.tex")
    assert "(29)" in compiled(tmp_path, "x")
    cli("export", study, "--to", "latex", "-o", tmp_path / "x.tex", "--year", 1066)
    assert "\\begin{exe}" not in (tmp_path / "x.tex").read_text()


@pytest.mark.extended
def test_in_a_paper_corpus_text_stays_text(cli, study, tmp_path):
    def awkward(sluices):
        row = next(row for row in sluices if row["speaker"] == "Son")
        more = {"context_speakers": ["[a_b]"] * len(row["context_speakers"]), "doc_id": "a_b#1"}
        return [
            row | more | {"sluice_id": f"s{n}"} | {name: f"{row[name]} {text}" for name in ("sentence_text", "quote")}
            for n, text in enumerate(AWKWARD)
        ]

    cli("export", rewritten(study, tmp_path / "out", "sluices", awkward), "--to", "latex", "-o", tmp_path / "x.tex")
    (tmp_path / "rates.tex").write_text(cli("rates", study, "--by", "genre", "wh_type", "--to", "latex"))
    (tmp_path / "paper.tex").write_text(PAPER % "s3")
    text = compiled(tmp_path, "paper")
    assert f"<Who with>? {AWKWARD[0]}" in text and AWKWARD[1] in text
    assert "(1) [a_b]: Your brother" in text and "(a_b#1, 2003-02-11)" in text
    assert "ł € § [U+6F22] [U+1F600]" in text and "talk whose 0 252" in text and "After (4)." in text
