import tempfile
from pathlib import Path

import click

from benchmarks import annotated, density, detection, running_text, scaling
from benchmarks.harness import DATA, seed_shard

PARTS = ("speed", "models", "memory", "density", "scaling", "selection", "detection")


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
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if "speed" in parts:
            annotated.speed(seed_shard(work, shard), work, files_per_core)
        if "models" in parts:
            annotated.models(seed_shard(work, shard), work)
        if "memory" in parts:
            annotated.memory(seed_shard(work, shard), work)
        if "density" in parts:
            density.density(work)
        if "scaling" in parts:
            scaling.scaling(seed_shard(work, shard), work)
        if "selection" in parts and (nltk_data := nltk_data or running_text.fetch(work)):
            running_text.selection(nltk_data, DATA / "newswire" / "antecedents.jsonl", work)
        if "detection" in parts and DATA.exists():
            detection.detection(DATA)


main()
