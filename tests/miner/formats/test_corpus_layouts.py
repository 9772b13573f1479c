"""Test that each corpus's layout gives its words, speakers and fields, whatever else it holds."""

import pytest

from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from tests.helpers import described, phrases, read_file, said, texts

WORDS = ["It", "did", "n't", "run", ".", "Why", "?"]
SENTENCES = ["It didn't run.", "Why?"]


def lines(template, words=WORDS):
    return "".join(template.format(word, n=n) + "\n" for n, word in enumerate(words, 1))


@pytest.mark.parametrize(
    "content",
    [
        "##4000161 It did n't run . # Why ?\n",
        "@@7123\n\nIt did n't run . // Why ? **26;1234;TOOLONG\n",
        "##4000161\t\t\n" + lines("{0}\t{0}\tnn1"),
        "textID\tID\tword\tlemma\tPoS\n40\t0\t@@40\t\t\n" + lines("40\t{n}\t{0}\t{0}\tnn1"),
        lines("40\t{0}\t{0}\tnn1").replace("\n", "\n\n", 1),
        lines("{0}\tNN\t<unknown>"),
        '<?xml version="1.0"?>\n<corpus>\n<text id="a">\n' + lines("{0}") + "</text>\n</corpus>\n",
        "<doc>\n<p>\n" + lines("{n}\t{0}\t{0}-n\tNN") + "</p>\n</doc>\n",
        "<paragraph>\n<sentence>\n" + lines("{0}").replace("Why", "</sentence>\n<sentence>\nWhy") + "</sentence>\n",
        "It_PPH1 did_VDD n't_XX run_VVI ._. Why_RRQ ?_?\n",
        "It/pps didn't/dod* run/vb ./.\nWhy/wrb-hl ?/. ?/.\n",
        "A01   2 ^ It_PP3 did_DOD n't_XNOT\nA01   3 run_VB ._. ^ Why_WRB ?_?\n",
        "======\n\n[ It/PRP ]\ndid/VBD n't/RB\n\nrun/VB ./.\n======\n\n[ Why/WRB ]\n?/.\n",
        "<document><s><w>It</w>\n<w>did</w>\n<w>n't</w><w>run</w><w>.</w></s><s><w>Why</w><w>?</w></s></document>",
        "<document><s>" + lines("  <w>{0}</w>", "It didn ' t run . Why ?".split()) + "</s></document>",
        "<TEI><p><w>It </w><w>did</w><w>n't </w><orig><w>r</w><w>un</w></orig><c>.</c> <abbr>Why</abbr>?</p></TEI>",
        "<P_1>/CODE\n\nIt/PRO did/DOD n't/NEG run/VB ./. A,1.2/ID\n\nWhy/WADV {COM:sic}/CODE ?/. A,1.3/ID\n",
        "textID\ttext\n----\t----\n@@11 It did n't run . <p> Why ?\n",
        "<text>\n<text_id t1>\n<trunc>\nWh\tUH\n</trunc>\n" + lines("{0}\tNN") + "</text>\n",
        "<!DOCTYPE TEI [<!ENTITY a 'b'>]><TEI><text><p>It didn&apos;t r<lb break='no'/>un<note>So.</note>. "
        "<hi>Why</hi>?</p></text></TEI>",
        "<TEI><text><l>It didn't</l><l><choice><sic>rnu</sic><corr>run</corr></choice>.</l>"
        "<p><![CDATA[Why?]]></p></text></TEI>",
    ],
)
def test_the_same_words(tmp_path, content):
    assert said(tmp_path, content) == SENTENCES


def test_coca_has_speakers_and_its_file_name_has_fields(tmp_path):
    content = '@@12 @!JO-LIND : " It broke , " I said ( twice ) . @(Begin-clip) @!MAX# Why ?'
    assert said(tmp_path, content, "w_spok_1994.txt") == ['JO-LIND> "It broke," I said (twice).', "MAX> Why?"]
    assert described(tmp_path)[0].meta == {"genre": "spok", "year": "1994"}


def test_a_gap_is_one_in_any_format(tmp_path):
    assert said(tmp_path, '{"text": "He asked why @ @ @ @ @ @ @ @ @ @ and left @ 5."}') == [
        "He asked why",
        "|",
        "and left @ 5.",
    ]
    assert said(tmp_path, "@@101\t\t\n" + lines("{0}\t{0}\ty", ["So", *"@" * 10, "why"])) == ["So", "|", "why"]


