"""The pages and their links, laid out when the site is built, so that the graph needs no library in the browser."""

import math
from dataclasses import dataclass

from likeness.core.site.contents import Site, SitePage

COLOURS = 8
SPACING = 130
MARGIN = 110
MOST_LAID_OUT_BY_DISTANCE = 150


@dataclass(frozen=True)
class Dot:
    page: SitePage
    x: int
    y: int
    radius: int
    colour: int
    neighbours: list[int]


@dataclass(frozen=True)
class LinkMap:
    """A dot's `neighbours` are positions in the list of `dots`."""

    dots: list[Dot]
    colours: dict[str, int]
    width: int
    height: int

    @property
    def strength(self) -> float:
        """The opacity of the lines, which would hide the dots where there are thousands."""
        lines = sum(len(dot.neighbours) for dot in self.dots) / 2
        return round(min(0.3, 5 / math.sqrt(lines + 1)), 2)


def lay_out(site: Site) -> LinkMap:
    import networkx

    numbers = {page.place.address: number for number, page in enumerate(site.pages)}
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_nodes_from(numbers.values())
    graph.add_edges_from(
        (n, numbers[to]) for n, page in enumerate(site.pages) for to in page.body.links if to in numbers
    )
    islands = sorted(map(sorted, networkx.connected_components(graph)), key=len, reverse=True)
    row_width = SPACING * math.sqrt(len(site.pages)) * 1.8
    colours: dict[str, int] = {group: number % COLOURS for number, group in enumerate(site.groups())}
    dots: dict[int, Dot] = {}
    left = top = bottom = 0.0
    for island in islands:  # Side by side, in rows: laid out together they would push each other to the edges.
        part = graph.subgraph(island)
        if len(island) > MOST_LAID_OUT_BY_DISTANCE:
            spots = networkx.spring_layout(part, seed=1, k=3 / math.sqrt(len(island)))
        else:
            spots = networkx.kamada_kawai_layout(part)
        reach = SPACING * math.sqrt(len(island) - 1) / 2
        if left and left + 3 * reach > row_width:
            left, top = 0.0, bottom + SPACING / 2
        for number, (x, y) in spots.items():
            page, radius = site.pages[number], min(22, round(6 + 2 * math.sqrt(len(graph[number]))))
            spot = round(MARGIN + left + 1.5 * reach * (1 + x)), round(MARGIN / 2 + top + reach * (1 + y))
            dots[number] = Dot(page, *spot, radius, colours[page.group], sorted(graph[number]))
        left, bottom = left + 3 * reach + SPACING * 1.5, max(bottom, top + 2 * reach)
    width = max(dot.x for dot in dots.values()) + MARGIN
    return LinkMap([dots[n] for n in sorted(dots)], colours, width, round(bottom + MARGIN * 1.2))
