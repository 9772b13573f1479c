"""Measure what the prefilter saves and loses by selecting sentences before parsing, on Reuters, ABC news and Brown."""

import json
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.harness import CORES, FAST, Measurement, run_job
from miner.extras import conda_client
from miner.io.decoding import decode_lines
from miner.syntax.spelling import detokenize

WORDS_PER_PLANTED = 100_000  # labelled sluices are added to the corpus at about newswire's rate


def download_nltk_data(work: Path) -> Path | None:
    """Install conda-forge's nltk_data and return its folder, or return None if there is no conda client."""
    client = conda_client()
    if not client:
        print("\nSkipping `selection`: set NLTK_DATA to a folder with Reuters, ABC and Brown, or install micromamba.")
        return None
    subprocess.run([client, "create", "-y", "-q", "-p", work / "nltk", "-c", "conda-forge", "nltk_data"], check=True)
    return next((work / "nltk").rglob("corpora")).parent


def _documents(nltk_data: Path) -> Iterator[tuple[str, str]]:
    """Yield the id and the text of each document."""
    corpora = nltk_data / "corpora"
    for file in sorted((corpora / "reuters").glob("t*/*")):
        yield f"reuters-{file.name}", decode_lines(file.read_bytes())
    for name in ("rural", "science"):
        for n, story in enumerate(re.split(r"\n\s*\n", decode_lines((corpora / "abc" / f"{name}.txt").read_bytes()))):
            yield f"abc-{name}-{n}", story
    for file in sorted((corpora / "brown").glob("c[a-r][0-9][0-9]")):
        lines = ([token.rpartition("/")[0] for token in line.split()] for line in file.read_text().splitlines())
        text = "\n".join(detokenize(tokens) for tokens in lines if tokens)
        yield f"brown-{file.name}", re.sub(r"([?!;])\1", r"\1", text)  # Brown doubles these punctuation marks


def _write(folder: Path, texts: list[tuple[str, str]], copies: int = 1) -> Path:
    folder.mkdir(exist_ok=True)
    for n in range(CORES):
        lines = "".join(json.dumps({"id": doc_id, "text": text}) + "\n" for doc_id, text in texts[n::CORES])
        (folder / f"{n}.jsonl").write_text(lines * copies)
    return folder


def _rate(run: Measurement, idle: Measurement) -> float:
    """Return the words per second per core, without the time that an idle run spends on loading the parser."""
    seconds = run.record["timings"]["task_seconds"] - idle.record["timings"]["task_seconds"]
    return run.record["counts"]["tokens"] / seconds


def _sluices(out: Path) -> set[tuple[str, int, int]]:
    return {
        (row["doc_id"], row["sentence"], row["remnant_start"]) for row in pq.read_table(out / "sluices").to_pylist()
    }


def measure(nltk_data: Path, labelled: Path, work: Path) -> None:
    texts = list(_documents(nltk_data))
    records = map(json.loads, labelled.read_text().splitlines())
    planted = [(record["id"], "\n".join(map(detokenize, record["sentences"]))) for record in records]
    texts += planted[: sum(len(text.split()) for _, text in texts) // WORDS_PER_PLANTED]
    random.Random(0).shuffle(texts)
    out, eighth = work / "out", _write(work / "eighth", texts[::8])
    idle = run_job("resolve", _write(work / "idle", [("a", "It broke. Why?")] * CORES), out, *FAST)
    unfiltered = run_job("resolve", eighth, out, *FAST, "--no-prefilter")
    parser, sluices = unfiltered.record["settings"]["parser"], _sluices(out)
    print(f"\nParsing everything with {parser}: {_rate(unfiltered, idle):,.0f} words a second on a core")
    for job, copies, options in (("pmi", 1, ()), ("resolve", 5, FAST)):
        run = run_job(job, _write(work / "all", texts, copies), out, *options)
        words = run.record["counts"]["tokens"] / 1e6
        print(f"{job} on {words:.1f} million words: {_rate(run, idle) / _rate(unfiltered, idle):.1f} times faster")
    kept = sluices & _sluices(out)
    print(f"Of {len(sluices)} sluices in the eighth that was all parsed, selection keeps {len(kept)}")
    labelled_corpus = _write(work / "planted", planted)
    run_job("resolve", labelled_corpus, out, *FAST, "--no-prefilter")
    sluices = _sluices(out)
    run_job("resolve", labelled_corpus, out, *FAST)
    kept = sluices & _sluices(out)
    print(f"Of {len(sluices):,} sluices in the labelled windows, it keeps {len(kept) / len(sluices):.1%}")
