"""The figures, as a Markdown table and as a chart."""
from html import escape
from typing import Callable, Iterator

from processes import Cost

Figures = dict[str, dict[str, Cost]]  # by workload, then by program; Kiln comes first

ROW_PX, NAME_PX, BAR_PX, VALUE_PX, MARGIN_PX = 18, 190, 220, 80, 12
PANELS: dict[str, Callable[[Cost], float]] = {"ms": lambda cost: cost.ms, "MiB": lambda cost: cost.peak_mib}
OURS, THEIRS, INK = "#c2491d", "#9aa3ad", "#1f2328"


def number(value: float) -> str:
    """With three figures, or all that are before the point."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def _rows(workload: str, costs: dict[str, Cost]) -> Iterator[list[str]]:
    kiln, best_ms = next(iter(costs.values())), min(cost.ms for cost in costs.values())
    for row, (program, cost) in enumerate(costs.items()):
        ms = f"**{number(cost.ms)}**" if cost.ms == best_ms else number(cost.ms)
        ratios = [f"{cost.ms / kiln.ms:.2f}×", f"{kiln.peak_mib / cost.peak_mib:.0%}"] if row else ["", ""]
        yield ["" if row else f"`{workload}`", program, ms, f"{cost.peak_mib:.0f}", *ratios]


def markdown(heading: list[str], *rows: list[str]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *rows))


def table(figures: Figures) -> str:
    return markdown(["Workload", "Program", "ms", "Peak MiB", "Kiln's speed", "Kiln's memory"],
                    *(row for workload, costs in figures.items() for row in _rows(workload, costs)))


def _text(x: float, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 13}"{style}>{escape(words)}</text>'


def _full_scale(values: list[float]) -> float:
    """Each workload has its own, from zero. A bar that would dwarf several others is broken instead."""
    *others, most = sorted(values)
    return 1.5 * others[-1] if len(others) > 1 and most > 3 * others[-1] else most


def _bars(costs: dict[str, Cost], top: int) -> Iterator[str]:
    for row, program in enumerate(costs):
        yield _text(NAME_PX - 8, top + row * ROW_PX, program, ' text-anchor="end"')
    for panel, (unit, value_of) in enumerate(PANELS.items()):
        x, values = NAME_PX + panel * (BAR_PX + VALUE_PX), [value_of(cost) for cost in costs.values()]
        full = _full_scale(values)
        for row, value in enumerate(values):
            y, length = top + row * ROW_PX, BAR_PX * min(value / full, 1)
            yield (f'<rect x="{x}" y="{y + 2}" width="{length:.1f}" height="{ROW_PX - 4}" '
                   f'fill="{THEIRS if row else OURS}"/>')
            if value > full:
                yield f'<path d="M{x + BAR_PX - 16} {y} l-8 {ROW_PX}" stroke="white" stroke-width="4"/>'
            yield _text(x + length + 5, y, f"{number(value)} {unit}")


def chart(figures: Figures) -> str:
    bold = ' font-weight="bold"'
    marks = [_text(NAME_PX + panel * (BAR_PX + VALUE_PX), MARGIN_PX, f"{title} (less is better)", bold)
             for panel, title in enumerate(("Time", "Peak memory"))]
    y = MARGIN_PX
    for workload, costs in figures.items():
        marks += [_text(MARGIN_PX, y + ROW_PX // 2, workload, bold), *_bars(costs, y + 3 * ROW_PX // 2)]
        y += 3 * ROW_PX // 2 + len(costs) * ROW_PX
    width, height = NAME_PX + len(PANELS) * (BAR_PX + VALUE_PX) + MARGIN_PX, y + MARGIN_PX
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                      f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
                      '<rect width="100%" height="100%" fill="white"/>', *marks, "</svg>\n"])
