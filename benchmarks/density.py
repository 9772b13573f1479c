"""A worker's memory, on ordinary input and on input that is little else than sluices."""

from pathlib import Path

from benchmarks.harness import FAST, repeated, run_job
from miner.parsing import parsers

SLUICES = 5_000
_TREES = """(S (NP (NN Pump) (CD {n})) (VP (VBD broke)) (. .))
(S (NP (NN Nobody)) (VP (VBZ knows) (SBAR (WHADVP (WRB why)))) (. .))
"""
_TEXT = "Pump {n} broke. Nobody knows why. "


def memory(seed: Path, work: Path) -> None:
    print("\nPeak memory of a worker in `mine`")
    for model in ("fast", "best"):
        runs = (
            run_job("mine", repeated(seed, work / "one", 1, n), work / "out", "--model", model, cores=1)
            for n in (1, 10)
        )
        small, large = (run.worker_mb for run in runs)
        print(f"{model}: {small:.0f} MB, and {large:.0f} MB on a shard ten times larger")


def density(work: Path) -> None:
    print("\nPeak memory of a worker in `mine --model fast`, on one file with a sluice in every other sentence")
    for name, pattern in (("trees", _TREES), ("text", _TEXT)):
        if name == "text" and not parsers.PARSERS["spacy"].installed():
            continue
        for size in (SLUICES, 10 * SLUICES):
            (work / name).write_text("".join(pattern.format(n=n) for n in range(size)))
            run = run_job("mine", work / name, work / "out", "--parser", "spacy", *FAST)
            if run.record["counts"]["sluices"] != size:
                raise SystemExit(f"Not all of the {size:,} sluices in the {name} were found.")
            print(f"{name}, {size:,} sluices: {run.worker_mb:.0f} MB")
