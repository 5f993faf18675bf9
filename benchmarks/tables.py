"""Table TEDS from HTML, beside apted and docling-metrics-table."""

import random
import resource
import time
from collections.abc import Callable
from functools import partial

from apted import APTED, Config
from lxml import etree
from rapidfuzz.distance import Levenshtein

from benchmarks.common import best_seconds, print_table
from structlift.scoring.table import table_teds

Grid = list[list[str]]
WORDS = "revenue cost margin total net income tax assets north south growth share other region annual".split()


class Node:
    def __init__(self, element: etree._Element) -> None:
        self.tag, self.text, self.children = element.tag, element.text or "", [Node(child) for child in element]


class PubTabNetCosts(Config):
    def rename(self, one: Node, other: Node) -> float:
        return 1.0 if one.tag != other.tag else Levenshtein.normalized_distance(one.text, other.text)


def apted_teds(gold: str, pred: str) -> float:
    tables = [etree.fromstring(html) for html in (gold, pred)]
    distance = APTED(*map(Node, tables), PubTabNetCosts()).compute_edit_distance()
    return 1 - distance / max(len(table.findall(".//*")) for table in tables)


def docling_teds() -> Callable[[str, str], float]:
    from docling_metrics_table.docling_metrics_table import TableMetric, TableMetricHTMLInputSample, TableMetricKind

    metric = TableMetric([TableMetricKind.TEDS])
    return lambda gold, pred: (
        metric.evaluate_sample(TableMetricHTMLInputSample(id="", html_a=gold, html_b=pred)).teds.teds
    )


def random_grid(rows: int, columns: int, generator: random.Random) -> Grid:
    return [
        [" ".join(generator.sample(WORDS, 2)), *(f"{generator.uniform(0, 9999):,.1f}" for _ in range(columns - 1))]
        for _ in range(rows)
    ]


def misread(grid: Grid, generator: random.Random) -> Grid:
    """One row lost, a cell in 50 lost, and a wrong character in a cell in 5."""
    lost = generator.randrange(len(grid))
    return [
        [cell[:-1] + "x" if generator.random() < 0.2 else cell for cell in row if generator.random() > 0.02]
        for row in grid[:lost] + grid[lost + 1 :]
    ]


def pair(rows: int, columns: int, alike: bool) -> tuple[str, str]:
    generator = random.Random(rows)
    gold = random_grid(rows, columns, generator)
    pred = misread(gold, generator) if alike else random_grid(rows * columns // (columns + 2), columns + 2, generator)
    return html_of(gold), html_of(pred)


def html_of(grid: Grid) -> str:
    return (
        "<table>" + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in grid) + "</table>"
    )


def milliseconds(score: Callable[[str, str], float], tables: tuple[str, str], repeats: int) -> float:
    return 1000 * best_seconds(partial(score, *tables), repeats, time.process_time)


def main() -> None:
    docling, more = docling_teds(), partial(table_teds, protocol="more")
    large = [["10,000, " + ("misread" if alike else "unrelated"), pair(1000, 10, alike)] for alike in (True, False)]
    for scorer in (table_teds, more):  # These calls do the imports.
        scorer(*pair(100, 10, True))
    print_table(
        "TEDS of large tables",
        ["Cells", "`strict`, ms", "`more`, ms", "Peak memory of the process, MB"],
        (
            [name, milliseconds(table_teds, tables, 1), milliseconds(more, tables, 1), _peak_megabytes()]
            for name, tables in large
        ),
    )
    print_table(
        "TEDS from HTML, CPU time",
        [
            "Cells",
            "`strict`, ms",
            "`more`, ms",
            "docling, ms",
            "apted, ms",
            "Times docling",
            "Times apted",
            "Score's gap to apted",
        ],
        (_compared(rows, columns, alike, docling) for rows, columns in ((10, 5), (100, 10)) for alike in (True, False)),
    )
    print("\nRatios use the slower of our two protocols. docling counts a cell as right or wrong, so it scores lower.")


def _compared(rows: int, columns: int, alike: bool, docling: Callable[[str, str], float]) -> list[object]:
    tables, repeats = pair(rows, columns, alike), 50 if rows < 100 else 5
    ours = [milliseconds(partial(table_teds, protocol=protocol), tables, repeats) for protocol in ("strict", "more")]
    started = time.process_time()
    exact = apted_teds(*tables)
    apted = 1000 * (time.process_time() - started)
    peers = [milliseconds(docling, tables, repeats), apted]
    name = f"{rows * columns:,}, {'misread' if alike else 'unrelated'}"
    return [
        name,
        *ours,
        *peers,
        *(peer / max(ours) for peer in peers),
        round(abs(table_teds(*tables, "more") - exact), 9),
    ]


def _peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


if __name__ == "__main__":
    main()
