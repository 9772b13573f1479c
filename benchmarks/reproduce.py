"""make reproduce"""

from pathlib import Path

import click

from benchmarks import anand_hardt


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    """Rewrite the tables of docs/reproduction.md from the labelled data in DATA."""
    anand_hardt.reproduce(data)


if __name__ == "__main__":
    main()