def test_vertical_structure(tmp_path):
    content = '<text id="a" date="Dec 25, 1998">\n<u who="A">\n<s>\nR&amp;D\tNN\n<g/>\n-led\tJJ\n<\tSYM\n</s>\n</u>\n'
    content += '<u who="B">\n<s>\nWhy\tWRB\n<gap/>\nso\tRB\n</s>\n</u>\n</text>\n'
    assert said(tmp_path, content) == ["A> R&D-led <", "B> Why", "|", "B> so"]
    assert str(described(tmp_path)[0].date) == "1998-12-25"


def test_a_word_that_is_called_text_makes_no_table(tmp_path):
    assert said(tmp_path, lines("{0}\tNN\t2", ["The", "text", "is", "lost", "."])) == ["The text is lost."]


def test_words_and_tags_between_spaces_on_request(tmp_path):
    assert said(tmp_path, lines("{0} NN B-NP"), format="vertical") == SENTENCES


def test_spoken_bnc(tmp_path):
    content = """<bncDoc xml:id="K1"><teiHeader><title>Talk & tea</title>
    <publicationStmt><date>2007-02-01</date></publicationStmt><recording date="1992-03-04"/>
    <person xml:id="P1" sex="f"><age>34</age></person></teiHeader><stext type="CONVRSN">
    <u who="P1"><s><w>I </w><trunc><w>wen </w></trunc><pause/><w>went</w><c>.</c></s></u>
    <u who="#P2"><s><w>Why </w><unclear/><w>there</w><c>?</c></s></u></stext></bncDoc>"""
    assert said(tmp_path, content) == ["P1> I went.", "P2> Why", "|", "P2> there?"]
    (document,) = described(tmp_path)
    assert (document.doc_id, document.type, str(document.date)) == ("K1", "CONVRSN", "1992-03-04")
    assert (document.meta, document.turn_at(0).fields) == ({"title": "Talk & tea"}, {"sex": "f", "age": "34"})


def test_a_name_that_was_taken_out_is_no_gap(tmp_path):
    content = '<text><u who="S1">she met <anon type="name"/> or <gap desc="name"/> --UNCLEARWORD today</u></text>'
    assert said(tmp_path, content) == ["S1> she met Anon or Anon", "|", "S1> today"]


def test_a_play_in_tei(tmp_path):
    speeches = (
        "<sp><speaker>Ann.</speaker><stage>Aside</stage><l>I go</l></sp><sp><speaker>Bob</speaker><p>Why?</p></sp>"
    )
    assert said(tmp_path, f"<TEI><text>{speeches}<p>End</p></text></TEI>") == ["Ann> I go", "Bob> Why?", "End"]


def test_xml_of_another_kind_on_request(tmp_path):
    assert said(tmp_path, "<chat><post>It <b>broke</b></post><post>Why?</post></chat>", format="xml") == [
        "It broke",
        "Why?",
    ]


def test_xml_that_is_cut_off_is_listed(tmp_path):
    (tmp_path / "x").write_text("<TEI><text><p>It broke.</p><p>Nobo")
    assert ["ends inside <tei>" in problem.detail for problem in texts(tmp_path)[1]] == [True]


def test_conllu_plus_in_its_own_order(tmp_path):
    content = "# global.columns = FORM ID DEPREL HEAD UPOS\n# newdoc id = d\n# meta::genre = talk\n# speaker = Ann\n"
    content += "Who\t1\tnsubj\t2\tPRON\ncalled\t2\troot\t0\tVERB\n\nHe\t1\troot\t0\tPRON\n"
    assert said(tmp_path, content) == ["Ann> Who called", "He"]
    assert phrases(read_file(tmp_path)[0][0][1][0]) == [("Who", "who", "overt", "call")]
    assert described(tmp_path)[0].meta == {"genre": "talk"}


def test_switchboard_without_its_false_starts(tmp_path):
    content = r"""( (CODE (SYM SpeakerB1) (. .) ))
( (S (EDITED (RM (-DFL- \[) ) (WHADVP (WRB why) ) (IP (-DFL- \+) )) (NP-SBJ (PRP I) ) (RS (-DFL- \]) )
    (VP (VBD left) ) (-DFL- N_S) ))"""
    assert said(tmp_path, content) == ["B> I left"]
    assert described(tmp_path)[0].tokens == 2


