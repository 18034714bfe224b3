"""Line charts as inline SVG. They carry classes, and the page's style sheet colours them."""

from collections.abc import Iterable
from dataclasses import dataclass
from io import StringIO
from typing import Any, NamedTuple
from xml.etree import ElementTree

from markupsafe import Markup
from numpy.typing import ArrayLike

MARK = "class:"
STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 10,
    "axes.grid": True,
    "axes.axisbelow": True,
    "xtick.bottom": False,
    "ytick.left": False,
}


class Line(NamedTuple):
    classes: str
    x: ArrayLike
    y: ArrayLike


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    logarithmic: bool = False


@dataclass(frozen=True)
class Chart:
    """The lines must stay inside the axes, as nothing is clipped."""

    description: str
    x: Axis
    y: Axis

    def draw(self, lines: Iterable[Line]) -> Markup:
        from matplotlib import style
        from matplotlib.figure import Figure

        text = StringIO()
        with style.context(["default", STYLE]):
            figure = Figure(figsize=(6.4, 3.7), layout="constrained", frameon=False)
            axes = figure.add_subplot(frameon=False)
            axes.set_xscale("log" if self.x.logarithmic else "linear")
            axes.set(xlim=(self.x.low, self.x.high), ylim=(self.y.low, self.y.high))
            _label(axes.xaxis, self.x)
            _label(axes.yaxis, self.y)
            for line in lines:
                axes.plot(line.x, line.y, gid=MARK + line.classes, clip_on=False)
            figure.savefig(text, format="svg")
        return _inline(text.getvalue(), self.description)


def _label(drawn: Any, axis: Axis) -> None:
    drawn.set_label_text(axis.label)
    drawn.set_major_formatter("{x:,.10g}")
    drawn.minorticks_off()
    if not axis.logarithmic:
        drawn.get_major_locator().set_params(nbins=6, steps=[1, 2, 5, 10], integer=axis.high > 1)


def _inline(document: str, description: str) -> Markup:
    """Drop the inline styles, which the page's policy forbids, and the ids, which would repeat."""
    root = ElementTree.fromstring(document)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib.pop("clip-path", None)
        if (name := element.attrib.pop("id", "")).startswith(MARK):
            element.set("class", name.removeprefix(MARK))
        if anchor := element.attrib.pop("style", "").partition("text-anchor: ")[2]:
            element.set("text-anchor", anchor.partition(";")[0])
    labels = {"class": "chart", "role": "img", "aria-label": description}
    svg = ElementTree.Element("svg", labels, viewBox=root.attrib["viewBox"])
    svg.extend(root.findall("g"))
    return Markup(" ".join(ElementTree.tostring(svg, "unicode").split()))
