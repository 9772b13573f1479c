"""Measure how the time and memory of `mine` change with the number of shards and of cores."""

from pathlib import Path

from benchmarks.harness import FAST, repeat_shard, run_job

FILES = 4


def measure(seed: Path, work: Path) -> None:
    run_job("mine", seed, work / "out", "--limit", "1")  # compiles the kernels
    runs = {
        (files, cores): run_job("mine", repeat_shard(seed, work / "many", files, 2), work / "out", *FAST, cores=cores)
        for files, cores in ((FILES, 2), (5 * FILES, 2), (10 * FILES, 2), (5 * FILES, 1))
    }
    print("\nmine with fast, as the corpus grows")
    for (files, cores), run in runs.items():
        memory = f"driver {run.driver_mb:.0f}, JVM {run.jvm_mb:.0f} MB"
        print(f"{files} shards, {cores} cores: {run.seconds:.1f} s; {memory}")
    small, medium, large, one_core = runs.values()
    early = (medium.seconds - small.seconds) / (4 * FILES)
    late = (large.seconds - medium.seconds) / (5 * FILES)
    per_shard = (large.seconds - small.seconds) / (9 * FILES)
    start_up = small.seconds - FILES * per_shard
    speed_up = (one_core.seconds - start_up) / (medium.seconds - start_up)
    print(f"A further shard costs {early:.2f} s, then {late:.2f} s, after a start-up of {start_up:.0f} s")
    print(f"Two cores against one, without start-up: {speed_up:.2f} times faster")
