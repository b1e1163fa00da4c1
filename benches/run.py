#!/usr/bin/env python3
"""Measure the release build beside ripgrep, fzf and lnav. See docs/performance.md."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from shlex import join, quote
from typing import Any

from inputs import THREE_HOPS, daemon_logs, kops_run, logs_in, repeated, write_dump
from terminal import Browser
from timing import compare, measure

BUILT = Path(__file__).resolve().parent.parent / "target/release/kopsdex"
KOPSDEX = os.environ.get("KOPSDEX_BIN", str(BUILT))
SEARCHES = ["user data", "nodes not joining", "#aws 'vpc !ipv6", "state stroe", "VpcLimitExceeded"]
UP, DOWN, BACKSPACE, ESCAPE = "\x1b[A", "\x1b[B", "\x7f", "\x1b"
MB = 1_000_000


@dataclass(frozen=True)
class Setting:
    clone: Path
    version: str
    log: str
    daemon_logs: dict[str, str]
    scratch: Path


def kopsdex(*arguments: str) -> str:
    return subprocess.run([KOPSDEX, *arguments], check=True, capture_output=True, text=True).stdout


def exported() -> list[dict[str, Any]]:
    return [json.loads(line) for line in kopsdex("export").split("\n") if line]


def varied_log(setting: Setting, size: int) -> Iterator[bytes]:
    return repeated(lambda turn: setting.log.replace("example", f"shop{turn}"), size)


def grep_messages(setting: Setting, path: Path) -> str:
    """ripgrep with each message's longest literal."""
    verb = r"%[-+# 0-9.\[\]*]*[a-zA-Z]|\n"
    longest = {max(re.split(verb, record["errorMessage"]), key=len) for record in exported()}
    literals = setting.scratch / "literals"
    literals.write_text("\n".join(sorted(literal for literal in longest if len(literal) >= 8)))
    return join(["rg", "-cF", "-f", str(literals), str(path)])


def a_dump(setting: Setting) -> Path:
    folder = setting.scratch / "dump"
    if not folder.exists():
        write_dump(folder, setting.daemon_logs, nodes=100, bytes_a_node=5_400_000)
    return folder


def index(setting: Setting) -> None:
    measure("index", [KOPSDEX, "index", setting.version, "--from", str(setting.clone)])


def explain(setting: Setting) -> None:
    source = setting.scratch / "source"
    source.mkdir()
    git = ["git", "-C", str(setting.clone)]
    names = subprocess.check_output([*git, "ls-tree", "--name-only", setting.version], text=True)
    archive = [*git, "archive", setting.version, *set(names.split()) - {"vendor"}]
    subprocess.run(f"{join(archive)} | tar -x -C {quote(str(source))}", shell=True, check=True)
    ours = join([KOPSDEX, "explain", THREE_HOPS])
    grep = join(["rg", "-nF", "-tgo", "error creating IAMRole", str(source)])
    compare("explain one error", ours, grep, 30)
    # Stored as `sync` would store them.
    body = "\n".join(map(json.dumps, exported()[:5000])).encode()
    header = {"formatVersion": 1, "datasetVersion": "1", "syncedAt": 0, "crc32": zlib.crc32(body)}
    synced = setting.scratch / "home/errlookup.jsonl"
    synced.write_bytes(json.dumps(header).encode() + b"\n" + body)
    compare("the same with 5,000 synced records", ours, grep, 30)
    synced.unlink()


def search(setting: Setting) -> None:
    rows = setting.scratch / "rows"
    rows.write_text(kopsdex("search"))
    fzf = f"fzf -f 'user data' < {quote(str(rows))}"
    compare("search", join([KOPSDEX, "search", "user data"]), fzf, 30)


def large_log(setting: Setting) -> None:
    log = setting.scratch / "large.log"
    log.write_bytes(b"".join(varied_log(setting, 100 * MB)))
    ours = join([KOPSDEX, "explain", "--file", str(log)])
    compare("explain 100 MB", ours, grep_messages(setting, log), 2)


def dump(setting: Setting) -> None:
    folder = a_dump(setting)
    ours = [KOPSDEX, "explain", "--file", str(folder)]
    size = sum(file.stat().st_size for file in folder.rglob("*.log")) // MB
    measure(f"a dump of 100 nodes and {size} MB", ours)
    compare("the same", join(ours), grep_messages(setting, folder), 1)
    for nodes in (100, 1000):
        small = setting.scratch / f"dump-{nodes}"
        write_dump(small, setting.daemon_logs, nodes, bytes_a_node=1)
        measure(f"{nodes} nodes with each log once", [KOPSDEX, "explain", "--file", str(small)])
        shutil.rmtree(small)


