"""Write the corpora that `speed` times, most of them in a small and a large size."""

import gzip
import json
import shutil
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import RUNNING_TRAIN, TREEBANKS
from benchmarks.harness import CORES, SAMPLE, repeat_shard
from miner.formats.inputs import find_inputs
from miner.io.streams import lines

SMALL_FILES = 10_000
_SMALL_FILE_CHARACTERS = 2500


class CorpusPair(NamedTuple):
    small: Path
    large: Path

    @property
    def large_files(self) -> list[Path]:
        return sorted(self.large.glob("[!.]*"))


def copies(shard: Path, folder: Path, files_per_core: int, copies_per_file: int = 1) -> CorpusPair:
    """Repeat a shard. The small corpus has one file for each core, and the large one has `files_per_core`."""
    small = repeat_shard(shard, folder / "small", CORES, copies_per_file)
    return CorpusPair(small, repeat_shard(shard, folder / "large", CORES * files_per_core, copies_per_file))


def treebank(data: Path, suffix: str, work: Path) -> Path:
    """Concatenate all of GUM's files with this suffix, and return the new file."""
    files = sorted((data / TREEBANKS).glob(f"gum_*.{suffix}.gz"))
    content = b"".join(gzip.decompress(file.read_bytes()) for file in files)
    (work / f"gum.{suffix}.gz").write_bytes(gzip.compress(content, 6))
    return work / f"gum.{suffix}.gz"


def news(data: Path) -> Iterator[str]:
    """Yield articles as JSON lines, endlessly. They repeat only after 17 million words, so caches gain little."""
    return cycle(list(lines(find_inputs([str(data / RUNNING_TRAIN / "news*")])[0])))


def articles(source: Iterator[str], folder: Path, count: int) -> CorpusPair:
    """Write the next `count` articles, in one file for each core. The small corpus has a twentieth as many."""
    pair = CorpusPair(folder / "small", folder / "large")
    for corpus, per_file in zip(pair, (count // 20 // CORES, count // CORES), strict=True):
        corpus.mkdir(parents=True, exist_ok=True)
        for n in range(CORES):
            content = "".join(f"{line}\n" for line in islice(source, per_file))
            (corpus / f"{n}.jsonl.gz").write_bytes(gzip.compress(content.encode(), 6))
    return pair


def mixed(source: Iterator[str], treebanks: Sequence[Path], folder: Path) -> Path:
    """Write a little of each format for every core, to warm the workers up."""
    corpus = articles(source, folder, 20 * CORES).large
    for file, n in product([*treebanks, *SAMPLE.iterdir()], range(CORES)):
        shutil.copy(file, corpus / f"{n}-{file.name}")
    return corpus


def text_files(source: Iterator[str], folder: Path) -> tuple[CorpusPair, CorpusPair]:
    """Write the openings of articles twice: one to a file, and all in ten files. The small corpora have a tenth."""
    openings = (json.loads(line)["text"][:_SMALL_FILE_CHARACTERS] for line in islice(source, SMALL_FILES))
    texts = [opening.rsplit(None, 1)[0] + ".\n" for opening in openings]
    tenth = texts[: SMALL_FILES // 10]
    many = _write(tenth, folder / "many small", len(tenth)), _write(texts, folder / "many large", len(texts))
    ten = _write(tenth, folder / "ten small", 10), _write(texts, folder / "ten large", 10)
    return CorpusPair(*many), CorpusPair(*ten)


def _write(texts: Sequence[str], folder: Path, files: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for n in range(files):
        (folder / f"{n:05}.txt").write_text("\n".join(texts[n::files]))
    return folder
