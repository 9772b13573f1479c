import tempfile
from pathlib import Path

import click

from benchmarks import agreement, density, detection, questions, readers, running_text, scaling, selection, speed, start
from benchmarks.data import DATA, LABELS, require_data
from benchmarks.seed import write_seed

PARTS = (
    "running-text",
    "speed",
    "models",
    "readers",
    "start",
    "memory",
    "density",
    "scaling",
    "selection",
    "agreement",
    "detection",
    "questions",
)
ON_A_SHARD = ("speed", "models", "memory", "scaling")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--shard", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Your own .xml.gz shard.")
@click.option("--files-per-core", default=7, type=click.IntRange(2), help="Shards in the large corpus of `speed`.")
@click.option("--rounds", default=2, type=click.IntRange(1), help="How often `speed` and `models` time each job.")
@click.option(
    "--nltk-data", envvar="NLTK_DATA", type=Path, help="With Reuters, ABC and Brown unpacked, for `selection`."
)
def main(parts: tuple[str, ...], shard: Path | None, files_per_core: int, rounds: int, nltk_data: Path | None) -> None:
    """Run some benchmarks, or all. Use a quiet machine."""
    parts = parts or PARTS
    needs_seed = not shard and bool(set(parts) & set(ON_A_SHARD))
    require_data(DATA, [*parts, "seed shard"] if needs_seed else parts)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        seed = shard or work / "seed.xml.gz"
        if needs_seed:
            write_seed(DATA, seed)
        if "running-text" in parts:
            running_text.running_text(DATA, work)
        if "speed" in parts:
            speed.speed(DATA, seed, work, files_per_core, rounds)
        if "models" in parts:
            speed.models(seed, work, files_per_core, rounds)
        if "readers" in parts:
            readers.readers(DATA, work)
        if "start" in parts:
            start.start(work)
        if "memory" in parts:
            density.memory(seed, work)
        if "density" in parts:
            density.density(work)
        if "scaling" in parts:
            scaling.scaling(seed, work)
        if "selection" in parts and (nltk_data := nltk_data or selection.fetch(work)):
            selection.selection(nltk_data, DATA / LABELS, work)
        if "agreement" in parts:
            agreement.agreement(DATA)
        if "detection" in parts:
            detection.detection(DATA)
        if "questions" in parts:
            questions.questions(DATA)


main()
