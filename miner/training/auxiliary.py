"""The auxiliary tasks' data."""

from collections.abc import Sequence
from functools import cache

from miner.encoding import decode
from miner.errors import MinerError
from miner.reading.inputs import find_sources
from miner.reading.lines import lines
from miner.reading.streams import Source

Tagged = list[tuple[str, str]]  # a sentence's words with their labels
_FILES = {"pos": "*.conllu", "chunking": "chunk*", "ccg": "ccg*", "compression": "com*"}


@cache
def read_task(task: str, inputs: Sequence[str]) -> list[Tagged]:
    """Files are told by name. Parts of speech come from CoNLL-U; the others have a word and a label on each line."""

    def task_of(source: Source) -> str | None:
        name = source.location.name
        return (
            "pos"
            if ".conllu" in name
            else next((t for t, start in _FILES.items() if name.startswith(start[:-1])), None)
        )

    sentences = [s for source in find_sources(inputs) if task_of(source) == task for s in _read(source, task == "pos")]
    if not sentences:
        raise MinerError(f"There is no {task} data: give --auxiliary a folder with files named {_FILES[task]}.")
    return sentences


def _read(source: Source, conllu: bool) -> list[Tagged]:
    sentences: list[Tagged] = [[]]
    for number, line in enumerate(lines(source), 1):
        fields = decode(line).strip().split("\t" if conllu else None)
        if not line.strip():
            sentences.append([])
        elif conllu and not fields[0].isdigit():
            continue
        elif len(fields) < (5 if conllu else 2):
            raise MinerError(f"{source.location}, line {number}, lacks a word or its label: mend it.")
        else:
            sentences[-1].append(
                (fields[1], fields[3 if fields[4] == "_" else 4]) if conllu else (fields[0], fields[-1])
            )
    return [sentence for sentence in sentences if sentence]
