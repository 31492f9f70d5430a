#!/usr/bin/env python3
"""Time every command, format and search, and the library, on generated inputs at the usual size and at ten times that.

A line is marked where its time or memory grows faster than the job, or where `auto` loses to a named search.
Exit 1 if a run fails.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path

import packs
import workloads
from measure import ROOT, Run, fastest, messages, run
from workloads import Workload

SCALES = (1, 10)
REPEAT_FOR_S = 0.3
# Ten times the job may take twice as long again, for the caches that it outgrows.
MOST_GROWTH = 20
SLACK_S = 0.005

SEARCHED = [
    workloads.tiny,
    workloads.long_solution,
    workloads.many_cells,
    workloads.many_instances,
    workloads.wide_positions,
    workloads.heavy_goal,
    workloads.heavy_forbid,
    workloads.costs,
    workloads.block_steps,
    workloads.block_chains,
    workloads.orders,
    workloads.dials,
    workloads.scored,
    workloads.falling,
]
# The rules for each format of level file, and its levels.
PACKS = {
    packs.drawn: packs.drawn_levels,
    packs.repeated: packs.repeated_levels,
    packs.run_length: packs.run_length_levels,
    packs.one_line: packs.one_line_levels,
    packs.database: packs.database_levels,
}
QUESTIONS = {
    "auto": "solve spec.toml",
    "any": "solve spec.toml --any",
    **{search: f"solve spec.toml --search {search}" for search in ("dfs", "bfs", "astar", "ida")},
    "count": "solve count spec.toml",
    "explore": "solve explore spec.toml",
    **{extra: f"solve explore spec.toml --{extra}" for extra in ("winning", "hardest", "symmetry")},
    "table": "solve show spec.toml --table",
    "validate": "solve check spec.toml --no-solve",
    **{f"library-{call}": f"library {call} spec.toml" for call in ("solve", "count", "explore", "step")},
}
# The named searches that promise as much as each automatic one.
RIVALS = {"auto": ("bfs", "astar", "ida"), "any": ("dfs", "bfs", "astar", "ida")}


@dataclass(frozen=True)
class Job:
    workload: Workload
    question: str
    # Run in a folder that holds spec.toml and any levels.txt.
    # `{tens}`, `{hundreds}` and `{thousands}` grow with the scale.
    command: str
    # Makes its standard input from the spec.
    typed: Callable[[str], str] = lambda _: ""
    # Whether some of its puzzles are meant to fail their checks.
    may_fail: bool = False

    @property
    def name(self) -> str:
        return f"{self.workload.__name__.replace('_', '-')}.{self.question}"


def jobs() -> Iterator[Job]:
    yield from single_puzzles()
    yield from many_puzzles()
    yield from designing()
    yield from teaching()


def single_puzzles() -> Iterator[Job]:
    for workload in SEARCHED:
        yield from (Job(workload, question, command) for question, command in QUESTIONS.items())
    for workload in (workloads.long_solution, workloads.many_cells, workloads.block_chains, workloads.falling):
        for form in ("json", "svg", "html", "moves"):
            yield Job(workload, form, f"solve spec.toml --format {form}")
        for form in ("text", "svg"):
            yield Job(workload, f"show-{form}", f"solve show spec.toml --format {form}")
        for form in ("text", "json", "moves"):
            yield Job(workload, f"verify-{form}", f"solve verify spec.toml moves.{form}")
        yield Job(workload, "play", "terminal play spec.toml", typed=lambda _: "q\n")
        yield Job(workload, "page", "solve play spec.toml -o game.html")
        yield Job(workload, "page-hints", "solve play spec.toml -o game.html --hints")
    for form in ("svg", "html"):
        yield Job(workloads.tubes, form, f"solve spec.toml --format {form}")
    for form in ("json", "svg", "dot"):
        yield Job(workloads.small_space, f"explore-{form}", f"solve explore spec.toml --format {form}")
    yield Job(workloads.small_space, "trace", "solve spec.toml --search bfs --trace={hundreds}")
    yield Job(workloads.small_space, "ask", "solve spec.toml --ask", typed=lambda _: "1\n")
    for form in ("text", "json"):
        yield Job(
            workloads.many_solutions, f"all-{form}", f"solve spec.toml --all --limit {{thousands}} --format {form}"
        )
    for command in ("new", "schema", "completions bash", "--help"):
        yield Job(workloads.tiny, command.split()[0].lstrip("-"), f"solve {command}")


def many_puzzles() -> Iterator[Job]:
    for form in ("text", "json", "csv"):
        yield Job(workloads.tiny, f"each-{form}", f"solve spec.toml --each target=1..{{thousands}} --format {form}")
    for form in ("text", "json", "csv", "github", "junit"):
        yield Job(workloads.many_cases, f"check-{form}", f"solve check spec.toml --format {form}")
    for form in ("text", "github", "junit"):
        yield Job(workloads.wrong_cases, f"check-{form}", f"solve check spec.toml --format {form}", may_fail=True)
    yield Job(workloads.tested_cases, "check", "solve check spec.toml")
    yield Job(workloads.wrong_cases, "update", "solve check spec.toml --update")
    yield Job(workloads.tiny, "check-files", "solve check files --no-solve")
    yield Job(workloads.tiny, "count-files", "solve count files --shard 1/10")
    yield Job(packs.repeated, "validate", "solve check spec.toml --levels levels.txt --no-solve")
    for rules in (packs.drawn, packs.run_length, packs.one_line, packs.database):
        for question, command in {
            "solve": "solve spec.toml",
            "count": "solve count spec.toml --format csv",
            "check": "solve check spec.toml",
            "check-shard": "solve check spec.toml --shard 2/10",
            "verify": "solve verify spec.toml moves.moves",
        }.items():
            yield Job(rules, question, f"{command} --levels levels.txt")


def designing() -> Iterator[Job]:
    for workload in (workloads.costs, workloads.block_chains, workloads.scored, workloads.falling):
        yield Job(workload, "rate", "solve rate spec.toml")
    for rules in (packs.drawn, packs.database):
        yield Job(rules, "rate", "solve rate spec.toml --levels levels.txt --sort moves")
        yield Job(rules, "page", "solve play spec.toml --levels levels.txt -o game.html --hints")
    yield Job(workloads.pegs, "generate", "solve generate spec.toml --shuffle peg --best solutions")
    for question, names in {"generate": "man,box", "generate-climbs": "man,box,target"}.items():
        command = f"solve generate spec.toml --shuffle {names} --where 'moves >= 10' --limit {{tens}}"
        yield Job(workloads.room, question, command)
    for workload in (workloads.tiny, workloads.many_cases):
        for request in ("completion", "hover"):
            yield Job(workload, f"lsp-{request}", "solve lsp", typed=partial(editing, request))


def teaching() -> Iterator[Job]:
    for search in ("ucs", "greedy", "astar"):
        yield Job(workloads.estimated, f"course-{search}", f"solve spec.toml --search {search}")
    yield Job(workloads.estimated, "test-estimate", "solve explore spec.toml --estimate")
    for form in ("text", "json"):
        command = f"solve spec.toml --search astar --trace={{tens}} --format {form}"
        yield Job(workloads.estimated, f"trace-{form}", command)
    yield Job(workloads.tubes, "course-iddfs", "solve spec.toml --search iddfs")
    yield Job(workloads.small_space, "compare", "solve spec.toml --search dfs,bfs,ucs,greedy,astar")
    yield Job(workloads.many_solutions, "all-dfs", "solve spec.toml --all --search dfs --limit {thousands}")


def editing(request: str, spec: str) -> str:
    """What an editor sends to open a spec, and to make ten requests about the name `jugs` in one of its moves."""
    file = {"uri": "file:///spec.toml"}
    line, text = next((number, text) for number, text in enumerate(spec.splitlines()) if "moves.fill" in text)
    at = {"textDocument": file, "position": {"line": line, "character": text.index("jugs")}}
    sent = [
        {"id": 0, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "initialized"},
        {"method": "textDocument/didOpen", "params": {"textDocument": {**file, "text": spec}}},
        *({"id": number, "method": f"textDocument/{request}", "params": at} for number in range(1, 11)),
        {"id": 11, "method": "shutdown"},
        {"method": "exit"},
    ]
    return "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in map(json.dumps, sent))


@cache
def library() -> str:
    """Builds library.rs, and gives the program's path."""
    build = ["cargo", "build", "--quiet", "--release", "--bench", "library", "--message-format", "json"]
    lines = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return next(
        str(built["executable"]) for built in map(json.loads, lines) if built.get("target", {}).get("name") == "library"
    )


