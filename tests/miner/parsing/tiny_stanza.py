"""Train a real but tiny stanza pipeline. Its parses are nonsense: it tests the adapter, not accuracy.

`python -m tests.miner.parsing.tiny_stanza FOLDER` writes a folder to which STANZA_RESOURCES_DIR can point.
"""

import hashlib
import json
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from stanza.models import constituency_parser, lemmatizer, mwt_expander, parser, tagger, tokenizer
from stanza.models.constituency import parser_training
from stanza.utils.pretrain.convert_pretrain import convert_pretrain

from tests.sample import stories, words

UPOS = {"NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "DT": "DET", "IN": "ADP", "PR": "PRON"}
SMALL = "--hidden_dim 16 --word_emb_dim 8 --tag_emb_dim 8 --transformed_dim 8 --deep_biaff_hidden_dim 8 --num_layers 1"
STEPS = "--no_char --word_cutoff 1 --max_steps 20 --eval_interval 20 --batch_size 200"


def tokens(tree):
    """Each written token, as its words and the space before it: "don't" is one token of two words."""
    found = []
    for word in words(tree):
        if word.text == "n't":
            found[-1][0].append(word)
        else:
            found.append(([word], " " if found and word.text not in ".,?" else ""))
    return found


def conllu(tree, multiword):
    lines, n = [], 0
    for group, _ in tokens(tree):
        if multiword and len(group) > 1:
            lines.append([f"{n + 1}-{n + len(group)}", "".join(w.text for w in group), *"_" * 8])
        for w in group:
            n += 1
            upos = UPOS.get(w.tag[:2], "X")
            lines.append([n, w.text, w.lemma, upos, w.tag, "_", w.head + 1, w.relation, "_", "_"])
    return "".join("\t".join(map(str, line)) + "\n" for line in lines) + "\n"


def characters(tree):
    """The text, and the tokenizer's label for each character: 1 ends a token, 2 a sentence, 3 a multiword token."""
    text = labels = ""
    for group, space in tokens(tree):
        written = space + "".join(w.text for w in group)
        text += written
        labels += "0" * (len(written) - 1) + ("3" if len(group) > 1 else "1")
    return text, labels[:-1] + "2"


def write_data(work, vectors):
    trees = [tree for _, _, story in stories() for tree in story]
    texts, labels = zip(*map(characters, trees), strict=True)
    vocabulary = sorted({w.text.lower() for tree in trees for w in words(tree)})
    rows = zip(vocabulary, np.random.default_rng(0).normal(size=(len(vocabulary), 8)), strict=True)
    files = {
        "text": "\n\n".join(texts),
        "labels": "\n\n".join(labels),
        "mwt.json": "[]",
        "tokens.conllu": "".join(conllu(tree, True) for tree in trees),
        "words.conllu": "".join(conllu(tree, False) for tree in trees),
        "trees": "".join(f"(ROOT {tree})\n" for tree in trees),
        "vectors.txt": "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows),
    }
    for name, content in files.items():
        (work / name).write_text(content)
    convert_pretrain(str(work / "vectors.txt")).save(str(vectors))


def build(folder, work):
    torch.set_num_threads(1)
    vectors = folder / "en" / "pretrain" / "tiny.pt"
    vectors.parent.mkdir(parents=True)
    write_data(work, vectors)

    def train(name, trainer, settings, **files):
        files |= {"save_dir": folder / "en" / name, "save_name": "tiny.pt"}
        paths = [str(part) for flag, path in files.items() for part in (f"--{flag}", path)]
        trainer.main(["--shorthand", "en_tiny", "--cpu", "--seed", "1", *settings.split(), *paths])

    def data(name):
        return {"train_file": work / name, "eval_file": work / name}

    train(
        "tokenize",
        tokenizer,
        "--lang en --steps 150 --eval_steps 150 --emb_dim 16 --hidden_dim 16 --batch_size 8 --lr0 0.02 --use_mwt "
        "--dropout 0 --unit_dropout 0 --feat_dropout 0 --feat_unit_dropout 0",
        txt_file=work / "text",
        label_file=work / "labels",
        dev_txt_file=work / "text",
        dev_label_file=work / "labels",
        mwt_json_file=work / "mwt.json",
        conll_file=work / "out.conllu",
    )
    gold = work / "tokens.conllu"
    train("mwt", mwt_expander, "--lang en --dict_only", **data("tokens.conllu"), gold_file=gold)
    train("lemma", lemmatizer, "--num_epoch 1 --hidden_dim 16 --emb_dim 8 --pos_dim 8", **data("words.conllu"))
    train("pos", tagger, f"--lang en {SMALL} {STEPS} --lr 0.03", **data("words.conllu"), wordvec_pretrain_file=vectors)
    train("depparse", parser, f"--lang en {SMALL} {STEPS}", **data("words.conllu"), wordvec_pretrain_file=vectors)
    # Its scorer is in Java.
    with (
        patch.object(parser_training, "EvaluateParser"),
        patch.object(parser_training, "run_dev_set", return_value=(1.0, None, None)),
    ):
        train(
            "constituency",
            constituency_parser,
            "--lang en --epochs 2 --epoch_size 30 --train_batch_size 10 --hidden_size 16 --num_lstm_layers 1 "
            "--delta_embedding_dim 8 --no_retag --no_multistage --no_checkpoint --optim adamw --learning_rate 0.01",
            **data("trees"),
            wordvec_pretrain_file=vectors,
        )
    write_index(folder)


def write_index(folder):
    models = {path.parent.name: path for path in folder.glob("en/*/tiny.pt")}
    english = {name: {"tiny": {"md5": hashlib.md5(path.read_bytes()).hexdigest()}} for name, path in models.items()}
    for name in ("pos", "depparse", "constituency"):
        english[name]["tiny"]["dependencies"] = [{"model": "pretrain", "package": "tiny"}]
    english |= {"lang_name": "English", "packages": {"default": {n: "tiny" for n in models if n != "pretrain"}}}
    (folder / "resources.json").write_text(json.dumps({"en": english, "url": "{lang}/{filename}"}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(sys.argv[1]).resolve(), Path(scratch))
