"""Every format's speed, beside its floor, the usual way and the first release, for docs/performance.md."""

import time
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks import corpora, rivals, usual_way
from benchmarks.clock import Clock
from benchmarks.corpora import Sizes
from benchmarks.drivers import RELEASE, Driver, Timed, driver_of, released_tree
from benchmarks.harness import CORES, FAST, ROOT
from benchmarks.pages import markdown, publish

ALL_WORDS = 4e9  # about those of Annotated Gigaword
_SPACY = ("--parser", "spacy")
_TEXT = (*FAST, *_SPACY)


def _gigaword(clock: Clock, ours: Driver, sizes: Sizes) -> None:
    for model in ("best", "fast"):
        clock.job(f"xml {model}", ours, "mine", sizes, "--model", model)
        clock.floor("xml floor", rivals.decompress, sizes.files, clock.words_in("mine"))
    for model in ("hillclimb", "fast"):
        clock.job(f"xml again {model}", ours, "mine", sizes, "--model", model, again=True)


def _treebank(clock: Clock, ours: Driver, released: Driver, ending: str, file: Path, work: Path) -> None:
    sizes = corpora.copies(file, work / ending, 4, 8)
    clock.job(f"{ending} resolve", ours, "resolve", sizes, *FAST)
    clock.job(f"{ending} resolve released", released, "resolve", sizes, *FAST)
    clock.job(ending, ours, "mine", sizes, *FAST)
    clock.floor(f"{ending} floor", rivals.decompress, sizes.files, clock.words_in("mine"))
    clock.rival(f"{ending} usual", rivals.with_conllu if ending == "conllu" else rivals.with_nltk, [file] * CORES)


def _text(clock: Clock, ours: Driver, released: Driver, news: Iterator[str], work: Path) -> None:
    for job, articles, options in (("resolve", 2000, _TEXT), ("pmi", 200, _SPACY)):
        sizes = corpora.articles(news, work / "news", articles * CORES)
        clock.job(f"text {job} released", released, job, sizes, *options)
        clock.job(f"text {job}", ours, job, sizes, *options)
    sizes = corpora.articles(news, work / "news", 500 * CORES)
    clock.job("text", ours, "mine", sizes, *_TEXT)
    clock.floor("text floor", rivals.decompress, sizes.files * 20, 20 * clock.words_in("mine"))
    clock.rival("text usual", rivals.with_spacy, sorted(sizes.small.iterdir()))


