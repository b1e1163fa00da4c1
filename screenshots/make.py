#!/usr/bin/env python3
"""Run the release build in tmux and save its screens as PNGs.

Needs tmux, Pillow and the DejaVu Sans Mono font. The data folder is empty, so the only kops
source that can show is a seed record's.
"""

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
BINARY = shlex.quote(str(HERE.parent / "target/release/kopsdex"))
SAMPLE_RUN = shlex.quote(str(HERE.parent / "tests/fixtures/denied-run.log"))
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN = 10, 20, 16.6, 14

Color = tuple[int, int, int]
DARK: tuple[Color, Color] = ((220, 223, 228), (22, 24, 29))
LIGHT: tuple[Color, Color] = ((36, 41, 47), (255, 255, 255))

CHAIN = (
    "Error: error running tasks: deadline exceeded executing task IAMRole/nodes.shop.example.com. "
    "Example error: error creating IAMRole: operation error IAM: CreateRole, https response error "
    "StatusCode: 403, api error AccessDenied: User: arn:aws:iam::111122223333:user/deploy is not "
    "authorized to perform: iam:CreateRole"
)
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


def shoot(
    path: Path,
    command: str,
    wait_for: str,
    paste: str = "",
    size: tuple[int, int] = (132, 36),
    theme: tuple[Color, Color] = DARK,
) -> None:
    with tempfile.TemporaryDirectory() as home:
        environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {
            "KOPSDEX_HOME": home
        }

        def tmux(*arguments: str) -> str:
            server = ["tmux", "-u", "-S", f"{home}/tmux", "-f", os.devnull]
            return subprocess.run(
                [*server, *arguments], env=environment, check=True, capture_output=True, text=True
            ).stdout

        def wait_until_shown(text: str) -> None:
            deadline = time.monotonic() + 10
            while text not in tmux("capture-pane", "-p"):
                if time.monotonic() > deadline:
                    raise SystemExit(
                        f"{path.name}: {text!r} never appeared in:\n{tmux('capture-pane', '-p')}"
                    )
                time.sleep(0.05)

        tmux("new-session", "-d", "-x", str(size[0]), "-y", str(size[1]), command)
        try:
            wait_until_shown("help")
            if paste:
                tmux("set-buffer", paste)
                tmux("paste-buffer", "-p")
            wait_until_shown(wait_for)
            render(tmux("capture-pane", "-p", "-e"), size, theme, path)
        finally:
            tmux("kill-server")


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=HERE.parent, check=True)
    shoot(HERE / "browse.png", BINARY, "Solutions")
    shoot(HERE / "search.png", f"{BINARY} 'usrdata #scaleway'", "Solutions")
    shoot(HERE / "chain.png", BINARY, "root cause", paste=CHAIN)
    shoot(HERE / "run.png", f"cat {SAMPLE_RUN} | {BINARY}", "ended")
    shoot(HERE / "narrow.png", BINARY, "1 finding", paste=SEED_CHAIN, size=(60, 40))
    shoot(HERE / "light.png", BINARY, "1 finding", paste=SEED_CHAIN, size=(100, 30), theme=LIGHT)


if __name__ == "__main__":
    main()