def measure(job: Job, scale: int, options: argparse.Namespace) -> Run:
    solve, limit_s = str(options.solve.resolve()), options.time_limit
    program, *arguments = shlex.split(job.command.format(tens=10 * scale, hundreds=100 * scale, thousands=1000 * scale))
    command = [str(options.library or library()) if program == "library" else solve, *arguments]
    if program == "terminal":
        command = ["script", "--quiet", "--return", "--command", shlex.join(command), "/dev/null"]
    with tempfile.TemporaryDirectory() as name:
        folder, spec = Path(name), job.workload(scale)
        output = folder / "output"
        (folder / "spec.toml").write_text(spec)
        if job.workload in PACKS:
            (folder / "levels.txt").write_text(PACKS[job.workload](scale))
        if "files" in arguments:
            (folder / "files").mkdir()
            for number in range(1000 * scale):
                (folder / f"files/{number}.toml").write_text(workloads.jugs(number % 40 + 2))
        if "verify" in arguments:
            _, file, moves, *levels = arguments
            solved = run(
                [solve, file, *levels, "--format", Path(moves).suffix[1:]], folder / moves, limit_s, cwd=folder
            )
            if solved.status:
                return solved

        def once() -> Run:
            # `--update` rewrites it.
            (folder / "spec.toml").write_text(spec)
            result = run(command, output, limit_s, job.typed(spec), folder)
            return replace(result, status=0) if job.may_fail and result.status == 1 else result

        best = fastest(once, REPEAT_FOR_S)
        if failed(job, best):
            sys.stderr.write(messages(output).read_text())
        return best


