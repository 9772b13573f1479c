"""How `mine` grows with shards and cores."""

from pathlib import Path

from benchmarks.harness import FAST, repeated, run_job

FILES = 4


def scaling(seed: Path, work: Path) -> None:
    run_job("mine", seed, work / "out", "--limit", "1")  # compiles the kernels
    runs = {
        (files, cores): run_job("mine", repeated(seed, work / "many", files, 2), work / "out", *FAST, cores=cores)
        for files, cores in ((FILES, 2), (5 * FILES, 2), (10 * FILES, 2), (5 * FILES, 1))
    }
    print("\nmine with fast, as the corpus grows")
    for (files, cores), run in runs.items():
        print(
            f"{files} shards, {cores} cores: {run.seconds:.1f} s; driver {run.driver_mb:.0f}, JVM {run.jvm_mb:.0f} MB"
        )
    few, some, many, alone = runs.values()
    early, late = (some.seconds - few.seconds) / (4 * FILES), (many.seconds - some.seconds) / (5 * FILES)
    per_shard = (many.seconds - few.seconds) / (9 * FILES)
    start_up = few.seconds - FILES * per_shard
    speed_up = (alone.seconds - start_up) / (some.seconds - start_up)
    print(f"A further shard costs {early:.2f} s, then {late:.2f} s, after a start-up of {start_up:.0f} s")
    print(f"Two cores against one, without start-up: {speed_up:.2f} times faster")
