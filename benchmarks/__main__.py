import tempfile
from pathlib import Path

import click

from benchmarks import annotated, density, detection, running_text, scaling, selection
from benchmarks.data import DATA, LABELS, require_data
from benchmarks.seed import write_seed

PARTS = ("running-text", "speed", "models", "memory", "density", "scaling", "selection", "detection")
ON_A_SHARD = ("speed", "models", "memory", "scaling")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--shard", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Your own .xml.gz shard.")
@click.option("--files-per-core", default=20, type=click.IntRange(2), help="The size of the corpus for `speed`.")
@click.option(
    "--nltk-data", envvar="NLTK_DATA", type=Path, help="With Reuters, ABC and Brown unpacked, for `selection`."
)
def main(parts: tuple[str, ...], shard: Path | None, files_per_core: int, nltk_data: Path | None) -> None:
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
            annotated.speed(seed, work, files_per_core)
        if "models" in parts:
            annotated.models(seed, work)
        if "memory" in parts:
            annotated.memory(seed, work)
        if "density" in parts:
            density.density(work)
        if "scaling" in parts:
            scaling.scaling(seed, work)
        if "selection" in parts and (nltk_data := nltk_data or selection.fetch(work)):
            selection.selection(nltk_data, DATA / LABELS, work)
        if "detection" in parts:
            detection.detection(DATA)


main()
