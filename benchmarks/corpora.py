"""The corpora that `speed` times, each in a small and a large size."""

import gzip
import json
import shutil
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import RUNNING_TRAIN, TREEBANKS
from benchmarks.harness import CORES, SAMPLE, repeated
from miner.formats.inputs import find_inputs
from miner.io.streams import lines

SMALL_FILES = 10_000
_SMALL_FILE_CHARACTERS = 2500


class Sizes(NamedTuple):
    small: Path
    large: Path

    @property
    def files(self) -> list[Path]:
        """Of the large size."""
        return sorted(self.large.glob("[!.]*"))


def copies(shard: Path, folder: Path, files_per_core: int, in_a_file: int = 1) -> Sizes:
    """One file for each core, and so many."""
    small = repeated(shard, folder / "small", CORES, in_a_file)
    return Sizes(small, repeated(shard, folder / "large", CORES * files_per_core, in_a_file))


def treebank(data: Path, ending: str, work: Path) -> Path:
    """All of GUM, in one file."""
    content = b"".join(
        gzip.decompress(file.read_bytes()) for file in sorted((data / TREEBANKS).glob(f"gum_*.{ending}.gz"))
    )
    (work / f"gum.{ending}.gz").write_bytes(gzip.compress(content, 6))
    return work / f"gum.{ending}.gz"


def news(data: Path) -> Iterator[str]:
    """Articles as JSON lines. They come round again only after 17 million words, so that no cache is flattered."""
    return cycle(list(lines(find_inputs([str(data / RUNNING_TRAIN / "news*")])[0])))


def articles(source: Iterator[str], folder: Path, count: int) -> Sizes:
    """The next ones, in a file for each core. The small size has a twentieth as many."""
    sizes = Sizes(folder / "small", folder / "large")
    for place, each in zip(sizes, (count // 20 // CORES, count // CORES), strict=True):
        place.mkdir(parents=True, exist_ok=True)
        for n in range(CORES):
            content = "".join(f"{line}\n" for line in islice(source, each))
            (place / f"{n}.jsonl.gz").write_bytes(gzip.compress(content.encode(), 6))
    return sizes


def mixed(source: Iterator[str], treebanks: Sequence[Path], folder: Path) -> Path:
    """A little of each format for every core."""
    place = articles(source, folder, 20 * CORES).large
    for file, n in product([*treebanks, *SAMPLE.iterdir()], range(CORES)):
        shutil.copy(file, place / f"{n}-{file.name}")
    return place


def text_files(source: Iterator[str], folder: Path) -> tuple[Sizes, Sizes]:
    """The openings of articles, in a file each and in ten files. The small size has a tenth of them."""
    openings = (json.loads(line)["text"][:_SMALL_FILE_CHARACTERS] for line in islice(source, SMALL_FILES))
    texts = [opening.rsplit(None, 1)[0] + ".\n" for opening in openings]
    tenth = texts[: SMALL_FILES // 10]
    many = Sizes(_written(tenth, folder / "many small", len(tenth)), _written(texts, folder / "many large", len(texts)))
    return many, Sizes(_written(tenth, folder / "ten small", 10), _written(texts, folder / "ten large", 10))


def _written(texts: Sequence[str], folder: Path, files: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for n in range(files):
        (folder / f"{n:05}.txt").write_text("\n".join(texts[n::files]))
    return folder
