"""This module reads Hansen and Søgaard's QA examples: a question, its answer, a sluice, and its full questions."""

import warnings
from collections import Counter
from typing import NamedTuple

import msgspec

from miner.antecedents.window import Span, Window
from miner.errors import MinerError
from miner.io.locations import Location
from miner.io.streams import InputFile, json_lines
from miner.parsing.base import Parser
from miner.syntax.sentences import ParsedToken
from miner.syntax.spelling import ALPHANUMERIC_WORD
from miner.text.boundaries import sentence_spans
from miner.text.tokenizer import rough_tokens
from miner.training.labels.windows import LabelledWindow

_MIN_AGREEMENT = 0.5  # for a line to count as the antecedent


class _QaRow(msgspec.Struct):
    id: str
    text: str
    questions: list[str | None]


class QaExample(NamedTuple):
    id: str
    lines: list[str]  # the last is the sluice
    questions: list[str]  # the sluice as people spelled it out

    def agreement(self, question: str) -> float:
        """Return the best word F1 between a question and those that people wrote."""
        words, references = _bag_of_words(question), map(_bag_of_words, self.questions)
        return max(2 * (words & reference).total() / (words.total() + reference.total()) for reference in references)


def _bag_of_words(text: str) -> Counter[str]:
    """Count the words except "do", which people's direct questions have and our embedded ones lack."""
    return Counter(word for word in ALPHANUMERIC_WORD.findall(text.lower()) if word not in ("do", "does", "did"))


def read_qa_examples(location: Location) -> list[QaExample]:
    """Return the records for which someone wrote a question. A text on one line is divided into its sentences."""
    examples = []
    for record in json_lines(InputFile(location, location.name), _QaRow):
        lines, questions = _lines(record.text.strip()), list(filter(None, record.questions))
        if len(lines) < 2:
            raise MinerError(
                f"{location}, record {record.id!r}, has nothing before its sluice: put that on a line before."
            )
        examples.append(QaExample(record.id, lines, questions))
    usable = [example for example in examples if example.questions]
    if not usable:
        raise MinerError(f"{location} has no record with `questions`: docs/training.md gives the form.")
    if left_out := len(examples) - len(usable):
        warnings.warn(f"{location} has records without `questions`, which are left out: {left_out:,}.", stacklevel=1)
    return usable


def _lines(text: str) -> list[str]:
    if "\n" in text:
        return text.splitlines()
    spans = sentence_spans(text)
    return [text[start:end].strip() for start, end in zip(spans.starts, spans.ends, strict=True)]


def qa_windows(examples: list[QaExample], parser: Parser) -> list[LabelledWindow]:
    """Label as the antecedent the line that agrees best with people's questions. Skip an example if none agrees."""
    lines = [line for example in examples for line in example.lines]
    sentences = iter(parser.parse([list(map(ParsedToken, rough_tokens(line))) for line in lines]))
    windows = []
    for example in examples:
        *before, sluice = example.lines
        turns = range(len(example.lines))
        window = Window.of([next(sentences) for _ in turns], Span(len(before), 0, 1), None, turns)
        agreements = [example.agreement(f"{sluice} {line}") for line in before]
        best = agreements.index(max(agreements))
        words = window.sentences[best].word_indices(0, len(window.sentences[best]))
        if words and agreements[best] >= _MIN_AGREEMENT:
            offset = int(window.flat.starts[best])
            antecedent = tuple(range(offset + words[0], offset + words[-1] + 1))
            # A bare "What?" is seldom a sluice, but after "Did he take anything? Yes." it is.
            is_doubtful = _bag_of_words(sluice) == {"what": 1} and "yes" not in _bag_of_words(before[-1])
            windows.append(LabelledWindow(example.id, window, None if is_doubtful else True, antecedent))
    return windows
