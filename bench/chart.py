"""Draws the suites' charts, in plain SVG."""
import math
from html import escape
from typing import Mapping, Sequence

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 130, 50, 56, 19
FASTER, SLOWER, INK, GRID = "#2b6cb0", "#c05621", "#222", "#ccc"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def picture(title: str, height: int, shapes: Sequence[str]) -> str:
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
                      f'font-family="sans-serif" font-size="12" fill="{INK}">',
                      '<rect width="100%" height="100%" fill="white"/>',
                      text(WIDTH / 2, 22, title, "middle"), *shapes, "</svg>\n"])


def bars(title: str, ratios: Mapping[str, float]) -> str:
    """Speed-ups on a logarithmic scale. Each bar starts at 1, in the order given."""
    low = math.floor(math.log2(min(1, *ratios.values())))
    high = math.ceil(math.log2(max(2, *ratios.values())))
    bottom = TOP + ROW * len(ratios)

    def x_of(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    shapes = []
    for tick in (2.0**power for power in range(low, high + 1)):
        shapes += [f'<path d="M{x_of(tick):.0f} {TOP - 4}V{bottom}" stroke="{GRID}"/>',
                   text(x_of(tick), TOP - 10, f"{tick:g}×", "middle")]
    for row, (name, ratio) in enumerate(ratios.items()):
        y = TOP + ROW * row
        start, end = sorted((x_of(1), x_of(ratio)))
        shapes += [f'<rect x="{start:.0f}" y="{y}" width="{end - start:.0f}" height="{ROW - 5}" '
                   f'fill="{FASTER if ratio >= 1 else SLOWER}"/>',
                   text(LEFT - 8, y + 11, name, "end"), text(end + 5, y + 11, f"{ratio:.2f}")]
    return picture(title, bottom + 12, shapes)


def curve(title: str, across: str, times: Mapping[int, float]) -> str:
    """Times in milliseconds, from 0, at evenly spaced labels."""
    bottom, ticks = 300, 5
    unit = min(step for step in (digit * 10.0**power for digit in (1, 2, 5) for power in range(9))
               if step * ticks >= max(times.values()))
    shapes = [text(WIDTH / 2, bottom + 42, across, "middle")]
    for tick in range(ticks + 1):
        y = bottom - tick * (bottom - TOP) / ticks
        shapes += [f'<path d="M{LEFT} {y:.0f}H{WIDTH - RIGHT}" stroke="{GRID}"/>',
                   text(LEFT - 12, y + 4, f"{tick * unit:g} ms", "end")]
    corners = []
    for index, (label, time) in enumerate(times.items()):
        x = LEFT + index * (WIDTH - LEFT - RIGHT) / (len(times) - 1)
        y = bottom - time / unit * (bottom - TOP) / ticks
        corners.append(f"{x:.0f},{y:.0f}")
        shapes += [f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3" fill="{FASTER}"/>',
                   text(x, bottom + 20, str(label), "middle")]
    line = f'<polyline points="{" ".join(corners)}" fill="none" stroke="{FASTER}"/>'
    return picture(title, bottom + 54, [*shapes, line])
