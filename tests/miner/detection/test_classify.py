import pytest

from tests.helpers import phrases, tagged, tree, with_heads


@pytest.mark.parametrize(
    ("text", "remnant", "wh_type", "governor"),
    [
        ("He wo n't say by how much .", "by how much", "how much", "say"),
        ("Why is unclear .", "Why", "why", "unclear"),
        ("How much , he would not say .", "How much", "how much", "say"),
        ("I do n't know exactly when .", "exactly when", "when", "know"),
        ("I do n't see why not , '' he said .", "why not", "why", "see"),
        ("He did not say when or where .", "when or where", "when", "say"),
        ("He could not figure out/RP why .", "why", "why", "figure"),
        ("She will tell the jury why .", "why", "why", "tell"),
        ("They have/VBP no idea which one of them .", "which one of them", "which", "idea"),
        ("They wo n't tell reporters/NNS on what grounds/NNS .", "on what grounds", "what", "tell"),
        ("He left on Monday/NNP , but wo n't comment/VB on who .", "who", "who", "comment"),
        ("He would not speculate/VB on who .", "who", "who", "speculate"),
        ("I do n't know how tall/JJ yet .", "how tall", "how + adjective", "know"),
        ("To see why , look/VB at the map , which is old/JJ .", "why", "why", "see"),
        ("Money -- he wo n't say how much -- was paid/VBN .", "how much", "how much", "say"),
        ("They must explain why not by Friday/NNP .", "why not", "why", "explain"),
        ("I do n't know why , but he left .", "why", "why", "know"),
        ("It does n't matter/VB what kind .", "what kind", "what", "matter"),
        ("I do n’t know what for .", "what for", "what", "know"),
        ("I do n't know which mid - size car .", "which mid - size car", "which", "know"),
        ("He did not say how many more/RBR days/NNS .", "how many more days", "how many", "say"),
        ("I do n't know for sure why .", "why", "why", "know"),
        ("I do n't know at all when .", "when", "when", "know"),
        ("We run/VBP as fast/RB as we know how .", "how", "how", "know"),
        ("Do you know who ?", "who", "who", "know"),
        ("It is hard/JJ to say which town , Ely/NNP or Rye/NNP , and we left .", "which town", "which", "say"),
        ("Someone , I do n't know who , Ada/NNP or Ben/NNP , left .", "who", "who", "know"),
        ("I do n't know why , why do you ask ?", "why", "why", "know"),
    ],
)
def test_embedded(text, remnant, wh_type, governor):
    assert phrases(tagged(text))[0] == (remnant, wh_type, "embedded", governor)


@pytest.mark.parametrize(
    ("text", "remnant"),
    [
        ("Why ?", "Why"),
        ("With whom ?", "With whom"),
        ("`` But how ? '' she said .", "how"),
        ("If so , which one ?", "which one"),
        ("Why , Ada/NNP ?", "Why"),
        ("How come/VB ?", "How come"),
        ("WHY NOT ?", "WHY NOT"),
    ],
)
def test_root(text, remnant):
    assert [(p[0], *p[2:]) for p in phrases(tagged(text))] == [(remnant, "root", None)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("We will stay/VB no matter what .", "no matter"),
        ("And guess what ?", "discourse marker"),
        ("You know what , he left .", "discourse marker"),
        ("I 'll tell you what .", "discourse marker"),
        ("So what ?", "idiom"),
        ("What about dinner ?", "what about"),
        ("They sell/VBP know - how .", "compound or name"),
        ("It is a who 's who .", "compound or name"),
        ("He bought/VBD what ?", "in situ"),
        ("You said what ?", "in situ"),
        ("What ?", "echo"),
        ("How nice/JJ !", "exclamative"),
        ("That 's why .", "copular"),
        ("Why me ?", "fragment"),
        ("We know when and where it happened .", "shared clause"),
        ("We know when , or if , it happened .", "shared clause"),
        ("I ca n't say how dull/JJ , how slow/JJ it was .", "shared clause"),
        ("They lack/VBP the know how of a pilot .", "compound or name"),
    ],
)
def test_lookalikes(text, reason):
    kinds = [kind for _, _, kind, _ in phrases(tagged(text))]
    assert kinds[0] == reason
    assert not {"embedded", "root"} & set(kinds)


