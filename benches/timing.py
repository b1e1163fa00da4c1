"""Whole-process times, alone and beside another program."""

import json
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

ROUNDS = 5


def compare(name: str, ours: str, theirs: str, runs: int) -> None:
    """Alternates between two shell commands, so that both meet the same noise."""
    times: list[list[float]] = [[], []]
    with tempfile.NamedTemporaryFile("r") as report:
        options = [f"--runs={runs}", "--output=pipe", "--ignore-failure"]
        options += [f"--warmup={min(runs - 1, 1)}", f"--export-json={report.name}"]
        for _ in range(ROUNDS):
            subprocess.run(["hyperfine", *options, ours, theirs], check=True, capture_output=True)
            results = json.loads(Path(report.name).read_text())["results"]
            for gathered, result in zip(times, results, strict=True):
                gathered += result["times"]
    own, other = (1000 * statistics.median(gathered) for gathered in times)
    rival = Path(shlex.split(theirs)[0]).name
    print(f"{name}: {own:.1f} ms, {rival} {other:.1f} ms, ratio {own / other:.2f}", flush=True)


def measure(name: str, command: list[str], pieces: Iterable[bytes] = ()) -> float:
    """Prints time and peak memory, and returns the seconds. `pieces` are its standard input."""
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "--quiet", "--format=%e %M", f"--output={usage.name}", *command]
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(timed, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
        assert process.stdin
        process.stdin.writelines(pieces)
        process.stdin.close()
        status = process.wait()
        seconds, kilobytes = map(float, usage.read().split())
    print(f"{name}: exit {status}, {seconds:.2f} s, {kilobytes / 1000:.0f} MB", flush=True)
    return seconds
