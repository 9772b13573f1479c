"""A parser in a process of its own, so that it loads while this one loads the model."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from miner.extras import block_imports
from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.syntax.sentences import Word


@contextmanager
def parser_apart(name: str) -> Iterator[Parser]:
    with ProcessPoolExecutor(1) as process:
        process.submit(_call, name, "tokenize", [])
        yield _Apart(name, process)


class _Apart(Parser):
    def __init__(self, name: str, process: ProcessPoolExecutor) -> None:
        self.name, self.process = name, process

    def tokenize(self, sentences: list[str]) -> list[list[tuple[int, int]]]:
        return self.process.submit(_call, self.name, "tokenize", sentences).result()

    def annotate(self, sentences: list[list[str]], spaces: list[list[bool]]) -> list[tuple[list[Word], str]]:
        return self.process.submit(_call, self.name, "annotate", sentences, spaces).result()


def _call(name: str, method: str, *arguments: Any) -> Any:
    with block_imports(*parsers.needless(name)):
        return getattr(parsers.load(name), method)(*arguments)