@pytest.mark.parametrize(
    "text",
    [
        "I know why she left .",
        "I know how to swim/VB .",
        "That explains/VBZ why , after a year , he left .",
        "I know why -LRB- in the end -RRB- he left .",
        "The man who , in May/NNP , left .",
        "Tell me what , if anything , happened .",
        "I know what money and time can do .",
        "I see how the system works .",
        "What is clear is that he left .",
        "It shows/VBZ how big/JJ and very ugly/JJ it is .",
        "When I asked/VBD what , if anything , he did , he left .",
        "What is driving/VBG them is a mystery .",
        "I am/VBP not sure how much -LRB- they did -RRB- .",
        "I read/VBD the reports/NNS which , though long/JJ , were clear .",
        "Let/VB us/PRP see how many of them , I can fit/VB .",
        "Why not leave/VB now ?",
        "How we left is not clear .",
        "The note clarifies/VBZ what Ada/NNP plans/NNS .",
        "It shows/VBZ which one(s ) he has .",
        "We will know which doors and `` windows '' open/VB .",
        "You can guess which of the two , Ada/NNP or Ben/NNP , left .",
        "If I knew/VBD what brand -LRB- of tea -RRB- he has , I would say so .",
        "We will know which horse to back in the race .",
    ],
)
def test_overt(text):
    assert {kind for _, _, kind, _ in phrases(tagged(text))} == {"overt"}


STANFORD_UD_SPACY = {
    ("why", "sad"): [
        "why/why/WRB/4/advmod she/she/PRP/4/nsubj is/is/AUXZ/4/cop sad/sad/JJ/0/root",
        "why/why/WRB/4/advmod she/she/PRP/4/nsubj is/be/VBZ/4/cop sad/sad/JJ/0/root",
        "why/why/WRB/3/advmod she/she/PRP/3/nsubj is/be/VBZ/0/ROOT sad/sad/JJ/3/acomp",
    ],
    ("how + adjective", "be"): [
        "how/how/WRB/2/advmod tall/tall/JJ/4/dep he/he/PRP/4/nsubj was/was/AUXD/0/root",
        "how/how/WRB/2/advmod tall/tall/JJ/0/root he/he/PRP/2/nsubj was/be/VBD/2/cop",
        "how/how/WRB/2/advmod tall/tall/JJ/4/acomp he/he/PRP/4/nsubj was/be/VBD/0/ROOT",
    ],
    ("how much", "rise"): [
        "by/by/IN/5/prep how/how/WRB/3/advmod much/much/JJ/1/pobj prices/price/NNS/5/nsubj rose/rise/VBD/0/root",
        "by/by/IN/3/case how/how/WRB/3/advmod much/much/JJ/5/obl prices/price/NNS/5/nsubj rose/rise/VBD/0/root",
    ],
    ("which", "buy"): ["which/which/WDT/2/det book/book/NN/4/dobj he/he/PRP/4/nsubj bought/buy/VBD/0/root"],
    ("who", "call"): [
        "man/man/NN/0/root who/who/WP/3/nsubj called/call/VBD/1/rcmod",
        "man/man/NN/0/root who/who/WP/3/nsubj called/call/VBD/1/acl:relcl",
    ],
    ("what", "say"): [
        "ate/eat/VBD/0/root what/what/WP/4/dobj he/he/PRP/4/nsubj said/say/VBD/1/ccomp",
        "ate/eat/VBD/0/root what/what/WP/1/obj he/he/PRP/4/nsubj said/say/VBD/2/acl:relcl",
    ],
    ("why", "be"): [
        "why/why/WRB/3/advmod she/she/PRP/3/nsubj is/be/VBZ/0/root in/in/IN/3/prep Oslo/Oslo/NNP/4/pobj",
        "why/why/WRB/5/advmod she/she/PRP/5/nsubj is/be/VBZ/5/cop in/in/IN/5/case Oslo/Oslo/NNP/0/root",
    ],
}


@pytest.mark.parametrize(("bigram", "text"), [(b, text) for b, texts in STANFORD_UD_SPACY.items() for text in texts])
def test_the_governor_is_the_same_for_every_parser(bigram, text):
    assert [(wh, governor) for _, wh, kind, governor in phrases(with_heads(text)) if kind == "overt"] == [bigram]


def test_the_parse_decides_when_an_adjunct_has_no_closing_comma():
    sentence = with_heads(
        "It/it/PRP/2/nsubj shows/show/VBZ/0/root how/how/WRB/8/advmod ,/,/,/2/punct in/in/IN/6/case "
        "time/time/NN/8/obl debts/debt/NNS/8/nsubj grow/grow/VBP/2/ccomp"
    )
    assert phrases(sentence) == [("how", "how", "overt", "grow")]


@pytest.mark.parametrize(
    "remnant", ["(SBAR (WHADVP (WRB why)))", "(SBARQ (WRB why))", "(NP (NN why))", "(FRAG (RB why))", "(WRB why)"]
)
def test_the_remnants_label_does_not_matter(remnant):
    sentence = tree(f"(S (NP (NN Nobody)) (VP (VBZ knows) {remnant}) (. .))")
    assert phrases(sentence) == [("why", "why", "embedded", "know")]
