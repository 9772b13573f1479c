"""Sluices as numbered examples for LaTeX's package gb4e."""

import re
import unicodedata
from typing import Any

import pyarrow as pa

from miner.io.outputs import Output
from miner.pipeline.quotation import Quotation

_START = r"""% Compile this file as it is, or \input it in a paper that loads gb4e.
% To change the look, define \remnant, \antecedent, \correlate, \speaker or \examplesource beforehand.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\endofexamples{}
\else
  \documentclass{article}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \usepackage{gb4e}
  \noautomath
  \def\endofexamples{\end{document}}
  \begin{document}
\fi
\begingroup
\providecommand{\remnant}[1]{\textbf{#1}}
\providecommand{\antecedent}[1]{\textit{#1}}
\providecommand{\correlate}[1]{\textbf{\textit{#1}}}
\providecommand{\speaker}[1]{#1}
\providecommand{\examplesource}[1]{\unskip\nobreak\hfil\penalty50\quad\null\nobreak\hfill{\small(#1)}}
\emergencystretch=6em
\ifdefined\Umathchar\else\fontencoding{T1}\selectfont\fi
"""
_END = "\\endgroup\n\\endofexamples\n"
_COMMANDS = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    '"': "textquotedbl",
    "`": "textasciigrave",
}
_SPELLINGS = (
    {character: f"\\{name}{{}}" for character, name in _COMMANDS.items()}
    | {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # or the command before might take it for its own
)
_LIGATURE = re.compile(r"([-–',’‘!?])(?=[-'’‘]|(?<=,),)")
_BREAK = re.compile(r"(?<=[_/])")  # where a long id may go on in the next line
_IN_EVERY_LATEX = re.compile(r"[ -~À-ÖØ-öø-ÿ‘’“”–—…£]")


def escaped(text: str) -> str:
    """Text that prints as it stands."""
    return _LIGATURE.sub(r"\1{\\kern0pt}", "".join(map(_spelled, unicodedata.normalize("NFC", text))))


def _spelled(character: str) -> str:
    """pdfLaTeX stops at a character that it lacks, so there it gets the character's number."""
    if _IN_EVERY_LATEX.match(character):
        return _SPELLINGS.get(character, character)
    if not character.isprintable():
        return " " if character.isspace() else ""
    is_known = rf"\ifcsname\ifdefined\Umathchar relax\else u8:\detokenize{{{character}}}\fi\endcsname"
    return rf"{{{is_known} {character}\else[U+{ord(character):04X}]\fi}}"


def write_latex(sluices: pa.Table, output: Output) -> None:
    with output.writing() as stream:
        stream.write(_START.encode())
        for batch in sluices.to_batches(10_000):
            stream.write("".join(map(_example, batch.to_pylist())).encode())
        stream.write(_END.encode())


def _example(row: dict[str, Any]) -> str:
    """From the antecedent to the sluice. It can be cited as \\ref{ex:SLUICE_ID}."""
    quotation = Quotation.of(row)
    runs = quotation.segments(quotation.near)
    text = "".join(rf"\{role}{{{escaped(words)}}}" if role else escaped(words) for words, role in runs)
    source = ", ".join(str(row[name]) for name in ("source", "doc_id", "date") if row[name])
    source = r"\allowbreak{}".join(map(escaped, _BREAK.split(source)))
    label = rf"\label{{ex:{row['sluice_id']}}}"
    return f"\n\\begin{{exe}}\n\\ex{label} {text}\n\\examplesource{{{source}}}\n\\end{{exe}}\n"
