"""Draw the benchmark's ratios as SVG: a row of dots for each set, on a logarithmic axis."""

import math
import statistics
from dataclasses import dataclass
from html import escape

WIDTH = 800
PLOT_LEFT = 140
PLOT_RIGHT = WIDTH - 30
PLOT_TOP = 30
ROW_HEIGHT = 100
RADIUS = 4
# How far a dot may be moved up or down, to keep it off its neighbours.
LANES = (0, -8, 8, -16, 16)
# A generous width of one character, to keep labels apart and inside the picture.
CHARACTER_WIDTH = 7

# The chart has its own background, because an image cannot see the colour of the page around it.
STYLE = """
svg{--paper:#fff;--ink:#1f2328;--grid:#d8dee4;--dot:#0969da;--mean:#bc4c00}
@media(prefers-color-scheme:dark){
svg{--paper:#0d1117;--ink:#e6edf3;--grid:#30363d;--dot:#58a6ff;--mean:#ffa657}}
rect{fill:var(--paper)}
text{font:12px system-ui,sans-serif;fill:var(--ink)}
circle{fill:var(--dot);fill-opacity:.8}
line{stroke:var(--grid)}
line.cpp{stroke:var(--ink)}
line.mean{stroke:var(--mean);stroke-width:2.5}
text.mean{fill:var(--mean)}
text.mean,text.cpp,text.set{font-weight:600}
text.mean,text.name{stroke:var(--paper);stroke-width:4;paint-order:stroke}
"""


@dataclass
class Axis:
    low: float
    high: float

    def x(self, ratio: float) -> float:
        share = math.log(ratio / self.low) / math.log(self.high / self.low)
        return PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT)

    def ticks(self) -> list[float]:
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        digits = (1, 2, 5) if len(powers) <= 6 else (1,)
        ticks = [digit * 10.0**power for power in powers for digit in digits]
        return [tick for tick in ticks if self.low <= tick <= self.high]


def text(x: float, y: float, words: str, kind: str, anchor: str = "middle") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text class="{kind}" {place}>{escape(words)}</text>'


def upright(x: float, top: float, bottom: float, kind: str) -> str:
    return f'<line class="{kind}" x1="{x:.1f}" x2="{x:.1f}" y1="{top:.0f}" y2="{bottom:.0f}"/>'


def dots(ranked: list[tuple[float, str]], axis: Axis, middle: float) -> list[str]:
    """Each dot takes the first free lane, or else the lane whose last dot is farthest away."""
    last_x = dict.fromkeys(LANES, -math.inf)
    shapes = []
    for ratio, name in ranked:
        x = axis.x(ratio)
        lane = max(LANES, key=lambda lane: min(x - last_x[lane], 2 * RADIUS))
        last_x[lane] = x
        title = f"<title>{escape(name)}: {ratio:.2f}</title>"
        shapes.append(f'<circle cx="{x:.1f}" cy="{middle + lane:.0f}" r="{RADIUS}">{title}</circle>')
    return shapes


def extremes(ranked: list[tuple[float, str]], axis: Axis, y: float) -> list[str]:
    """The names of the best and the worst puzzle, under their dots as far as there is room."""
    best, worst = (f"{name} {ratio:.2f}" for ratio, name in (ranked[0], ranked[-1]))
    best_half, worst_half = (len(label) * CHARACTER_WIDTH / 2 for label in (best, worst))
    apart = best_half + worst_half + CHARACTER_WIDTH if len(ranked) > 1 else 0
    worst_x = min(max(axis.x(ranked[-1][0]), best_half + apart), WIDTH - worst_half)
    best_x = max(min(axis.x(ranked[0][0]), worst_x - apart), best_half)
    labels = [text(worst_x, y, worst, "name")]
    if len(ranked) > 1:
        labels.append(text(best_x, y, best, "name"))
    return labels


def row(title: str, ratios: dict[str, float], axis: Axis, middle: float) -> list[str]:
    ranked = sorted((ratio, name) for name, ratio in ratios.items())
    mean = statistics.geometric_mean(ratios.values())
    count = "1 puzzle" if len(ratios) == 1 else f"{len(ratios)} puzzles"
    return [
        text(12, middle - 3, title, "set", "start"),
        text(12, middle + 13, count, "count", "start"),
        upright(axis.x(mean), middle - 22, middle + 22, "mean"),
        text(axis.x(mean), middle - 27, f"mean {mean:.2f}", "mean"),
        *dots(ranked, axis, middle),
        *extremes(ranked, axis, middle + 35),
    ]


def draw(sets: dict[str, dict[str, float]]) -> str:
    """The chart of each set's ratios to the C++, which are given by the puzzle's name."""
    every = [ratio for ratios in sets.values() for ratio in ratios.values()]
    axis = Axis(min(0.5, *every) / 1.25, max(2.0, *every) * 1.25)
    bottom = PLOT_TOP + ROW_HEIGHT * len(sets)
    height = bottom + 50
    caption = "CPU time as a ratio to plain C++. Less is faster. Each mean is geometric."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {WIDTH} {height}">',
        f"<desc>{caption}</desc>",
        f"<style>{STYLE}</style>",
        f'<rect width="{WIDTH}" height="{height}" rx="6"/>',
    ]
    for tick in axis.ticks():
        parts.append(upright(axis.x(tick), PLOT_TOP, bottom, "cpp" if tick == 1 else "grid"))
        parts.append(text(axis.x(tick), bottom + 16, f"{tick:g}×", "tick"))
    parts.append(text(axis.x(1), PLOT_TOP - 8, "C++", "cpp"))
    parts.append(text((PLOT_LEFT + PLOT_RIGHT) / 2, bottom + 38, caption, "caption"))
    for index, (title, ratios) in enumerate(sets.items()):
        parts += row(title, ratios, axis, PLOT_TOP + ROW_HEIGHT * (index + 0.5))
    return "\n".join([*parts, "</svg>\n"])
