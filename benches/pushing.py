#!/usr/bin/env python3
"""Writes seeded levels for a game of races/pushing. Each is played backward from its goal, so it has a solution."""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass

ROWS, COLS = 16, 20
FOUR = (-COLS, 1, COLS, -1)
ARROWS = dict(zip(FOUR, "^>v<", strict=True))
# The beam that plays backward keeps so many positions, of so many that it looks at.
WIDTH, SAMPLE = 2, 24


@dataclass(frozen=True)
class Game:
    boxes: tuple[int, int] = (12, 18)
    # A box's glyph and its target's, for each colour.
    colours: tuple[str, ...] = ("$.",)
    directions: tuple[int, ...] = FOUR
    pulls: bool = False
    arrows: int = 0
    # How loosely the targets lie together.
    spread: int = 2


GAMES = {
    "colours": Game(colours=("Rr", "Gg", "Bb"), spread=4),
    "pulling": Game(pulls=True, spread=10),
    "six-ways": Game(directions=(*FOUR, COLS + 1, -COLS - 1)),
    "one-way": Game(arrows=12),
    "few-boxes": Game(boxes=(3, 3)),
}


@dataclass(frozen=True)
class Position:
    man: int
    boxes: tuple[int, ...]


def bits(cells: list[int] | tuple[int, ...]) -> int:
    return sum(1 << cell for cell in cells)


def members(cells: int) -> list[int]:
    return [cell for cell in range(ROWS * COLS) if cells >> cell & 1]


def flood(cell: int, vacant: int, entries: dict[int, int]) -> int:
    """The cells from which the man can walk to `cell`. `entries` has the cells that he may enter in each direction."""
    reach, before = 1 << cell, 0
    while reach != before:
        before = reach
        for step, entered in entries.items():
            reach |= vacant & ((reach & entered) >> step if step > 0 else (reach & entered) << -step)
    return reach


def rooms(dice: random.Random) -> int:
    """Small rooms that touch or overlap, with a few pillars."""
    floor = 0
    while floor.bit_count() < 160:
        height, width = dice.choice([(1, 4), (4, 1), (1, 6), (2, 2), (2, 3), (3, 2), (3, 3), (3, 4)])
        top, left = dice.randint(1, ROWS - 1 - height), dice.randint(1, COLS - 1 - width)
        room = bits([(top + row) * COLS + left + col for row in range(height) for col in range(width)])
        if not floor or (room & floor).bit_count() == 1 or dice.random() < 0.002:
            floor |= room
    floor &= ~bits(dice.sample(members(floor), 12))
    return flood(dice.choice(members(floor)), floor, dict.fromkeys(FOUR, floor))


def distance(a: int, b: int) -> int:
    return abs(a // COLS - b // COLS) + abs(a % COLS - b % COLS)


def earlier(position: Position, game: Game, floor: int, entries: dict[int, int]) -> Iterator[Position]:
    """The positions from which one box is moved in a straight line, and the man then walks, to give this one."""
    vacant = floor & ~bits(position.boxes)
    reach = flood(position.man, vacant, entries)
    for number, box in enumerate(position.boxes):
        for step in game.directions:
            lands = box + step if game.pulls else box - step
            at, is_free = box, reach >> lands & 1
            while is_free and entries[step] >> lands & 1 and vacant >> (at - step if game.pulls else lands - step) & 1:
                at, lands = at - step, lands - step
                yield Position(lands, (*position.boxes[:number], at, *position.boxes[number + 1 :]))


def level(game: Game, dice: random.Random) -> str | None:
    """None if the board is small, or no start could be drawn."""
    floor = rooms(dice)
    cells, count = members(floor), dice.randint(*game.boxes)
    if len(cells) < 120:
        return None
    centres = dice.sample(cells, dice.choice([1, 1, 2, 4]))

    def remoteness(cell: int) -> float:
        is_cramped = game.pulls and any(not floor >> cell + step & 1 for step in FOUR)
        return min(distance(cell, centre) for centre in centres) + game.spread * (is_cramped + dice.random())

    cells.sort(key=remoteness)
    targets, (man, *others) = tuple(cells[:count]), dice.sample(cells[count:], 1 + game.arrows)
    arrows = {cell: FOUR[number % 4] for number, cell in enumerate(others)}
    entries = {step: floor & ~bits([cell for cell in arrows if arrows[cell] == -step]) for step in game.directions}
    # No glyph shows a box on an arrow, or on a target if there are several colours.
    marked = {*targets, *arrows}
    barred = marked if len(game.colours) > 1 else set(arrows)

    def merit(position: Position) -> float:
        """Boxes far from their targets, and room for the man."""
        room = flood(position.man, floor & ~bits(position.boxes), entries).bit_count()
        pairs = zip(position.boxes, targets, strict=True)
        return room + sum(6 * distance(box, target) ** 0.5 - 20 * (box in marked) for box, target in pairs)

    beam, best = [Position(man, targets)], None
    for _ in range(5 * count):
        choices = [before for position in beam for before in earlier(position, game, floor, entries)]
        beam = sorted(dice.sample(choices, min(len(choices), SAMPLE)), key=merit)[-WIDTH:]
        for position in beam:
            if position.man not in marked and barred.isdisjoint(position.boxes):
                best = position
    if not best or 4 * len(set(best.boxes) & set(targets)) > count:
        return None
    glyphs = dict.fromkeys(cells, "-") | {cell: ARROWS[step] for cell, step in arrows.items()} | {best.man: "@"}
    for number, (box, target) in enumerate(zip(best.boxes, targets, strict=True)):
        colour = game.colours[number % len(game.colours)]
        glyphs[box], glyphs[target] = colour[0], colour[1]
    glyphs |= dict.fromkeys(set(best.boxes) & set(targets), "*")
    return "\n".join("".join(glyphs.get(row * COLS + col, "#") for col in range(COLS)) for row in range(ROWS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=30)
    options = parser.parse_args()
    dice = random.Random(f"{options.game} {options.seed}")
    for number in range(1, options.count + 1):
        while not (drawn := level(GAMES[options.game], dice)):
            pass
        print(f"; {number}\n{drawn}\n")


if __name__ == "__main__":
    main()