def test_historical_trees(tmp_path):
    content = """( (IP-MAT (NP-SBJ *con*) (HVD had) (VBN asked) (CODE <P_3>)
    (CP-QUE (WNP-1 (WPRO what)) (C 0) (IP-SUB (NP-OB1 *T*-1) (NP-SBJ (PRO she)) (MD would) (VB buy))) (. .))
  (ID A,1.1))"""
    assert said(tmp_path, content) == ["had asked what she would buy ."]
    (sentence,) = read_file(tmp_path)[0][0][1]
    assert phrases(sentence) == [("what", "what", "overt", "buy")] and (3, 6) in sentence.clauses.tolist()


@pytest.mark.parametrize("label", ["qwq @ ! {} :", "@!{} :", "@1{}@2 :", "{} :", "# {} , CNN anchor ( voice-over ) :"])
def test_the_speakers_of_spoken_coca(tmp_path, label):
    turns = {"Mr. JO LIND": "It broke .", "O'HARA": "Why ?"}
    content = "@@12 " + " ".join(f"{label.format(name)} {words}" for name, words in turns.items())
    assert said(tmp_path, content, "w_spok_1994.txt") == ["Mr. JO LIND> It broke.", "O'HARA> Why?"]


def test_a_heading_in_written_coca_is_no_speaker(tmp_path):
    assert said(tmp_path, "@@12 It broke . RESULTS : None .", "w_acad.txt") == ["It broke.", "RESULTS: None."]


@pytest.mark.parametrize(
    ("body", "sentences"),
    [
        ('<u who="A">It broke. <u who="B">oh</u> Why?</u>', ["A> It broke.", "B> oh", "A> Why?"]),
        (
            '<u who="A">I know why <u who="B">mhm</u> it <u who="C">oh</u> broke. It rusted.</u><u who="B">So?</u>',
            ["A> I know why it broke.", "B> mhm", "C> oh", "A> It rusted.", "B> So?"],
        ),
        ('<u who="A">It broke.</u><spanGrp><span from="a">why</span></spanGrp>', ["A> It broke."]),
        ("<p><w>A</w> <w>well</w><pc>-</pc><w>made</w><w>pump</w><pc>.</pc></p>", ["A well-made pump."]),
    ],
)
def test_tei_turns_and_words(tmp_path, body, sentences):
    assert said(tmp_path, f"<TEI><text>{body}</text></TEI>") == sentences


def test_a_nested_turn_keeps_its_offsets(tmp_path):
    content = '<TEI><text><u who="A">It broke <u who="B">mhm</u> on Friday.</u></text></TEI>'
    (tmp_path / "x").write_text(content)
    (batch,) = read_corpus(find_inputs([str(tmp_path)]), ReadOptions())
    (text,) = batch.texts
    for word in ("broke", "mhm", "Friday"):
        assert text.document.origin + text.prose.start_of(text.text.index(word)) == content.index(word)


def test_europarl(tmp_path):
    content = (
        '<CHAPTER ID="1">\nPumps\n<SPEAKER ID="2" NAME="de Lind" LANGUAGE="NL"/>\n(NL) It broke.\n<P>\n(Applause)\n'
    )
    content += '<SPEAKER ID=3 NAME="President">\nWhy?\n<CHAPTER ID=2>\nVotes\n'
    assert said(tmp_path, content) == ["Pumps", "de Lind> It broke.", "President> Why?", "Votes"]
    assert described(tmp_path)[0].turn_at(1).fields == {"language": "NL"}


def test_the_historical_corpora_have_brackets(tmp_path):
    tree = "( (IP-MAT (NP-SBJ (PRO it)) (CODE <paren>) (WADV why) (CODE <$$paren>) (VBD broke)) (ID A,1.1))"
    assert said(tmp_path, tree) == ["it -LRB- why -RRB- broke"]
    assert said(tmp_path, "it/PRO <paren>/CODE why/WADV <$$paren>/CODE broke/VBD") == ["it (why) broke"]
    assert said(tmp_path, "it <paren>why<$$paren> broke") == ["it (why) broke"]
