import importlib.util
import os
import shutil
import socket
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import pytest

from miner.errors import MinerError
from miner.parsing import parsers, stanza_parser
from miner.parsing.stanza_parser import StanzaParser, download, installed, word_starts
from miner.syntax.sentences import ParsedToken, Sentence
from tests.sample import stories, words

pytestmark = [
    pytest.mark.extended,
    pytest.mark.skipif(not importlib.util.find_spec("stanza"), reason="stanza is not installed"),
]

TREES = [tree for _, _, trees in stories() for tree in trees]
SENTENCES = [[word.text for word in words(tree)] for tree in TREES]
AWKWARD = ["(", ")", ":-)", "a(b)c", "(NP", "-LRB-", "1 1/2", "a\xa0b", "a\nb", "\x01", "_", "<PAD>", "é🙂", "x" * 5000]


def python(*arguments, **environment):
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | environment
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, *arguments], cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def annotate(parser, sentences):
    return parser.annotate(sentences, [[True] * len(sentence) for sentence in sentences])


def parser_from(folder):
    with patch.dict(os.environ, STANZA_RESOURCES_DIR=str(folder)):
        return StanzaParser(False)


def pieces(parser, text):
    return [text[a:b] for a, b in parser.tokenize([text])[0]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Trained in another process, as the trainers change seeds and logging."""
    path = tmp_path_factory.mktemp("stanza")
    python("-m", "tests.miner.parsing.tiny_stanza", path)
    return path


@pytest.fixture(scope="module")
def tiny(folder):
    return parser_from(folder)


@pytest.fixture(scope="module")
def pretrained():
    if not installed():
        pytest.skip("stanza's English models are not installed")
    return StanzaParser(False)


@pytest.fixture(params=["tiny", "pretrained"])
def parser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "models"))
    return tmp_path / "models"


def test_spans_cover_all_but_the_spaces(parser):
    texts = ["He left. We don't know why.", "", "  One\n\ntwo\tthree\xa0four ", " \n", " ".join(AWKWARD[:9]), "é🙂 ok"]
    texts += ["x" * 1500 + " y", "a\x85b"]
    for text, spans in zip(texts, parser.tokenize(texts), strict=True):
        assert "".join(text[a:b] for a, b in spans) == "".join(text.split())
        assert all(a < b for a, b in spans)
        assert all(first[1] <= second[0] for first, second in pairwise(spans))


def test_control_characters_separate_words(parser):
    assert pieces(parser, "the\x00ferry\x9f") == ["the", "ferry"]


def test_contractions_are_two_words(parser):
    assert pieces(parser, "The officials don't know when.") == ["The", "officials", "do", "n't", "know", "when", "."]


@pytest.mark.parametrize(
    ("token", "expansion", "starts"),
    [
        ("ferry", ["ferry"], [0]),
        ("don't", ["do", "n't"], [0, 2]),
        ("DON’T", ["do", "n't"], [0, 2]),
        ("don't", ["do", "not"], [0, 2]),
        ("won't", ["will", "not"], [0, 2]),
        ("I'm", ["I", "am"], [0, 1]),
        ("shouldn't've", ["should", "not", "have"], [0, 6, 9]),
    ],
)
def test_respelled_words_have_places(token, expansion, starts):
    assert word_starts(token, expansion) == starts


def test_annotation_is_whole(parser):
    for given, (found, tree) in zip(SENTENCES, annotate(parser, SENTENCES), strict=True):
        assert [word.text for word in found] == given
        assert all(word.lemma and word.tag and word.relation for word in found)
        assert [word.head for word in found].count(-1) == 1
        assert all(-1 <= word.head < len(given) and word.head != i for i, word in enumerate(found))
        assert Sentence.of(found, tree).clauses[0].tolist() == (0, len(given))


def test_tags_are_penn_and_lemmas_are_lemmas(parser):
    [(found, _)] = annotate(parser, [["The", "ferry", "resumed", "service", "on", "Monday", "."]])
    assert {word.tag for word in found} <= {word.tag for tree in TREES for word in words(tree)}
    assert found[2].lemma == "resume"


def test_awkward_words_are_kept_and_their_trees_read(parser):
    sentences = [AWKWARD, ["don't", "go"], *([word] for word in AWKWARD)]
    for given, (found, tree) in zip(sentences, annotate(parser, sentences), strict=True):
        assert [word.text for word in found] == given
        assert Sentence.of(found, tree).clauses[0].tolist() == (0, len(given))
    assert [s.words() for s in parser.parse([list(map(ParsedToken, given)) for given in sentences])] == sentences


def test_batches_are_bounded_and_change_nothing(tiny, monkeypatch):
    texts = list(map(" ".join, SENTENCES))
    whole, spans = annotate(tiny, SENTENCES), tiny.tokenize(texts)
    tagger, sizes = tiny.pipeline.processors["pos"], []
    process = tagger.process
    monkeypatch.setattr(tagger, "process", lambda doc: sizes.append(doc.num_words) or process(doc))
    monkeypatch.setattr(stanza_parser, "BATCH_TOKENS", 60)
    monkeypatch.setattr(stanza_parser, "BATCH_CHARACTERS", 300)
    assert annotate(tiny, SENTENCES[::-1]) == whole[::-1]
    assert tiny.tokenize(texts[::-1]) == spans[::-1]
    assert max(sizes) <= 60
    assert 1 < len(sizes) < len(SENTENCES)


def test_the_longest_sentence(tiny):
    [sentence] = tiny.parse([[ParsedToken(text) for text in (SENTENCES[0] * 100)[:400]]])
    assert len(sentence) == 400


def test_nothing_to_do(tiny):
    assert tiny.tokenize([]) == tiny.annotate([], []) == []
    assert tiny.tokenize(["", " "]) == [[], []]
    assert [len(sentence) for sentence in tiny.parse([[], [ParsedToken("Why")], []])] == [0, 1, 0]


def test_a_stuck_sentence_loses_only_its_own_tree(tiny, monkeypatch):
    expected = annotate(tiny, SENTENCES[:5])
    expected[0] = expected[0][0], ""
    model = tiny.pipeline.processors["constituency"]._model
    apply = model.bulk_apply

    def stuck(states, transitions):
        first = [state.sentence_length == len(SENTENCES[0]) for state in states]
        return apply(states, [None if bad else step for bad, step in zip(first, transitions, strict=True)])

    monkeypatch.setattr(model, "bulk_apply", stuck)
    assert annotate(tiny, SENTENCES[:5]) == expected


def test_a_tree_too_deep_to_read_is_left_out(tiny, monkeypatch):
    monkeypatch.setattr(stanza_parser, "TREE_DEPTH", 2)
    [(found, tree)] = annotate(tiny, SENTENCES[:1])
    assert (len(found), tree) == (len(SENTENCES[0]), "")


def test_no_network(folder, monkeypatch):
    calls = []
    monkeypatch.setattr(socket.socket, "connect", lambda *arguments: calls.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **_: calls.append(arguments) or [])
    parser = parser_from(folder)
    assert annotate(parser, [pieces(parser, "Nobody knows why.")])[0][1]
    assert calls == []


def test_a_fresh_process_is_lazy_quiet_and_on_one_thread(folder):
    script = """
import sys
from miner.parsing.stanza_parser import StanzaParser, installed
assert installed() and not {"stanza", "torch"} & set(sys.modules)
parser = StanzaParser(gpu=False)
assert parser.tokenize(["Why?"])[0] and parser.annotate([["Why"]], [[False]])[0][1]
assert sys.modules["torch"].get_num_threads() == 1
"""
    done = python("-c", script, STANZA_RESOURCES_DIR=str(folder), OMP_NUM_THREADS="2")
    assert done.stdout + done.stderr == ""


def test_the_default_folder_is_stanzas(monkeypatch):
    from stanza.resources.common import USER_CACHE_DIR

    monkeypatch.delenv("STANZA_RESOURCES_DIR", raising=False)
    assert stanza_parser._folder() == Path(USER_CACHE_DIR, "resources")


def test_no_gpu(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(MinerError, match="GPU"):
        StanzaParser(True)


@pytest.mark.parametrize("file", ["resources.json", "en/constituency/tiny.pt", "en/mwt/tiny.pt", "en/pretrain/tiny.pt"])
def test_a_missing_file(folder, home, file):
    shutil.copytree(folder, home)
    assert installed()
    (home / file).unlink()
    assert not installed()
    with pytest.raises(MinerError, match="--download stanza"):
        StanzaParser(False)


@pytest.mark.parametrize("index", ["", "{}", "[]", '{"en": {}}'])
def test_a_damaged_index(home, index):
    home.mkdir()
    (home / "resources.json").write_text(index)
    assert not installed()


def test_download_installs(folder, home, monkeypatch):
    def fetch(url, path, *_):
        shutil.copy(folder / ("resources.json" if url.endswith(".json") else url), path)

    monkeypatch.setattr("stanza.resources.common.download_file", fetch)
    assert not installed()
    download()
    assert installed()


def test_a_failed_download_is_one_line(home, monkeypatch):
    def fetch(*_):
        raise ConnectionError("no route\nto host")

    monkeypatch.setattr("stanza.resources.common.download_file", fetch)
    with pytest.raises(MinerError, match=r"^Cannot download .*no route to host.*Check the network.*\Z"):
        download()


def test_pretrained_parses_a_sluice(pretrained):
    [(found, tree)] = annotate(pretrained, [pieces(pretrained, "She left, but I don't know why.")])
    assert found[0][2:5] == ("PRP", 1, "nsubj")
    assert found[1][:4] == ("left", "leave", "VBD", -1)
    assert "(WRB why)" in tree


@pytest.mark.parametrize("size", [0, 100, 5000])
def test_a_damaged_model_is_explained(folder, home, size):
    shutil.copytree(folder, home, dirs_exist_ok=True)
    os.truncate(next((home / "en" / "pos").glob("*.pt")), size)
    with pytest.raises(MinerError, match="may be damaged: delete that folder"):
        StanzaParser(False)


def test_the_measured_parser_comes_first(folder, home, spacy_parser, monkeypatch):
    shutil.copytree(folder, home, dirs_exist_ok=True)
    assert installed() and parsers.choose("auto") == "spacy"
    monkeypatch.setattr("miner.parsing.spacy_parser.installed", lambda: False)
    assert parsers.choose("auto") == "stanza" and set(parsers.versions("stanza")) == {"stanza", "stanza's models"}
