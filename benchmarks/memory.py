"""Measure a worker's memory, on ordinary input and on input that consists almost wholly of sluices."""

from pathlib import Path

from benchmarks.harness import FAST_WITH_SPACY, repeat_shard, run_job
from miner.parsing import parsers

SLUICES = 5_000
_TREES = """(S (NP (NN Pump) (CD {n})) (VP (VBD broke)) (. .))
(S (NP (NN Nobody)) (VP (VBZ knows) (SBAR (WHADVP (WRB why)))) (. .))
"""
_TEXT = "Pump {n} broke. Nobody knows why. "


def measure_on_gigaword(seed: Path, work: Path) -> None:
    print("\nPeak memory of a worker in `mine`")
    for model in ("fast", "best"):
        runs = (
            run_job("mine", repeat_shard(seed, work / "one", 1, n), work / "out", "--model", model, cores=1)
            for n in (1, 10)
        )
        small, large = (run.worker_mb for run in runs)
        print(f"{model}: {small:.0f} MB, and {large:.0f} MB on a shard ten times larger")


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
