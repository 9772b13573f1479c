"""Draw a table's figures as an SVG chart: a point for each row, on a line that spans its interval."""

import re
from collections.abc import Sequence
from math import ceil, floor, inf, log10
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from miner.errors import MinerError
from miner.study.intervals import Estimate, Interval
from miner.study.rates import Group

_MAX_ROWS = 200
_MAX_LABEL = 40  # characters
_ROW, _CHARACTER, _PLOT, _MARGIN = 22, 7.5, 360, 16  # pixels
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def as_svg(
    names: Sequence[str],
    groups: Sequence[Group],
    figures: Sequence[Interval | Estimate | None],
    title: str,
    is_ratio: bool,
) -> str:
    """Return the chart. Ratios lie on a logarithmic axis, with a line at 1. A bound beyond the axis has no tick."""
    if len(groups) > _MAX_ROWS:
        raise MinerError(f"A figure has room for {_MAX_ROWS} rows, not {len(groups):,}: add a filter.")
    labels = [list(map(_label, row)) for row in [names, *groups]]
    edges = [float(_MARGIN)]
    for column in zip(*labels, strict=True):
        edges.append(edges[-1] + max(map(len, column)) * _CHARACTER + _MARGIN)
    numbers = [number for figure in figures for number in figure or () if number is not None and 0 < number < inf]
    ticks = _logarithmic_ticks(numbers) if is_ratio else _linear_ticks(numbers)
    left, top, bottom = edges[-1] + _MARGIN, _MARGIN + _ROW, _MARGIN + _ROW * (len(groups) + 1)
    width, height = left + _PLOT + 3 * _MARGIN, bottom + 2 * _ROW + _MARGIN

    def x(number: float) -> float:
        scale = log10 if is_ratio else float
        position = scale(min(max(number, ticks[0]), ticks[-1])) - scale(ticks[0])
        return left + _PLOT * position / (scale(ticks[-1]) - scale(ticks[0]))

    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width:g} {height:g}", role="img")
    svg.attrib |= {"width": f"{width:g}", "height": f"{height:g}", "font-family": "sans-serif", "font-size": "12"}
    SubElement(svg, "title").text = _clean(title)
    _add(svg, "rect", width=width, height=height, fill="white")
    for tick in ticks:
        colour = "black" if is_ratio and tick == 1 else "#d0d0d0"
        _add(svg, "line", x1=x(tick), x2=x(tick), y1=top, y2=bottom, stroke=colour)
        _add(svg, "text", x=x(tick), y=bottom + 15, text_anchor="middle").text = f"{tick:,.10g}"
    _add(svg, "text", x=left + _PLOT / 2, y=bottom + 2 * _ROW - 8, text_anchor="middle").text = _clean(title)
    for n, (row, figure) in enumerate(zip(labels, [None, *figures], strict=True)):
        y = _MARGIN + _ROW * (n + 0.5)
        for edge, label in zip(edges, row, strict=False):
            _add(svg, "text", x=edge, y=y + 4, font_weight="normal" if n else "bold").text = label
        if figure and figure.value is not None:
            _add(svg, "line", x1=x(figure.low), x2=x(figure.high), y1=y, y2=y, stroke="black")
            for bound in (bound for bound in (figure.low, figure.high) if ticks[0] <= bound <= ticks[-1]):
                _add(svg, "line", x1=x(bound), x2=x(bound), y1=y - 4, y2=y + 4, stroke="black")
            fill = "black" if ticks[0] <= figure.value <= ticks[-1] else "white"
            _add(svg, "circle", cx=x(figure.value), cy=y, r=3.5, fill=fill, stroke="black")
    indent(svg)
    return tostring(svg, "us-ascii").decode()


def _add(parent: Element, name: str, **attributes: float | str) -> Element:
    spelled = {key.replace("_", "-"): v if isinstance(v, str) else f"{round(v, 1):g}" for key, v in attributes.items()}
    return SubElement(parent, name, spelled)


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _label(value: str | None) -> str:
    text = "(none)" if value is None else _clean(value)
    # The end stays too, since ids and file names often differ only there.
    return text if len(text) <= _MAX_LABEL else f"{text[: _MAX_LABEL // 2 - 1]}…{text[-_MAX_LABEL // 2 :]}"


def _linear_ticks(numbers: Sequence[float]) -> list[float]:
    highest = max(numbers, default=1)
    step = next(step for k in (2, 5, 10, 20) if highest <= 5 * (step := k * 10.0 ** (floor(log10(highest)) - 1)))
    return [n * step for n in range(ceil(highest / step) + 1)]


def _logarithmic_ticks(numbers: Sequence[float]) -> list[float]:
    lowest, highest = min([*numbers, 0.5]), max([*numbers, 2])
    base = 2.0 if highest / lowest <= 64 else 10.0
    return [base**n for n in range(floor(log10(lowest) / log10(base)), ceil(log10(highest) / log10(base)) + 1)]