def _check_against_lxml(clock: Clock, seed: Path, copies: int) -> None:
    """It is the usual way, with our WH rules, so it must count as the last `mine` of the XML did."""
    began, (overt, sluices) = time.perf_counter(), usual_way.count(str(seed))
    clock.note("xml usual", Timed((time.perf_counter() - began) / CORES, clock.words_in("mine") // copies))
    pmi, found = (pq.read_table(clock.output / "mine" / "large" / table).to_pylist() for table in ("pmi", "sluices"))
    ours = {(row["wh_type"], row["governor"]): row["count"] for row in pmi}
    if ours != {pair: count * copies for pair, count in overt.items()} or len(found) != sluices * copies:
        raise SystemExit("mine and lxml disagree on the counts.")


def models(seed: Path, work: Path, files_per_core: int, rounds: int) -> None:
    """Annotated Gigaword alone."""
    clock, sizes = Clock(work / "out"), corpora.copies(seed, work / "xml", files_per_core)
    with driver_of(ROOT, CORES) as ours:
        ours.time("mine", sizes.small, work / "warm")
        for _ in range(rounds):
            _gigaword(clock, ours, sizes)
    for name in ("xml fast", "xml best", "xml again fast", "xml again hillclimb"):
        print(f"{name}: {clock.ratio(name, 'xml floor'):.2f} times decompression")


def speed(data: Path, seed: Path, work: Path, files_per_core: int, rounds: int) -> None:
    clock, news = Clock(work / "out"), corpora.news(data)
    xml, (many, ten) = corpora.copies(seed, work / "xml", files_per_core), corpora.text_files(news, work / "files")
    treebanks = {ending: corpora.treebank(data, ending, work) for ending in ("conllu", "ptb")}
    with driver_of(ROOT, CORES) as ours, driver_of(released_tree(ROOT, work), CORES) as released:
        ours.time("parse", seed, work / "store")
        stored = min((work / "store" / "parsed").iterdir())  # a key sorts before "schema"
        store, mixed = (
            corpora.copies(stored, work / "parsed", 5),
            corpora.mixed(news, [*treebanks.values()], work / "mixed"),
        )
        for driver, job in ((ours, "mine"), (released, "pmi"), (released, "resolve")):  # compiles, and loads the parser
            driver.time(job, mixed, work / f"warm {job}", *_SPACY)
        ours.time("mine", store.small, work / "warm store", *FAST)
        for turn in range(rounds):
            _gigaword(clock, ours, xml)
            if turn == 0:
                _check_against_lxml(clock, seed, CORES * files_per_core)
            clock.job("store", ours, "mine", store, *FAST)
            clock.floor("store floor", rivals.decode_parquet, store.files, clock.words_in("mine"))
            for ending, file in treebanks.items():
                _treebank(clock, ours, released, ending, file, work)
            _text(clock, ours, released, news, work)
            ours.time(
                "resolve", ten.large, work / "warm files", *_TEXT, "--force"
            )  # or the first would learn the words
            for name, sizes in (("many files", many), ("ten files", ten)):
                clock.job(name, ours, "resolve", sizes, *_TEXT)
        clock.rival("store usual", rivals.with_pyarrow, [stored] * CORES)
    publish("performance.md", "formats", _formats(clock))
    publish("performance.md", "ratios", _ratios(clock))


def _formats(clock: Clock) -> str:
    rows = []
    for label, name, format, usual_way_name in (
        ("Annotated Gigaword", "xml fast", "xml", "lxml"),
        ("the same, with `best`", "xml best", "xml", "lxml"),
        ("the output of `parse`", "store", "store", "pyarrow's rows"),
        ("CoNLL-U", "conllu", "conllu", "conllu"),
        ("trees", "ptb", "ptb", "NLTK"),
        ("text", "text", "text", "spaCy"),
    ):
        ours, floor, usual = (
            f"{float(f'{clock.rate(each):.2g}'):,.0f}" for each in (name, f"{format} floor", f"{format} usual")
        )
        rows.append([label, ours, floor, f"{usual} ({usual_way_name})", f"{ALL_WORDS / clock.rate(name) / 3600:.1f}"])
    return markdown(["format", "`mine`", "floor", "the usual way", "core-hours for 4 billion words"], rows)


def _ratios(clock: Clock) -> str:
    slower = {
        "`mine --model fast` on the XML, over its floor": ("xml fast", "xml floor"),
        "`mine` with `best`, over the same": ("xml best", "xml floor"),
        "Scoring again with `fast`, over the same": ("xml again fast", "xml floor"),
        "Scoring again with `hillclimb`, over the same": ("xml again hillclimb", "xml floor"),
        "The output of `parse`, over the XML": ("store", "xml fast"),
        f"`resolve` on {corpora.SMALL_FILES:,} small files, over the same text in ten": ("many files", "ten files"),
    }
    faster = {
        "`resolve` on text": "text resolve",
        "`pmi` on text": "text pmi",
        "`resolve` on CoNLL-U": "conllu resolve",
        "`resolve` on trees": "ptb resolve",
    }
    rows = [[label, f"{clock.ratio(*names):.2f} times as long"] for label, names in slower.items()]
    rows += [
        [f"{label}, against {RELEASE}", f"{clock.ratio(f'{name} released', name):.1f} times faster"]
        for label, name in faster.items()
    ]
    return markdown(["work", "time"], rows)
