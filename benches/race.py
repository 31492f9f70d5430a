#!/usr/bin/env python3
"""Race `solve` against its peers in CPU seconds. races.toml lists the races; exit 1 if any falls short."""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from measure import ROOT, fastest, messages, run

PEERS = ROOT / "benches/peers"
BUILDS = ROOT / "target/peers"
OUTPUT = BUILDS / "output"
YARDSTICK = "hanoi4_explore 13"
REPEAT_FOR_S, PEER_LIMIT_S = 3.0, 120.0


def program_s(command: list[str]) -> float:
    best = fastest(lambda: run(command, OUTPUT, PEER_LIMIT_S), REPEAT_FOR_S)
    if best.status:
        raise subprocess.CalledProcessError(best.status, command)
    return best.cpu_s


@cache
def c_s(line: str) -> float:
    name, *arguments = line.split()
    subprocess.run(["cc", "-O3", "-march=native", "-o", BUILDS / name, PEERS / f"{name}.c"], check=True)
    return program_s([str(BUILDS / name), *arguments])


def rust_s(model: str) -> float:
    build = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", str(BUILDS)]
    native = ["--config", 'build.rustflags=["-Ctarget-cpu=native"]']
    subprocess.run(build + native, cwd=PEERS / "pathfinding", check=True)
    return program_s([str(BUILDS / "release/pathfinding-peer"), model])


def peer_s(peer: dict[str, Any]) -> float:
    if "rust" in peer:
        return rust_s(peer["rust"])
    if "c" in peer:
        return c_s(peer["c"])
    return float(peer["yardsticks"]) * c_s(YARDSTICK)


def solves_enough(name: str, race: dict[str, Any], command: list[str], limit_s: float) -> bool:
    ours = run(command, OUTPUT, limit_s)
    statuses = [json.loads(line)["status"] for line in OUTPUT.read_text().splitlines()]
    solved = statuses.count("solved")
    print(
        f"{name:24} {ours.cpu_s:8.4f} s {ours.peak_mib:5.0f} MiB (at most {race['mib']:3})"
        f" {solved} of {len(statuses)} solved (target {race['solved']})",
        flush=True,
    )
    return bool(solved >= race["solved"] and ours.peak_mib <= race["mib"])


def holds(name: str, race: dict[str, Any], solve: Path, limit_s: float) -> bool:
    command = [str(solve), *shlex.split(race["solve"]), "--json", "--threads", "1"]
    if "solved" in race:
        return solves_enough(name, race, command, limit_s)
    ours = fastest(lambda: run(command, OUTPUT, limit_s), REPEAT_FOR_S)
    if ours.status:
        print(f"{name:24} " + (f"over {limit_s:g} s" if ours.timed_out else f"exit status {ours.status}"))
        sys.stderr.write(messages(OUTPUT).read_text())
        return False
    rows = [json.loads(line) | {"rows": 1} for line in OUTPUT.read_text().splitlines()]
    answer = {key: sum(int(row.get(key) or 0) for row in rows) for key in race["answer"]}
    if answer != race["answer"]:
        print(f"{name:24} wrong answer: {answer}")
        return False
    if "mean_moves" in race and (mean := statistics.mean(row["moves"] for row in rows)) > race["mean_moves"]:
        print(f"{name:24} too long: {mean:.1f} moves on average (at most {race['mean_moves']})")
        return False
    theirs = peer_s(race["peer"])
    ratio = theirs / ours.cpu_s
    print(
        f"{name:24} {ours.cpu_s:8.4f} s {ours.peak_mib:5.0f} MiB (at most {race['mib']:3})"
        f" {ratio:7.2f}x (target {race['target']:3}) against {theirs:.4f} s, {race['peer']['name']}",
        flush=True,
    )
    return bool(ratio >= race["target"] and ours.peak_mib <= race["mib"])


def main() -> int:
    groups = tomllib.loads((ROOT / "benches/races.toml").read_text())
    races = {f"{group}.{name}": race for group in groups for name, race in groups[group].items()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="a group or a race, such as `spaces` or `spaces.english`")
    parser.add_argument("--solve", type=Path, default=ROOT / "target/release/solve")
    parser.add_argument("--time-limit", type=float, default=30, metavar="SECONDS", help="for each run of `solve`")
    options = parser.parse_args()
    if unknown := set(options.names) - {*groups, *races}:
        parser.error(f"no such race: {', '.join(sorted(unknown))}")
    if not options.solve.exists():
        parser.error(f"{options.solve} does not exist: run `cargo build --release`")
    BUILDS.mkdir(parents=True, exist_ok=True)
    chosen = [name for name in races if not options.names or {name, name.split(".")[0]} & set(options.names)]
    short = [name for name in chosen if not holds(name, races[name], options.solve.resolve(), options.time_limit)]
    print(f"{len(chosen) - len(short)}/{len(chosen)} races won" + (f"; short: {', '.join(short)}" if short else ""))
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main())
