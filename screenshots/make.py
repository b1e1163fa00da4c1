#!/usr/bin/env python3
"""Run the release build in tmux and save its screens as PNGs.

Needs tmux, Pillow, the DejaVu Sans Mono font, and a kops clone for the source pane. All logs are
made up.
"""

import argparse
import os
import re
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parent / "tests/fixtures"
VERSION = "v1.36.2"
SETTLING_SECONDS = 0.5
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN = 10, 20, 16.6, 14

Color = tuple[int, int, int]
DARK: tuple[Color, Color] = ((220, 223, 228), (22, 24, 29))
LIGHT: tuple[Color, Color] = ((36, 41, 47), (255, 255, 255))

SEED_CHAIN = "checking user-data differences in server n-0 (ab12): reading expected user-data: boom"


@dataclass(frozen=True)
class Pen:
    color: Color | None = None
    bold: bool = False
    italic: bool = False
    reverse: bool = False


def palette(index: int) -> Color:
    if index >= 232:
        grey = 8 + 10 * (index - 232)
        return (grey, grey, grey)
    levels = [0, 95, 135, 175, 215, 255]
    return (levels[(index - 16) // 36], levels[(index - 16) // 6 % 6], levels[(index - 16) % 6])


def restyled(pen: Pen, codes: list[int]) -> Pen:
    changes: dict[int, dict[str, Any]] = {
        1: {"bold": True},
        22: {"bold": False},
        3: {"italic": True},
        23: {"italic": False},
        7: {"reverse": True},
        27: {"reverse": False},
        39: {"color": None},
    }
    while codes:
        code = codes.pop(0)
        if code == 38:
            pen, codes = replace(pen, color=palette(codes[1])), codes[2:]
        else:
            pen = replace(pen, **changes.get(code, {})) if code else Pen()
    return pen


def render(screen: str, size: tuple[int, int], theme: tuple[Color, Color], path: Path) -> None:
    foreground, background = theme
    image = Image.new(
        "RGB", (size[0] * CELL_WIDTH + 2 * MARGIN, size[1] * CELL_HEIGHT + 2 * MARGIN), background
    )
    draw = ImageDraw.Draw(image)
    faces = {
        (False, False): "",
        (True, False): "-Bold",
        (False, True): "-Oblique",
        (True, True): "-BoldOblique",
    }
    fonts = {
        style: ImageFont.truetype(f"DejaVuSansMono{face}.ttf", FONT_SIZE)
        for style, face in faces.items()
    }
    pen = Pen()
    for row, line in enumerate(screen.split("\n")):
        column = 0
        for codes, character in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if not character:
                pen = restyled(pen, [int(code or 0) for code in codes.split(";")])
                continue
            x, y, ink = (
                MARGIN + column * CELL_WIDTH,
                MARGIN + row * CELL_HEIGHT,
                pen.color or foreground,
            )
            if pen.reverse:
                draw.rectangle((x, y, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), fill=ink)
                ink = background
            draw.text((x, y), character, font=fonts[pen.bold, pen.italic], fill=ink)
            column += 1
    image.save(path, optimize=True)


@dataclass(frozen=True)
class Shot:
    name: str
    command: str
    wait_for: str
    paste: str = ""
    # Pressed one by one, under tmux's names, once `wait_for` is shown.
    keys: tuple[str, ...] = ()
    size: tuple[int, int] = (150, 40)
    theme: tuple[Color, Color] = DARK


def shoot(shot: Shot, environment: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:

        def tmux(*arguments: str) -> str:
            server = ["tmux", "-u", "-S", f"{scratch}/tmux", "-f", os.devnull]
            return subprocess.run(
                [*server, *arguments], env=environment, check=True, capture_output=True, text=True
            ).stdout

        def wait_until_shown(text: str) -> None:
            deadline = time.monotonic() + 30
            while text not in (screen := tmux("capture-pane", "-p")):
                if time.monotonic() > deadline:
                    raise SystemExit(f"{shot.name}: {text!r} never appeared in:\n{screen}")
                time.sleep(0.05)

        size = ["-x", str(shot.size[0]), "-y", str(shot.size[1])]
        tmux("new-session", "-d", "-c", str(FIXTURES), *size, shot.command)
        try:
            wait_until_shown("help")
            if shot.paste:
                tmux("set-buffer", shot.paste)
                tmux("paste-buffer", "-p")
            wait_until_shown(shot.wait_for)
            for key in shot.keys:
                tmux("send-keys", key)
                time.sleep(SETTLING_SECONDS)
            time.sleep(SETTLING_SECONDS)
            screen = tmux("capture-pane", "-p", "-e")
            render(screen, shot.size, shot.theme, HERE / f"{shot.name}.png")
        finally:
            tmux("kill-server")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help=f"a kops clone that has the tag {VERSION}")
    parser.add_argument("--binary", type=Path, help="use this in place of a new release build")
    given = parser.parse_args()
    if not given.binary:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=HERE.parent, check=True)
    binary = str((given.binary or HERE.parent / "target/release/kopsdex").resolve())
    kopsdex = shlex.quote(binary)
    run = (FIXTURES / "denied-run.log").read_text()
    live = f"(head -n 12 denied-run.log; sleep 60) | {kopsdex}"
    shots = [
        Shot(
            "chain", kopsdex, "root cause", paste=(HERE / "quota.log").read_text(), size=(140, 35)
        ),
        Shot("bug", kopsdex, "known bug", paste=(HERE / "bug.log").read_text(), size=(132, 30)),
        Shot("dump", f"{kopsdex} dump", "consequence", keys=("Down", "Enter", "Up")),
        Shot("browse", kopsdex, "Solutions"),
        Shot("search", f"{kopsdex} nodes not joining", "Solutions"),
        Shot("run", live, "3 findings"),
        Shot("menu", kopsdex, "findings", paste=run, keys=("F1",)),
        Shot("narrow", kopsdex, "findings", paste=run, size=(80, 24)),
        Shot("light", kopsdex, "1 finding", paste=SEED_CHAIN, size=(110, 32), theme=LIGHT),
    ]
    with tempfile.TemporaryDirectory() as home:
        environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
        environment["KOPSDEX_HOME"] = home
        index = [binary, "index", VERSION, "--from", str(given.clone)]
        subprocess.run(index, env=environment, check=True)
        for shot in shots:
            shoot(shot, environment)


if __name__ == "__main__":
    main()
