"""Draws docs/images/network.svg: the commonest `square` patterns, and which follow which.

python scripts/draw_network.py KGS_FOLDER > docs/images/network.svg
"""

import sys

import moveweave

PATTERNS = 6
MIN_SHARE = 0.075
SIDE, STEP, MARGIN = 72, 126, 16
TOP, HEIGHT = 52, 212
ARROW_COLOR = "#1f5f99"


def left_of(index: int) -> float:
    return MARGIN + index * STEP


def board(index: int, pattern: moveweave.Pattern) -> str:
    box = f'x="{left_of(index)}" y="{TOP}" width="{SIDE}" height="{SIDE}"'
    return pattern.svg.replace("<svg", f"<svg {box}", 1)


def arrow(source: int, target: int, share: float) -> str:
    """Draws an arrow: over the row if it points right, else under it. Longer ones arch more."""
    span = abs(target - source)
    direction = 1 if target > source else -1
    inset = direction * (34 - 8 * span)
    start, end = left_of(source) + SIDE / 2 + inset, left_of(target) + SIDE / 2 - inset
    edge = TOP + SIDE / 2 - direction * (SIDE / 2 + 3)
    rise = -direction * (4 + 22 * span)
    bend = f"C{start} {edge + rise} {end} {edge + rise} {end} {edge - direction * 7}"
    return (
        f'<path d="M{start} {edge}{bend}" fill="none" stroke="{ARROW_COLOR}" '
        f'stroke-width="{16 * share:.1f}" marker-end="url(#head)"/>'
        f'<text x="{(start + end) / 2}" y="{edge + 0.75 * rise + 4}" stroke="white" '
        f'stroke-width="6" paint-order="stroke">{share:.0%}</text>'
    )


def drawing(network: moveweave.Network) -> str:
    patterns = sorted(network.patterns(PATTERNS), key=lambda pattern: -pattern.text.count("."))
    nodes = [pattern.node for pattern in patterns]
    links = network.to_scipy().toarray()
    parts = [board(index, pattern) for index, pattern in enumerate(patterns)]
    for source, node in enumerate(nodes):
        shares = links[node, nodes] / links[node].sum()
        parts += [
            arrow(source, target, share)
            for target, share in enumerate(shares)
            if target != source and share >= MIN_SHARE
        ]

    width = left_of(PATTERNS - 1) + SIDE + MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {HEIGHT}" width="{width}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="14" text-anchor="middle">'
        '<marker id="head" markerUnits="userSpaceOnUse" markerWidth="12" markerHeight="12" '
        f'refX="4" refY="6" orient="auto"><path d="M0 0L12 6L0 12z" fill="{ARROW_COLOR}"/></marker>'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


if __name__ == "__main__":
    print(drawing(moveweave.network(sys.argv[1], pattern="square", quiet=True)))
