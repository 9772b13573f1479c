"""Build the report: one HTML file that holds its data, its style and its scripts."""

import json
from importlib import resources

from miner.study.page.data import page_data
from miner.study.selection import Selection

_SCRIPTS = "common passage intervals filters work sheet concordance charts marking review main".split()


def render_page(selection: Selection, max_hits: int) -> str:
    def read(name: str) -> str:
        return (resources.files("miner.study.page") / name).read_text("utf-8")

    script = "".join(read(f"{name}.js") for name in _SCRIPTS)
    html = read("page.html").replace("/* style */", read("page.css")).replace("/* script */", script)
    # With no "<" in it, corpus text cannot end the element that holds it.
    data = json.dumps(page_data(selection, max_hits), separators=(",", ":")).replace("<", "\\u003c")
    return html.replace("/* data */", data)
