"""Measure a worker's memory, on ordinary input and on input that consists almost wholly of sluices."""

import gzip
from itertools import islice, product
from pathlib import Path

from benchmarks import corpora
from benchmarks.harness import FAST_WITH_SPACY, SPACY, repeat_shard, run_job
from benchmarks.pages import markdown, publish
from miner.parsing import parsers

SLUICES = 5_000
_ARTICLES = 4000
_TREES = """(S (NP (NN Pump) (CD {n})) (VP (VBD broke)) (. .))
(S (NP (NN Nobody)) (VP (VBZ knows) (SBAR (WHADVP (WRB why)))) (. .))
"""
_TEXT = "Pump {n} broke. Nobody knows why. "


def measure_on_corpora(data: Path, seed: Path, work: Path) -> None:
    """Mine one shard of each kind on one core, and then a shard that is ten times as large."""
    news = work / "news.jsonl.gz"
    news.write_bytes(gzip.compress("".join(f"{line}\n" for line in islice(corpora.news(data), _ARTICLES)).encode(), 6))
    rows = []
    for (name, shard), model in product({"Annotated Gigaword": seed, "text": news}.items(), ("fast", "best")):
        folders = (repeat_shard(shard, work / "one", 1, copies) for copies in (1, 10))
        runs = (run_job("mine", folder, work / "out", "--model", model, *SPACY, cores=1) for folder in folders)
        rows.append([name, f"`{model}`", *(f"{run.worker_mb:.0f}" for run in runs)])
    publish(
        "performance.md", "memory", markdown(["corpus", "model", "MB on 4 million words", "on ten times as many"], rows)
    )


def measure_on_dense_input(work: Path) -> None:
    print("\nPeak memory of a worker in `mine --model fast`, on one file with a sluice in every other sentence")
    for name, template in (("trees", _TREES), ("text", _TEXT)):
        if name == "text" and not parsers.PARSERS["spacy"].installed():
            continue
        for size in (SLUICES, 10 * SLUICES):
            (work / name).write_text("".join(template.format(n=n) for n in range(size)))
            run = run_job("mine", work / name, work / "out", *FAST_WITH_SPACY)
            if run.record["counts"]["sluices"] != size:
                raise SystemExit(f"Not all of the {size:,} sluices in the {name} were found.")
            print(f"{name}, {size:,} sluices: {run.worker_mb:.0f} MB")
