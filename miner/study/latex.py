"""Export sluices as numbered examples for the LaTeX package gb4e."""

import re
import unicodedata

import pyarrow as pa

from miner.io.outputs import Output
from miner.pipeline.quotation import Quotation, SluiceRow
from miner.study.export import BATCH_ROWS

_PREAMBLE = r"""% Compile this file as it is, or \input it in a paper that loads gb4e.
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
_POSTAMBLE = "\\endgroup\n\\endofexamples\n"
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
_ESCAPES = (
    {character: f"\\{name}{{}}" for character, name in _COMMANDS.items()}
    | {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # A command before might read it as an argument.
)
_LIGATURE = re.compile(r"([-–',’‘!?])(?=[-'’‘]|(?<=,),)")
_BREAK_POINT = re.compile(r"(?<=[_/])")  # A long id may be broken after these characters.
_ALWAYS_PRINTABLE = re.compile(r"[ -~À-ÖØ-öø-ÿ‘’“”–—…£]")


def escape_latex(text: str) -> str:
    """Return LaTeX that prints the text literally, without ligatures such as `--`."""
    return _LIGATURE.sub(r"\1{\\kern0pt}", "".join(map(_escape_character, unicodedata.normalize("NFC", text))))


def _escape_character(character: str) -> str:
    """Return LaTeX for one character. pdfLaTeX would stop at one that it lacks, so it prints the code point."""
    if _ALWAYS_PRINTABLE.match(character):
        return _ESCAPES.get(character, character)
    if not character.isprintable():
        return " " if character.isspace() else ""
    if_available = rf"\ifcsname\ifdefined\Umathchar relax\else u8:\detokenize{{{character}}}\fi\endcsname"
    return rf"{{{if_available} {character}\else[U+{ord(character):04X}]\fi}}"


def write_latex(sluices: pa.Table, output: Output) -> None:
    with output.writing() as stream:
        stream.write(_PREAMBLE.encode())
        for batch in sluices.to_batches(BATCH_ROWS):
            stream.write("".join(map(_example, batch.to_pylist())).encode())
        stream.write(_POSTAMBLE.encode())


def _example(row: SluiceRow) -> str:
    """Return an example that runs from the antecedent to the sluice, and has the label `ex:SLUICE_ID`."""
    quotation = Quotation.of(row)
    segments = [(escape_latex(text), role) for text, role in quotation.segments(quotation.minimal_context)]
    body = "".join(rf"\{role}{{{text}}}" if role else text for text, role in segments)
    source = ", ".join(str(row[name]) for name in ("source", "doc_id", "date") if row[name])
    source = r"\allowbreak{}".join(map(escape_latex, _BREAK_POINT.split(source)))
    label = rf"\label{{ex:{row['sluice_id']}}}"
    return f"\n\\begin{{exe}}\n\\ex{label} {body}\n\\examplesource{{{source}}}\n\\end{{exe}}\n"
