import random

import pytest

from miner.text.tokenizer import rough_tokens, tokenized


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I don't know why-but she’ll say.", "I do n't know why - but she ’ll say ."),
        ("I CAN'T SAY WHO'S NEXT", "I CA N'T SAY WHO 'S NEXT"),
        ("whats that, i dont know, we cannot", "what s that , i do nt know , we can not"),
        (
            "Mr. O'Brien of AT&T, in the U.S. at 9 a.m., met J. Li.",
            "Mr. O'Brien of AT&T , in the U.S. at 9 a.m. , met J. Li .",
        ),
        ("It cost $1,000.50 at 3:15. Why?!", "It cost $ 1,000.50 at 3:15 . Why ? !"),
        ("Nor do I. Why... who--what/when", "Nor do I . Why ... who -- what / when"),
        ("It broke.Nobody knows why,though", "It broke . Nobody knows why , though"),
        ("See https://example.org/what-is-it or ask @who", "See https://example.org/what-is-it or ask @who"),
        ("`` He 's -LRB- not -RRB- , is n't he ? ''", "`` He 's -LRB- not -RRB- , is n't he ? ''"),
        ("'Naïve café,' “why”\u200b?🙄", "' Naïve café , ' “ why ” ? 🙄"),
    ],
)
def test_tokens_are_penn_style(text, tokens):
    assert rough_tokens(text) == tokens.split()


@pytest.mark.parametrize("seed", range(20))
def test_tokens_cover_each_sentence_and_do_not_depend_on_its_neighbours(seed):
    rng = random.Random(seed)
    pieces = "why|Mr|a|U|n't|'s|’|'|.|,|-|-LRB-|`|3|é|𝄞|—|www.|http:|@|&|cannot| | |\n|\xa0".split("|")
    sentences = ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(50)]
    columns = tokenized([sentence.encode() for sentence in sentences])
    tokens = columns.strings(columns.fields[:, 0])
    for sentence, start, end in zip(sentences, columns.starts, columns.starts[1:], strict=False):
        assert tokens[start:end] == rough_tokens(sentence)
        assert "".join(tokens[start:end]) == "".join(sentence.split()) and all(tokens[start:end])
