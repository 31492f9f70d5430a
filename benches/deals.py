#!/usr/bin/env python3
"""Print a spec with seeded random levels of a sorting puzzle or a patience: `deals.py balls --levels 30`."""

import argparse
import random
from collections.abc import Callable

BALLS = '''\
name = "Ball sort"
about = "A tube is a row, closed on the left. Move its last ball into an empty tube, or onto a ball of its colour."
board.shape = "grid"
pieces.ball.numbers = "1..12"
goal.when = "all(count(c == colour for c in tube) in [0, 4] for tube in rows for colour in 1..12)"
moves.move = """
for from, to in cells
if from.row != to.row and from == ball and from + east != ball
if to == empty and (to + west == outside or to + west == from)
do swap(from, to)
"""
'''

WATER = '''\
name = "Water sort in tall tubes"
about = "Pour into an empty tube or onto the same colour, for as long as that colour runs and there is room."
board.shape = "grid"
pieces.colour.numbers = "1..10"
goal.when = "all(c + south in [c, outside] for c in cells)"
moves.pour = "for from, to in 0..len(cols) - 1 if from != to do drip(from, to)"
rules.drip = """
for from, to in 0..len(cols) - 1, a in cols[from], b in cols[to]
if a == colour and a + north != colour and b == empty and (b + south == outside or b + south == a)
do swap(a, b) then drip(from, to)
"""
'''

PATIENCE = """\
name = "{name}"
about = "A pile is a row. Card 13 * suit + rank goes home in order, into a free cell, or {builds}."
board.shape = "grid"
pieces.card.numbers = "1..52"
vars.home = {{ count = 4, values = "0..13" }}
vars.spare = {{ count = {cells}, values = "0..52" }}
goal.home = 13

[define]
"rank(c)" = "(c - 1) % 13 + 1"
"suit(c)" = "(c - 1) / 13"
"is_free(c)" = "c == card and c + east != card"
"is_next(c, s)" = "c == 13 * s + home[s] + 1"
"takes(to, c)" = "to == empty and (if to + west == outside then {opens} else to + west == card and {fits})"

[moves]
score = "for c in cells, s in 0..3 if is_free(c) and is_next(c, s) do home[s] += 1, c = empty"
score_spare = "for c in spare, s in 0..3 if is_next(c, s) do home[s] += 1, c = 0"
build = "for c, to in cells if c.row != to.row and is_free(c) and takes(to, c) do swap(c, to)"
build_spare = "for c in spare, to in cells if c > 0 and takes(to, c) do to = c, c = 0"
park = "for c in cells, to in spare if is_free(c) and to == 0 do to = c, c = empty"
"""

PILE = 14


def tubes(dice: random.Random, colours: int, height: int) -> list[list[int]]:
    """Full tubes of shuffled colours, and two empty ones."""
    pieces = [colour for colour in range(1, colours + 1) for _ in range(height)]
    dice.shuffle(pieces)
    return [pieces[tube::colours] for tube in range(colours)] + [[0] * height] * 2


def balls(dice: random.Random) -> str:
    return f"start.map = {tubes(dice, 12, 4)}"


def water(dice: random.Random) -> str:
    return f"start.map = {[list(row) for row in zip(*tubes(dice, 10, 5), strict=True)]}"


def piles(cards: list[int]) -> str:
    return f"start.map = {[(cards[pile::8] + [0] * PILE)[:PILE] for pile in range(8)]}"


def free_cell(dice: random.Random) -> str:
    return piles(dice.sample(range(1, 53), 52))


def eight_off(dice: random.Random) -> str:
    cards = dice.sample(range(1, 53), 52)
    return f"{piles(cards[:48])}\nstart.spare = {cards[48:] + [0] * 4}"


GAMES: dict[str, tuple[str, Callable[[random.Random], str]]] = {
    "balls": (BALLS, balls),
    "water": (WATER, water),
    "free-cell": (
        PATIENCE.format(
            name="FreeCell on a board",
            cells=4,
            builds="on the next rank of the other colour",
            opens="true",
            fits="rank(to + west) == rank(c) + 1 and suit(to + west) % 2 != suit(c) % 2",
        ),
        free_cell,
    ),
    "eight-off": (
        PATIENCE.format(
            name="Eight Off",
            cells=8,
            builds="on the next of its suit. Only a king opens a pile",
            opens="rank(c) == 13",
            fits="to + west == c + 1 and suit(to + west) == suit(c)",
        ),
        eight_off,
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--levels", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rules, deal = GAMES[options.game]
    dice = random.Random(options.seed)
    print(f"# Made by benches/deals.py {options.game} --levels {options.levels} --seed {options.seed}")
    print(f"template = true\n{rules}", end="")
    for level in range(1, options.levels + 1):
        print(f'\n[[cases]]\nname = "{level}"\n{deal(dice)}')


if __name__ == "__main__":
    main()
