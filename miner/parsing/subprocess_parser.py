"""This module runs a parser in a subprocess, so that it loads while the main process loads the model."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.syntax.sentences import ParsedToken


@contextmanager
def parser_in_subprocess(name: str) -> Iterator[Parser]:
    with ProcessPoolExecutor(1, initializer=parsers.keep_torch_out) as process:
        process.submit(_call, name, "tokenize", [])
        yield _RemoteParser(name, process)


class _RemoteParser(Parser):
    def __init__(self, name: str, process: ProcessPoolExecutor) -> None:
        self.name, self.process = name, process

    def tokenize(self, sentences: list[str]) -> list[list[tuple[int, int]]]:
        return self.process.submit(_call, self.name, "tokenize", sentences).result()

    def annotate(self, sentences: list[list[str]], spaces: list[list[bool]]) -> list[tuple[list[ParsedToken], str]]:
        return self.process.submit(_call, self.name, "annotate", sentences, spaces).result()


def _call(name: str, method: str, *arguments: Any) -> Any:
    return getattr(parsers.load(name), method)(*arguments)