def lnav(setting: Setting) -> None:
    folder = a_dump(setting)
    count = ";SELECT count(*) FROM all_logs WHERE log_level >= 'error'"
    theirs = ["env", f"HOME={setting.scratch}", "lnav", "-n", "-r", "-c", count, str(folder)]
    own = measure("the dump", [KOPSDEX, "explain", "--file", str(folder)])
    print(f"ratio {own / measure('lnav', theirs):.2f}")


def stream(setting: Setting) -> None:
    log = setting.scratch / "stream.log"
    distinct = repeated(lambda turn: THREE_HOPS.replace("example", f"shop{turn}") + "\n", 1000 * MB)
    seconds = []
    for name, pieces in (
        ("the log", varied_log(setting, 1000 * MB)),
        ("distinct errors", distinct),
    ):
        with log.open("wb") as file:
            file.writelines(pieces)
        seconds.append(measure(f"1 GB of {name}", [KOPSDEX, "explain", "--file", str(log)]))
    log.unlink()
    print(f"ratio {seconds[1] / seconds[0]:.1f}")


def wrapper(setting: Setting) -> None:
    log = setting.scratch / "output.log"
    log.write_bytes(b"".join(varied_log(setting, 100 * MB)))
    for name, script in (
        ("output", 'cat "$0"'),
        ("errors, then a failure", 'cat "$0" >&2; exit 1'),
    ):
        command = join(["sh", "-c", script, str(log)])
        ours = f"{quote(KOPSDEX)} run -- {command} 2>&1"
        compare(f"100 MB of {name} through run", ours, f"{command} 2>&1 | cat", 2)


def hard_input(_: Setting) -> None:
    inputs: dict[str, Callable[[int], Iterable[bytes]]] = {
        "one line of letters": lambda size: [b"a" * size],
        "one line of errors": lambda size: repeated(lambda _: THREE_HOPS + " ", size),
        "one template, nested": lambda size: repeated(
            lambda _: "error running tasks: " * 10_000, size
        ),
        "one aggregate": lambda size: [
            b"Error: [",
            *repeated(lambda turn: f"spec.subnets[{turn}].cidr: Required value, ", size),
        ],
        "random bytes": lambda size: [os.urandom(size)],
        "wide, combining, escape and bidi": lambda size: repeated(
            lambda _: "Error: 世e\u0301\u202e\x1b[31m" * 9 + "\n", size
        ),
    }
    for name, make in inputs.items():
        for megabytes in (10, 50):
            measure(f"{megabytes} MB, {name}", [KOPSDEX, "explain"], make(megabytes * 1_000_000))


def time_frames(setting: Setting) -> None:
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
        print(f"{kind} to frame: median {median:.1f} ms, p99 {p99:.1f} ms")
    before = browser.cpu_ms()
    time.sleep(5)
    print(f"idle for 5 s: {browser.cpu_ms() - before:.2f} ms of CPU")
    browser.close()


def frames(setting: Setting) -> None:
    starts = []
    for _ in range(30):
        browser = Browser([KOPSDEX])
        starts.append(browser.first_frame_ms)
        browser.close()
    median = statistics.median(starts)
    print(f"start to first frame: median {median:.1f} ms, worst {max(starts):.1f} ms")
    time_frames(setting)
    browser = Browser([KOPSDEX, str(a_dump(setting))])
    time.sleep(10)
    times = [browser.time_input(key) for key in 20 * ([DOWN] * 5 + [UP] * 5)]
    median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[98]
    print(f"key to frame on a dump: median {median:.1f} ms, p99 {p99:.1f} ms")
    browser.close()


def main() -> None:
    works = (index, explain, search, large_log, dump, lnav, stream, wrapper, frames, hard_input)
    benchmarks = {work.__name__: work for work in works}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a kops git clone")
    parser.add_argument("--version", default="v1.36.2")
    parser.add_argument("--log", type=Path, help="a run of kops whose cluster name holds 'example'")
    parser.add_argument("--logs", type=Path, help="a folder of a node's logs, for the dump")
    parser.add_argument("--only", nargs="+", choices=benchmarks, default=list(benchmarks))
    given = parser.parse_args()
    log = given.log.read_text() if given.log else kops_run()
    logs = logs_in(given.logs) if given.logs else daemon_logs()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KOPSDEX_HOME"] = f"{scratch}/home"
        setting = Setting(given.clone, given.version, log, logs, Path(scratch))
        kopsdex("index", setting.version, "--from", str(setting.clone))
        for name in given.only:
            benchmarks[name](setting)


if __name__ == "__main__":
    main()
