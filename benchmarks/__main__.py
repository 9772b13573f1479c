"""This module is the command behind `make bench`."""

import tempfile
from pathlib import Path

import click

from benchmarks import (
    agreement,
    detection,
    estimates,
    memory,
    questions,
    readers,
    running_text,
    scaling,
    selection,
    speed,
    start,
    variables,
)
from benchmarks.data import DATA, LABELS, require_data
from benchmarks.seed import write_seed

PARTS = (
    "running-text",
    "variables",
    "speed",
    "models",
    "readers",
    "start",
    "memory",
    "density",
    "scaling",
    "cores",
    "selection",
    "agreement",
    "detection",
    "questions",
    "estimates",
)
PARTS_WITH_SEED = ("speed", "models", "memory", "scaling", "cores")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--shard", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Your own .xml.gz shard.")
@click.option("--files-per-core", default=7, type=click.IntRange(2), help="Shards in the large corpus of `speed`.")
@click.option("--rounds", default=2, type=click.IntRange(1), help="How often each job is timed.")
@click.option(
    "--nltk-data", envvar="NLTK_DATA", type=Path, help="With Reuters, ABC and Brown unpacked, for `selection`."
)
def main(parts: tuple[str, ...], shard: Path | None, files_per_core: int, rounds: int, nltk_data: Path | None) -> None:
    """Run some benchmarks, or all. Use a quiet machine."""
    parts = parts or PARTS
    needs_seed = not shard and bool(set(parts) & set(PARTS_WITH_SEED))
    require_data(DATA, [*parts, "seed shard"] if needs_seed else parts)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        seed = shard or work / "seed.xml.gz"
        if needs_seed:
            write_seed(DATA, seed)
        if "running-text" in parts:
            running_text.measure(DATA)
        if "variables" in parts:
            variables.measure(DATA)
        if "speed" in parts:
            speed.measure_formats(DATA, seed, work, files_per_core, rounds)
        if "models" in parts:
            speed.measure_models(seed, work, files_per_core, rounds)
        if "readers" in parts:
            readers.measure(DATA, work)
        if "start" in parts:
            start.measure(work)
        if "memory" in parts:
            memory.measure_on_corpora(DATA, seed, work)
        if "density" in parts:
            memory.measure_on_dense_input(work)
        if "scaling" in parts:
            scaling.measure_shards(seed, work)
        if "cores" in parts:
            scaling.measure_cores(DATA, seed, work, files_per_core, rounds)
        if "selection" in parts and (nltk_data := nltk_data or selection.download_nltk_data(work)):
            selection.measure(nltk_data, DATA / LABELS, work)
        if "agreement" in parts:
            agreement.measure(DATA)
        if "detection" in parts:
            detection.measure(DATA)
        if "questions" in parts:
            questions.measure(DATA)
        if "estimates" in parts:
            estimates.measure(DATA, work)


main()
