#!/usr/bin/env python3
"""Measure the release build, whole process, beside ripgrep and fzf. See docs/performance.md."""

import argparse
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from terminal import Browser

KOPSDEX = str(Path(__file__).resolve().parent.parent / "target/release/kopsdex")
THREE_HOPS = (
    "Error: error running tasks: deadline exceeded executing task IAMRole/nodes.example.com. "
    "Example error: error creating IAMRole: operation error IAM: CreateRole, https response error "
    "StatusCode: 403, api error AccessDenied: User: arn:aws:iam::111122223333:user/op is not "
    "authorized to perform: iam:CreateRole"
)
SEARCHES = [
    "user data",
    "error creating subnet",
    "#aws 'vpc !ipv6",
    "rllupd",
    "certificate expired",
]
DOWN, BACKSPACE, ESCAPE = "\x1b[B", "\x7f", "\x1b"


@dataclass(frozen=True)
class Setting:
    source: Path
    clone: Path
    version: str
    log: str
    scratch: Path


def kopsdex(*arguments: str) -> str:
    return subprocess.run([KOPSDEX, *arguments], check=True, capture_output=True, text=True).stdout


def exported() -> list[dict[str, Any]]:
    return [json.loads(line) for line in kopsdex("export").split("\n") if line]


def compare(
    setting: Setting,
    name: str,
    ours: list[str],
    theirs: list[str],
    runs: int,
    their_input: Path | None = None,
) -> None:
    """Alternates between the two, so that both meet the same noise."""
    report = setting.scratch / "times.json"
    redirect = f" < {shlex.quote(str(their_input))}" if their_input else ""
    commands = [shlex.join([KOPSDEX, *ours]), shlex.join(theirs) + redirect]
    times: list[list[float]] = [[], []]
    for _ in range(5):
        options = ["--warmup=1", f"--runs={runs}", "--output=pipe", f"--export-json={report}"]
        subprocess.run(["hyperfine", *options, *commands], check=True, capture_output=True)
        for gathered, result in zip(times, json.loads(report.read_text())["results"], strict=True):
            gathered += result["times"]
    own, other = (1000 * statistics.median(gathered) for gathered in times)
    print(f"{name}: {own:.1f} ms, {theirs[0]} {other:.1f} ms, ratio {own / other:.2f}")


def measure(name: str, arguments: list[str], pieces: Iterable[bytes] = ()) -> None:
    with tempfile.NamedTemporaryFile("r") as usage:
        command = [
            "time",
            "--quiet",
            "--format=%e s, %M KB",
            f"--output={usage.name}",
            KOPSDEX,
            *arguments,
        ]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        assert process.stdin
        process.stdin.writelines(pieces)
        process.stdin.close()
        print(f"{name}: exit {process.wait()}, {usage.read().strip()}")


def repeated(piece: Callable[[int], str], size: int) -> Iterator[bytes]:
    turn = 0
    while size > 0:
        text = piece(turn).encode()
        yield text
        turn, size = turn + 1, size - len(text)


def varied_log(setting: Setting, size: int) -> Iterator[bytes]:
    return repeated(lambda turn: setting.log.replace("example", f"shop{turn}"), size)


def index(setting: Setting) -> None:
    measure("index from a clone", ["index", setting.version, "--from", str(setting.clone)])
    size = sum(file.stat().st_size for file in setting.scratch.glob("home/indexes/*"))
    print(f"index size: {size / 1e6:.1f} MB")


def explain(setting: Setting) -> None:
    grep = ["rg", "-nF", "-tgo", "--glob=!vendor", "error creating IAMRole", str(setting.source)]
    compare(setting, "explain one error", ["explain", THREE_HOPS], grep, 30)


def search(setting: Setting) -> None:
    rows = setting.scratch / "rows"
    rows.write_text(kopsdex("search"))
    compare(
        setting, "search", ["search", "user data"], ["fzf", "-f", "user data"], 30, their_input=rows
    )


def large_log(setting: Setting) -> None:
    log, literals = setting.scratch / "large.log", setting.scratch / "literals"
    log.write_bytes(b"".join(varied_log(setting, 100_000_000)))
    messages = (record["errorMessage"] for record in exported())
    longest = {
        max(re.split(r"%[-+# 0-9.\[\]*]*[a-zA-Z]|\n", message), key=len) for message in messages
    }
    literals.write_text("\n".join(sorted(literal for literal in longest if len(literal) >= 8)))
    compare(
        setting,
        "explain 100 MB",
        ["explain", "--file", str(log)],
        ["rg", "-cF", "-f", str(literals), str(log)],
        2,
    )


