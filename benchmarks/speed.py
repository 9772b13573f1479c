"""Measure each format's speed beside its floor and its baseline, for docs/performance.md, which defines those."""

import time
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks import baselines, corpora, usual_way
from benchmarks.corpora import CorpusPair
from benchmarks.driver import Timing, start_driver
from benchmarks.harness import CORES, FAST, FAST_WITH_SPACY, SPACY
from benchmarks.pages import markdown, publish, two_digits
from benchmarks.timer import Timer

GIGAWORD_WORDS = 4e9
_TREEBANK_BASELINES = {"conllu": baselines.with_conllu, "ptb": baselines.with_nltk}
_ARTICLES_PER_CORE = 2000
_TEXT_FLOOR_REPEATS = 5  # one pass over the text is too quick to time


def _time_gigaword(timer: Timer, xml: CorpusPair) -> None:
    for model in ("best", "fast"):
        timer.time_job(f"xml {model}", "mine", xml, "--model", model)
        timer.time_floor("xml floor", baselines.decompress, xml.large_files, timer.words_mined())
    for model in ("hillclimb", "fast"):
        timer.time_job(f"xml again {model}", "mine", xml, "--model", model, rescore=True)


def _time_treebank(timer: Timer, suffix: str, file: Path, work: Path) -> None:
    treebank = corpora.copies(file, work / suffix, files_per_core=4, copies_per_file=8)
    timer.time_job(suffix, "mine", treebank, *FAST)
    timer.time_floor(f"{suffix} floor", baselines.decompress, treebank.large_files, timer.words_mined())
    timer.time_baseline(f"{suffix} baseline", _TREEBANK_BASELINES[suffix], [file] * CORES)


def _time_text(timer: Timer, news: Iterator[str], work: Path) -> None:
    for name, job, options in (
        ("text pmi", "pmi", ()),
        ("text best", "mine", SPACY),
        ("text", "mine", FAST_WITH_SPACY),
    ):
        text = corpora.articles(news, work / "news", _ARTICLES_PER_CORE * CORES)
        timer.time_job(name, job, text, *options)
    files, words = text.large_files * _TEXT_FLOOR_REPEATS, timer.words_mined() * _TEXT_FLOOR_REPEATS
    timer.time_floor("text floor", baselines.decompress, files, words)
    timer.time_baseline("text baseline", baselines.with_spacy, sorted(text.small.iterdir()))


def _time_and_check_lxml(timer: Timer, seed: Path, copies: int) -> None:
    """Time lxml on one shard, and check its counts against the last `mine`, which read `copies` of that shard."""
    began = time.perf_counter()
    overt, sluice_count = usual_way.count(str(seed))
    timer.add("xml baseline", Timing((time.perf_counter() - began) / CORES, timer.words_mined() // copies))
    pmi, sluices = (pq.read_table(timer.output / "mine" / "large" / table).to_pylist() for table in ("pmi", "sluices"))
    mined = {(row["wh_type"], row["governor"]): row["count"] for row in pmi}
    if mined != {pair: count * copies for pair, count in overt.items()} or len(sluices) != sluice_count * copies:
        raise SystemExit("mine and lxml disagree on the counts.")


def measure_models(seed: Path, work: Path, files_per_core: int, rounds: int) -> None:
    """Print each model's time on Annotated Gigaword, relative to decompression."""
    xml = corpora.copies(seed, work / "xml", files_per_core)
    with start_driver() as driver:
        timer = Timer(driver, work / "out")
        driver.run("mine", xml.small, work / "warm")
        for _ in range(rounds):
            _time_gigaword(timer, xml)
    for name in ("xml fast", "xml best", "xml again fast", "xml again hillclimb"):
        print(f"{name}: {timer.time_ratio(name, 'xml floor'):.2f} times decompression")


def measure_formats(data: Path, seed: Path, work: Path, files_per_core: int, rounds: int) -> None:
    news = corpora.news(data)
    xml = corpora.copies(seed, work / "xml", files_per_core)
    many_files, ten_files = corpora.text_files(news, work / "files")
    treebanks = {suffix: corpora.treebank(data, suffix, work) for suffix in _TREEBANK_BASELINES}
    with start_driver() as driver:
        timer = Timer(driver, work / "out")
        driver.run("parse", seed, work / "store")
        parsed_part = min((work / "store" / "parsed").iterdir())  # a shard's part sorts before the empty "schema" part
        store = corpora.copies(parsed_part, work / "parsed", files_per_core=5)
        # These two runs compile the kernels and load the parser.
        mixed = corpora.mixed(news, [*treebanks.values()], work / "mixed")
        driver.run("mine", mixed, work / "warm mine", "--parser", "spacy")
        driver.run("mine", store.small, work / "warm store", *FAST)
        for round_number in range(rounds):
            _time_gigaword(timer, xml)
            if round_number == 0:
                _time_and_check_lxml(timer, seed, CORES * files_per_core)
            timer.time_job("store", "mine", store, *FAST)
            timer.time_floor("store floor", baselines.decode_parquet, store.large_files, timer.words_mined())
            for suffix, file in treebanks.items():
                _time_treebank(timer, suffix, file, work)
            _time_text(timer, news, work)
            # Fill the caches of words now, or whichever corpus came first would pay for that.
            driver.run("resolve", ten_files.large, work / "warm files", *FAST_WITH_SPACY, "--force")
            timer.time_job("many files", "resolve", many_files, *FAST_WITH_SPACY)
            timer.time_job("ten files", "resolve", ten_files, *FAST_WITH_SPACY)
        timer.time_baseline("store baseline", baselines.with_pyarrow, [parsed_part] * CORES)
    publish("performance.md", "formats", _formats_table(timer))
    publish("performance.md", "ratios", _ratios_table(timer))


def _formats_table(timer: Timer) -> str:
    rows = []
    for label, name, corpus, library in (
        ("Annotated Gigaword", "xml fast", "xml", "lxml"),
        ("the same, with `best`", "xml best", "xml", "lxml"),
        ("the output of `parse`", "store", "store", "pyarrow's rows"),
        ("CoNLL-U", "conllu", "conllu", "conllu"),
        ("trees", "ptb", "ptb", "NLTK"),
        ("text", "text", "text", "spaCy"),
        ("the same, with `best`", "text best", "text", "spaCy"),
        ("the same, with `pmi` instead of `mine`", "text pmi", "text", "spaCy"),
    ):
        rate, floor, baseline = map(timer.rate, (name, f"{corpus} floor", f"{corpus} baseline"))
        hours = GIGAWORD_WORDS / rate / 3600
        rows.append([label, two_digits(rate), two_digits(floor), f"{two_digits(baseline)} ({library})", f"{hours:.1f}"])
    return markdown(["format", "`mine`", "floor", "baseline", "core-hours for 4 billion words"], rows)


def _ratios_table(timer: Timer) -> str:
    small_files = f"`resolve` on {corpora.SMALL_FILES:,} small files, against the same text in ten files"
    comparisons = {
        "`mine --model fast` on the XML, against the XML's floor": ("xml fast", "xml floor"),
        "`mine` with `best`, against that floor": ("xml best", "xml floor"),
        "Scoring again with `fast`, against that floor": ("xml again fast", "xml floor"),
        "Scoring again with `hillclimb`, against that floor": ("xml again hillclimb", "xml floor"),
        "`mine` on the output of `parse`, against `mine` on the XML": ("store", "xml fast"),
        small_files: ("many files", "ten files"),
    }
    rows = [[label, f"{timer.time_ratio(*names):.2f} times as long"] for label, names in comparisons.items()]
    return markdown(["work", "time"], rows)
