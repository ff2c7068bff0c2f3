"""Draws speed-ups as horizontal bars on a logarithmic scale, in plain SVG."""
import math
from html import escape
from typing import Mapping

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 130, 50, 56, 19
FASTER, SLOWER, INK, GRID = "#2b6cb0", "#c05621", "#222", "#ccc"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bars(title: str, ratios: Mapping[str, float]) -> str:
    """Each bar starts at 1, and they stand in the order given."""
    low = math.floor(math.log2(min(1, *ratios.values())))
    high = math.ceil(math.log2(max(2, *ratios.values())))
    bottom = TOP + ROW * len(ratios)

    def x_of(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    shapes = ['<rect width="100%" height="100%" fill="white"/>',
              text(WIDTH / 2, 22, title, "middle")]
    for tick in (2.0**power for power in range(low, high + 1)):
        shapes += [f'<path d="M{x_of(tick):.0f} {TOP - 4}V{bottom}" stroke="{GRID}"/>',
                   text(x_of(tick), TOP - 10, f"{tick:g}×", "middle")]
    for row, (name, ratio) in enumerate(ratios.items()):
        y = TOP + ROW * row
        start, end = sorted((x_of(1), x_of(ratio)))
        shapes += [f'<rect x="{start:.0f}" y="{y}" width="{end - start:.0f}" height="{ROW - 5}" '
                   f'fill="{FASTER if ratio >= 1 else SLOWER}"/>',
                   text(LEFT - 8, y + 11, name, "end"), text(end + 5, y + 11, f"{ratio:.2f}")]
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
                      f'height="{bottom + 12}" font-family="sans-serif" font-size="12" '
                      f'fill="{INK}">', *shapes, "</svg>\n"])