def failed(job: Job, result: Run) -> bool:
    """A named search may refuse a puzzle, or run out of memory on it."""
    declined = job.question in RIVALS["any"] and result.status in (2, 3)
    return result.status != 0 and not result.timed_out and not declined


def figures(result: Run) -> str:
    if result.status:
        return f"{'over the limit' if result.timed_out else f'exit status {result.status}':>32}"
    return f"{result.wall_s:9.4f} {result.cpu_s:9.4f} {result.peak_mib:8.0f} MiB"


def growth(usual: Run, large: Run) -> str:
    if usual.status or large.status:
        return ""
    time, memory = large.cpu_s / usual.cpu_s, large.peak_mib / usual.peak_mib
    return f"{time:6.1f}x {memory:5.1f}x" + ("  GROWS" if max(time, memory) > MOST_GROWTH else "")


def compare(results: dict[str, list[Run]]) -> Iterator[str]:
    """Each automatic search beside the fastest named one that was run on the same input."""
    for name, runs in results.items():
        workload, question = name.split(".")
        # Breadth-first search promises nothing about costs.
        rivals = [rival for rival in RIVALS.get(question, ()) if (name, rival) != ("costs.auto", "bfs")]
        for place, ours in enumerate(runs):
            named = ((results[key][place], rival) for rival in rivals if (key := f"{workload}.{rival}") in results)
            if finished := [(theirs.wall_s, rival) for theirs, rival in named if theirs.status == 0]:
                theirs_s, rival = min(finished)
                mark = "  SLOWER" if ours.status or ours.wall_s > 2 * theirs_s + SLACK_S else ""
                yield f"{name:32} {SCALES[place]:2}x {ours.wall_s:9.4f} s against {theirs_s:9.4f} s, {rival}{mark}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="patterns, such as `costs.*` or `*.count`")
    parser.add_argument("--list", action="store_true", help="print the chosen jobs and run none")
    parser.add_argument("--solve", type=Path, default=ROOT / "target/release/solve")
    parser.add_argument("--library", type=os.path.abspath, help="a build of library.rs; by default cargo makes one")
    parser.add_argument("--time-limit", type=float, default=5, metavar="SECONDS", help="for each run")
    options = parser.parse_args()
    if unknown := [pattern for pattern in options.names if not any(fnmatch(job.name, pattern) for job in jobs())]:
        parser.error(f"no job matches {', '.join(unknown)}; --list shows them")
    chosen = [job for job in jobs() if any(fnmatch(job.name, pattern) for pattern in options.names)]
    if options.list:
        print("\n".join(f"{job.name:32} {job.command}" for job in chosen))
        return 0
    if not options.solve.exists():
        parser.error(f"{options.solve} does not exist: run `cargo build --release`")

    print(f"{'':32}", *(f"{f'{scale}x wall s':>9} {'CPU s':>9} {'peak':>12}" for scale in SCALES), "   time memory")
    results: dict[str, list[Run]] = {}
    for job in chosen:
        usual = measure(job, SCALES[0], options)
        runs = [usual, usual if usual.status else measure(job, SCALES[1], options)]
        results[job.name] = runs
        print(f"{job.name:32}", *map(figures, runs), growth(*runs), flush=True)
    print("", *compare(results), sep="\n")
    return int(any(failed(job, result) for job in chosen for result in results[job.name]))


if __name__ == "__main__":
    sys.exit(main())
