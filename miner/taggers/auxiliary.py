"""This module reads the data of the auxiliary tagging tasks."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.io.streams import InputFile, lines

TaggedWords = list[tuple[str, str]]  # a sentence's words with their labels
_FILE_PATTERNS = {"pos": "*.conllu", "chunking": "chunk*", "ccg": "ccg*", "compression": "com*"}


@cache
def read_task(task: str, inputs: Sequence[str]) -> list[TaggedWords]:
    """Read the files named for a task: CoNLL-U for parts of speech, and otherwise a word and a label on each line."""
    files = [file for file in find_inputs(inputs) if _task_of(file.location.name) == task]
    sentences = [sentence for file in files for sentence in _read(file, task == "pos")]
    if not sentences:
        raise MinerError(f"There is no {task} data: give --auxiliary a folder with files named {_FILE_PATTERNS[task]}.")
    return sentences


def _task_of(name: str) -> str | None:
    return next((task for task, pattern in _FILE_PATTERNS.items() if fnmatchcase(name, f"{pattern}*")), None)


def _read(file: InputFile, is_conllu: bool) -> list[TaggedWords]:
    sentences: list[TaggedWords] = [[]]
    for number, line in enumerate(map(str.strip, lines(file)), 1):
        if not line:
            sentences.append([])
            continue
        try:
            sentences[-1] += _conllu_word(line) if is_conllu else _tagged_word(line)
        except ValueError as error:
            raise MinerError(f"{file.location}, line {number}, lacks a word or its label: mend it.") from error
    return [sentence for sentence in sentences if sentence]


def _conllu_word(line: str) -> TaggedWords:
    """Return a list of the line's word with its tag, or an empty one for a comment or a multiword token."""
    number, *columns = line.split("\t")
    if not number.isdigit():
        return []
    form, _, universal, penn = columns[:4]
    return [(form, universal if penn == "_" else penn)]


def _tagged_word(line: str) -> TaggedWords:
    word, *_, label = line.split()
    return [(word, label)]