def dump(setting: Setting) -> None:
    """500 nodes with 40 logs each, as a folder and as archives."""
    folder = setting.scratch / "dump"
    for node in range(500):
        (folder / f"i-{node}").mkdir(parents=True)
        for number in range(40):
            text = setting.log[-10_000:].replace("example", f"shop{node}-{number}")
            (folder / f"i-{node}/{number}.log").write_text(text)
    archives = [shutil.make_archive(str(folder), kind, folder) for kind in ("gztar", "zip")]
    for path in (str(folder), *archives):
        measure(f"20,000 files in {Path(path).name}", ["explain", "--file", path])


def memory(setting: Setting) -> None:
    measure("1 GB of the log", ["explain"], varied_log(setting, 1_000_000_000))
    distinct = repeated(
        lambda turn: THREE_HOPS.replace("example", f"shop{turn}") + "\n", 1_000_000_000
    )
    measure("1 GB of distinct errors", ["explain"], distinct)


def hard_input(_: Setting) -> None:
    inputs: dict[str, Callable[[int], Iterable[bytes]]] = {
        "one line of letters": lambda size: [b"a" * size],
        "one line of errors": lambda size: repeated(lambda _: THREE_HOPS + " ", size),
        "one template, nested": lambda size: repeated(
            lambda _: "error running tasks: " * 10_000, size
        ),
        "random bytes": lambda size: [os.urandom(size)],
        "wide, combining, escape and bidi": lambda size: repeated(
            lambda _: "Error: 世e\u0301\u202e\x1b[31m" * 9 + "\n", size
        ),
    }
    for name, make in inputs.items():
        for megabytes in (10, 50):
            measure(f"{megabytes} MB, {name}", ["explain"], make(megabytes * 1_000_000))


def time_frames(setting: Setting, name: str) -> None:
    browser = Browser([KOPSDEX])
    time.sleep(1)
    keys = [
        key for query in 2 * SEARCHES for key in [*query, *[DOWN] * 10, *[BACKSPACE] * len(query)]
    ]
    lines = setting.log.splitlines()[-49:]
    pastes = []
    for turn in range(400):
        text = "\r".join([*lines, THREE_HOPS]).replace("example", f"shop{turn}")
        pastes.append(browser.time_input(f"\x1b[200~{text}\x1b[201~"))
        browser.time_input(ESCAPE)
    for kind, times in (
        ("key", [browser.time_input(key) for key in keys]),
        ("50-line paste", pastes),
    ):
        median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[98]
        print(f"{name}{kind} to frame: median {median:.1f} ms, p99 {p99:.1f} ms")
    before = browser.cpu_ms()
    time.sleep(5)
    print(f"{name}idle for 5 s: {browser.cpu_ms() - before:.2f} ms of CPU")
    browser.close()


def frames(setting: Setting) -> None:
    starts = []
    for _ in range(30):
        browser = Browser([KOPSDEX])
        starts.append(browser.first_frame_ms)
        browser.close()
    median = statistics.median(starts)
    print(f"start to first frame: median {median:.1f} ms, worst {max(starts):.1f} ms")
    time_frames(setting, "")


def tenfold(setting: Setting) -> None:
    """Ten copies of the records, each with wording of its own."""
    records = exported()
    copies = (
        {
            "errorMessage": f"{word} {record['errorMessage']}",
            **{key: record[key] for key in ("filePath", "lineNumber", "tags")},
        }
        for word in ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
        for record in records
    )
    extra = setting.scratch / "home/records/copies.jsonl"
    extra.parent.mkdir()
    extra.write_text("\n".join(map(json.dumps, copies)))
    time_frames(setting, f"{10 * len(records)} records, ")
    extra.unlink()


def main() -> None:
    benchmarks = {
        work.__name__: work
        for work in (index, explain, search, large_log, dump, frames, tenfold, memory, hard_input)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, required=True, help="a kops work tree at --version")
    parser.add_argument("--clone", type=Path, help="a kops git clone (default: --source)")
    parser.add_argument("--version", default="v1.36.2")
    parser.add_argument(
        "--log",
        type=Path,
        required=True,
        help="a failed run at -v=4 whose cluster name holds 'example'",
    )
    parser.add_argument("--only", nargs="+", choices=benchmarks, default=list(benchmarks))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KOPSDEX_HOME"] = f"{scratch}/home"
        setting = Setting(
            given.source,
            given.clone or given.source,
            given.version,
            given.log.read_text(),
            Path(scratch),
        )
        kopsdex("index", setting.version, "--from", str(setting.clone))
        for name in given.only:
            benchmarks[name](setting)


if __name__ == "__main__":
    main()
