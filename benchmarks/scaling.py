"""How `resolve` grows with shards and cores, and what that projects for all of Annotated Gigaword."""

from pathlib import Path

from benchmarks.harness import FAST, repeated, run_job

GIGAWORD_TOKENS = 4e9
FILES = 4


def scaling(seed: Path, work: Path) -> None:
    run_job("resolve", seed, work / "out", "--limit", "1")  # compiles the kernels
    runs = {
        (files, cores): run_job("resolve", repeated(seed, work / "many", files, 2), work / "out", *FAST, cores=cores)
        for files, cores in ((FILES, 2), (5 * FILES, 2), (10 * FILES, 2), (5 * FILES, 1))
    }
    print("\nresolve with fast, as the corpus grows")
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
    on_two = per_shard * GIGAWORD_TOKENS / (many.record["counts"]["tokens"] / (10 * FILES))
    print(
        f"Projection, not a measurement, for {GIGAWORD_TOKENS / 1e9:.0f} billion tokens: "
        f"{(start_up + on_two) / 60:.0f} minutes on 2 cores, {(start_up + on_two / 32) / 60:.1f} on 64"
    )
