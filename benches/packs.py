"""Generated level files for the survey, and the rules that read them. A scale of 10 gives ten times the levels."""

import random
from collections.abc import Iterator
from itertools import groupby, islice

from measure import ROOT

SUDOKU = ".7.6...4......1372.4.2.35..528..4.93.........16.3..825..24.6.1.4567......1...2.5."


def rooms(scale: int) -> Iterator[list[str]]:
    """The rows of small Sokoban levels with two boxes."""
    rng = random.Random(1)
    for _ in range(100 * scale):
        height, width = rng.randint(4, 5), rng.randint(4, 6)
        rows = [[" "] * width for _ in range(height)]
        boxes = rng.sample([(row, col) for row in range(1, height - 1) for col in range(1, width - 1)], 2)
        free = [(row, col) for row in range(height) for col in range(width) if (row, col) not in boxes]
        for (row, col), glyph in zip(boxes + rng.sample(free, 4), "$$..@#", strict=True):
            rows[row][col] = glyph
        yield ["#" * (width + 2), *(f"#{''.join(row)}#" for row in rows), "#" * (width + 2)]


def drawn(_scale: int) -> str:
    return f"extends = '{ROOT}/puzzles/mazes/sokoban.toml'"


def drawn_levels(scale: int) -> str:
    return "".join(f"; Room {number}\n" + "\n".join(rows) + "\n\n" for number, rows in enumerate(rooms(scale)))


def repeated(scale: int) -> str:
    return drawn(scale)


def repeated_levels(scale: int) -> str:
    """Some of the rooms, each followed by its mirror image."""
    return "".join("\n".join([*rows, "", *reversed(rows)]) + "\n\n" for rows in islice(rooms(scale), 10 * scale))


def run_length(scale: int) -> str:
    return drawn(scale)


def run_length_levels(scale: int) -> str:
    def runs(row: str) -> str:
        return "".join(f"{len(list(run))}{glyph}" for glyph, run in groupby(row.replace(" ", "-")))

    return "".join("|".join(map(runs, rows)) + "\n\n" for rows in rooms(scale))


def one_line(_scale: int) -> str:
    return f"extends = '{ROOT}/puzzles/placements/sudoku.toml'"


def one_line_levels(scale: int) -> str:
    """One sudoku, with its digits renamed and its rows and columns reordered within their bands."""
    rng = random.Random(1)
    lines = []
    for _ in range(100 * scale):
        rows, cols = ([band + place for band in (0, 3, 6) for place in rng.sample(range(3), 3)] for _ in range(2))
        renamed = SUDOKU.translate(str.maketrans("123456789", "".join(rng.sample("123456789", 9))))
        lines.append("".join(renamed[9 * row + col] for row in rows for col in cols) + "\n")
    return "".join(lines)


def database(_scale: int) -> str:
    return """
        board = { shape = "grid", size = 6, blocks = true }
        levels = { file = "levels.txt", line = "{moves} {map} {positions}" }
        metric = "piece"
        goal.A = "e3"
        moves.drive = "for car in blocks, d in car.axis do slide(car, d)"
    """


def database_levels(scale: int) -> str:
    """Each row has one car, so a level takes one move, and its positions are the product of the cars' places."""
    rng = random.Random(1)
    lines = []
    for _ in range(100 * scale):
        board, positions = "", 1
        for letter in "BCADEF":
            length = 2 if letter == "A" else rng.randint(2, 5)
            board += ("." * rng.randrange(6 - length) + letter * length).ljust(6, ".")
            positions *= 7 - length
        lines.append(f"1 {board} {positions}\n")
    return "".join(lines)
