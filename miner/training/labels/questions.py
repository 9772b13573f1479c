"""Hansen and Søgaard's sluices: a question, its answer, a sluice, and the full questions that people wrote for it."""

import re
import warnings
from collections import Counter
from typing import NamedTuple

import msgspec

from miner.antecedents.window import Span, Window
from miner.errors import MinerError
from miner.io.locations import Location
from miner.io.streams import InputFile, json_lines
from miner.parsing.base import Parser
from miner.syntax.sentences import Word
from miner.syntax.spelling import rough_tokens
from miner.text.boundaries import sentence_spans
from miner.training.labels.windows import LabelledWindow

_WORD = re.compile(r"[^\W_]+")


class _Record(msgspec.Struct):
    id: str
    text: str
    questions: list[str | None]


class Quiz(NamedTuple):
    id: str
    lines: list[str]  # the last is the sluice
    questions: list[str]

    def agreement(self, question: str) -> float:
        """Word F1 with the nearest of the people's questions. Theirs are direct, so "do" is left out."""
        ours, theirs = _bag(question), map(_bag, self.questions)
        return max(2 * (ours & own).total() / (ours.total() + own.total()) for own in theirs)


def _bag(text: str) -> Counter[str]:
    return Counter(word for word in _WORD.findall(text.lower()) if word not in ("do", "does", "did"))


def read_quizzes(location: Location) -> list[Quiz]:
    """Return the records for which someone wrote a question. A text on one line is divided into its sentences."""
    quizzes, unanswered = [], 0
    for record in json_lines(InputFile(location, location.name), _Record):
        lines, questions = _lines(record.text.strip()), list(filter(None, record.questions))
        if len(lines) < 2:
            raise MinerError(
                f"{location}, record {record.id!r}, has nothing before its sluice: put that on a line before."
            )
        quizzes += [Quiz(record.id, lines, questions)] if questions else []
        unanswered += not questions
    if not quizzes:
        raise MinerError(f"{location} has no record with `questions`: docs/training.md gives the form.")
    if unanswered:
        warnings.warn(f"{location} has records without `questions`, which are left out: {unanswered:,}.", stacklevel=1)
    return quizzes


def _lines(text: str) -> list[str]:
    if "\n" in text:
        return text.splitlines()
    spans = sentence_spans(text)
    return [text[start:end].strip() for start, end in zip(spans.starts, spans.ends, strict=True)]


def marked_quizzes(quizzes: list[Quiz], parser: Parser) -> list[LabelledWindow]:
    """The antecedent is taken to be the line that shares most with what people wrote."""
    sentences = iter(parser.parse([list(map(Word, rough_tokens(line))) for quiz in quizzes for line in quiz.lines]))
    marked = []
    for quiz in quizzes:
        *before, sluice = quiz.lines
        window = Window.of([next(sentences) for _ in (*before, sluice)], Span(len(before), 0, 1))
        agreements = [quiz.agreement(f"{sluice} {line}") for line in before]
        best = agreements.index(max(agreements))
        places = window.sentences[best].word_places(0, len(window.sentences[best]))
        if places and agreements[best] >= 0.5:
            first = int(window.flat.starts[best])
            # A bare "What?" is seldom a sluice, but after "Did he take anything? Yes." it is.
            is_sure = _bag(sluice) != {"what": 1} or "yes" in _bag(before[-1])
            words = tuple(range(first + places[0], first + places[-1] + 1))
            marked.append(LabelledWindow(quiz.id, window, is_sure or None, words))
    return marked
