"""Generated specs for the survey. Each takes a scale, 1 or 10, and makes a job about that many times as large."""

from collections.abc import Callable

Workload = Callable[[int], str]


def digits(scale: int) -> int:
    """How many more ten-valued cells multiply a space by `scale`."""
    return len(str(scale)) - 1


def jugs(small: int) -> str:
    """About twice `small` moves, through four times `small` positions."""
    return f"""
        jugs = {{ small = {small}, large = {small + 2} }}
        params.target = 1
        goal.when = "target in jugs"
        moves.fill = "for j in jugs do j = j.capacity"
        moves.drain = "for j in jugs do j = 0"
        moves.pour = "for a, b in jugs let n = min(a, b.capacity - b) do a -= n, b += n"
    """


def field(scale: int, cost: str = "1") -> str:
    """A walk from corner to corner of a field of 20,000 places for each unit of scale."""
    return f"""
        vars = {{ x = "0..99", y = "0..{200 * scale - 1}" }}
        goal.x = 99
        goal.y = "y.capacity"
        moves.across = "for by in [1, -1] do x += by cost {cost}"
        moves.along = "for by in [1, -1] do y += by cost {cost}"
    """


def tiny(scale: int) -> str:
    return jugs(2 * scale + 1)


def small_space(scale: int) -> str:
    return jugs(240 * scale + 1)


def long_solution(scale: int) -> str:
    return jugs(5000 * scale + 1)


def many_cells(scale: int) -> str:
    return f"""
        board = {{ shape = "grid", rows = {5 * scale}, cols = 300 }}
        pieces.walker = "@"
        start.walker = 0
        goal.walker = "len(cells) - 1"
        moves.walk = "walker empty -> empty walker"
    """


def many_instances(scale: int) -> str:
    return f"""
        vars.x = "0..1008"
        goal.x = 1000
        moves.add = "for k in 1..{2000 * scale} do x = x + (x * k + k) % 13"
    """


def wide_positions(scale: int) -> str:
    return f"""
        board = {{ shape = "grid", rows = 12, cols = {20 * scale} }}
        pieces.light = "*"
        goal.fill = "light"
        moves.switch = "for i in 0..11 if i == 0 or rows[i - 1][0] == light or i % 2 == 0 do toggle(rows[i])"
    """


def heavy_goal(scale: int) -> str:
    return field(scale).replace("goal.x = 99", 'goal.when = "sum((x * k + y) % 7 + 1 for k in 1..200) > 0 and x == 99"')


def heavy_forbid(scale: int) -> str:
    return field(scale) + '    forbid.rock = "x % 99 > 0 and y > 0 and any((x * k + y) % 1999 == 0 for k in 1..200)"'


def costs(scale: int) -> str:
    return field(scale, "(x * 7 + y * 13) % 10")


def block_steps(scale: int) -> str:
    lanes = [2 * letter + "." * 9 for letter in "ABCDE"[: 4 + digits(scale)]]
    return f"""
        board = {{ shape = "grid", blocks = true }}
        start.map = {lanes}
        goal.when = "all(lane[10] != empty for lane in rows)"
        moves.drive = "for car in blocks, d in car.axis do slide(car, d)"
    """


def block_chains(scale: int) -> str:
    return block_steps(scale) + '    metric = "piece"'


def orders(scale: int) -> str:
    size = 9 + digits(scale)
    return f"""
        board = {{ shape = "line", size = {size} }}
        pieces.card.numbers = "1..len(cells)"
        start.map = {list(range(size, 0, -1))}
        goal.map = {list(range(1, size + 1))}
        moves.exchange = "for c in cells do swap(c, cells[0])"
    """


def dials(scale: int) -> str:
    return f"""
        vars.dial = {{ count = {5 + digits(scale)}, values = "0..9" }}
        goal.dial = 7
        moves.turn = "for i in 0..len(dial) - 1 do toggle(dial[i..min(i + 1, len(dial) - 1)])"
    """


def many_solutions(_scale: int) -> str:
    """Far more best solutions than any listing asks for."""
    return """
        vars = { x = "0..15", y = "0..15" }
        goal = { x = 15, y = 15 }
        moves = { east = "x += 1", south = "y += 1" }
    """


def many_cases(scale: int) -> str:
    cases = (f'[[cases]]\nname = "{n}"\njugs = {{ small = {n % 40 + 2}, large = 43 }}\n' for n in range(1000 * scale))
    return jugs(3) + "\n" + "".join(cases)


def wrong_cases(scale: int) -> str:
    """Every case fails its expectation."""
    return many_cases(scale).replace("[[cases]]", "[[cases]]\nexpect.moves = 999")


def tested_cases(scale: int) -> str:
    return many_cases(scale).replace("[[cases]]", "[[cases]]\nexpect.solvable = true")


def tubes(scale: int) -> str:
    """A picture with groups of cells, in which a ball goes down each tube in turn."""
    return f"""
        board = {{ shape = "grid", rows = 4, cols = {10 * scale} }}
        pieces.ball = "o"
        start.ball = "rows[0]"
        goal.ball = "rows[3]"
        moves.drop = "for c in rows[0] if c == ball and c + west != ball do swap(c, c + 3 * south)"
        picture.tubes = "cols"
    """


def estimated(scale: int) -> str:
    return costs(scale).replace("% 10", "% 10 + 1") + '    search.estimate = "99 - x + y.capacity - y"'


def scored(scale: int) -> str:
    """The best score is proved only by visiting every position."""
    return field(scale).replace("goal.x = 99", 'goal.maximize = "(x * 37 + y * 11) % 101 - x % 7"')


def falling(scale: int) -> str:
    """Each move drops a ball down one of three shafts, a step at a time."""
    return f"""
        board = {{ shape = "grid", rows = {12 if scale == 1 else 27}, cols = 3 }}
        pieces.ball = "o"
        goal.fill = "ball"
        moves.drop = "for c in rows[0] if c == empty do c = ball then fall"
        rules.fall = "ball empty -> empty ball along south then fall"
    """


def pegs(scale: int) -> str:
    """Few enough deals for one search to rate them all."""
    return f"""
        board = {{ shape = "grid", rows = 4, cols = {4 if scale == 1 else 6} }}
        pieces.peg = "o"
        start.peg = [0, 1, 2, 5, 6]
        goal.when = "count(peg) == 1"
        moves.jump = "peg peg empty -> empty empty peg"
    """


def room(_scale: int) -> str:
    """Where the targets are dealt too, each level is searched by itself."""
    return """
        board.shape = "grid"
        pieces = { man = "@", box = "$" }
        legend = { "-" = "empty", "." = "empty on target", "*" = "box on target", "+" = "man on target" }
        start.map = ["@----", "-$#$-", "--.--", "-.---"]
        goal.box = "target"
        moves = { walk = "man empty -> empty man", push = "man box empty -> empty man box" }
    """
