"""Text with a header, a licence or markup round it."""

import json

import pytest

from tests.helpers import described, said

SAID = ["The pump & hose broke.", "Nobody knows why."]
BOOK = "The pump & hose _broke_.[1]\n\n[Illustration: Why [so]?]\n\nNobody knows\n[Pg 12]\nwhy.\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "&gt; The pump &amp;amp; hose broke.\n\n# Nobody **knows** [why](https://a.example/b_(c)).",
        "The [pump](pump.html) & [hose](parts/hose) broke. Nobody knows why.",
        "<p>The <a href='x'>pump</a> &#38; hose broke.</p><pre><code>why</code></pre>Nobody kno<b>w</b>s why.<br />",
        "The \x1b[1;31mpump\x1b[0m & hose broke. _Nobody knows_ ~~why~~.",
        "[ The, + The ] pump & hose broke. /\n{D Nobody } knows why. /",
    ],
)
def test_markup_inside_a_record(tmp_path, text):
    assert [" ".join(sentence.split()) for sentence in said(tmp_path, json.dumps({"text": text}))] == SAID


@pytest.mark.parametrize(
    "text",
    ["It is 2 * 3 * 4, or a_b_c.", "AT&T and <Acme Inc> merged &notice; why?", "x < y and y > z.", "Ask [him](ha)."],
)
def test_what_only_looks_like_markup_stays(tmp_path, text):
    assert said(tmp_path, text) == [text]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("*** START OF THE PROJECT GUTENBERG EBOOK PUMP ***", "*** END OF THE PROJECT GUTENBERG EBOOK PUMP ***"),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK A\nPUMP***\n\nProduced by Why\nNot",
            "End of Project Gutenberg's Pump",
        ),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*", "End of the Project Gutenberg Etext"),
    ],
)
def test_gutenberg(tmp_path, start, end):
    content = f"The Project Gutenberg eBook of Pump\n\nTitle: Pump\n\n{start}\n\n{BOOK}{end}\n\nYou may ask why.\n"
    assert said(tmp_path, content) == SAID
    assert said(tmp_path, content * 2) == SAID * 2
    assert [document.meta for document in described(tmp_path)] == [{"title": "Pump"}] * 2


def test_html(tmp_path):
    content = """<!DOCTYPE html><HTML><head><title>Why?</title><meta charset=utf-8><style>p > b {}</style>
    <script>if (a < b) why("</p>")</script></head><body><nav><ul><li>Why us?</nav><!-- why? -->
    <P>The <em>pump</em> &amp;\n hose<br>broke.<div title="a > b">Nobody knows&nbsp;why.</div>"""
    assert said(tmp_path, content) == SAID
    assert described(tmp_path)[0].meta == {"title": "Why?"}


def test_markdown(tmp_path):
    content = """---\ntitle: "Why?"\ndate: 2001-03-05\n---\nNews\n====\n\n> 1. The *pump* & [`hose`](Parts)\n>    broke.

```python\nwhy()\n```\n\n    why()\n\n![Why?](a.png)\n\n- Nobody [knows][1] why\\.[^2]\n\n[1]: https://a.example\n"""
    assert said(tmp_path, content, "x.md") == ["News", *SAID]
    assert [(document.meta, str(document.date)) for document in described(tmp_path)] == [
        ({"title": "Why?"}, "2001-03-05")
    ]
