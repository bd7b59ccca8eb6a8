"""Draws the example `garden`: its tiles, its Tiled map and its keeper's Aseprite sheet. It needs only Python."""

import json
import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Color = tuple[int, int, int, int]
Tile = Callable[[int, int], Color]
"""The colour at x and y."""

ROOT = Path(__file__).resolve().parent.parent
SIDE = 16
CLEAR: Color = (0, 0, 0, 0)
# Tiled keeps a tile's flips in the top bits of its id.
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29

# `#` is wall, `:` path, `~` water, `%` bush and `*` flowers.
PLAN = """
##########################
#..*.....%%#.....*.....%%#
#.::::::::.#..::::::::..%#
#.::::::::.#..::::::::...#
#.::.*..::....::~~~~::.*.#
#.::.##.::::::::~~~~::...#
#.::.##.::::::::~~~~::.###
#.::%%..::.#..::::::::...#
#.::::::::.#..::::::::.%.#
#.::::::::.#.*...::...%%.#
#%...::....#.....::......#
####.::.######%%.::.######
#....::...*..%%..::.#.**.#
#.*..::::::::::::::...**.#
#%%..::::::::::::::.#.**.#
##########################
""".split()

OBJECTS = """\
  <object id="1" name="start" type="Player" x="56" y="216"><point/></object>
  <object id="2" name="west" type="Keeper" x="136" y="40"><polyline points="0,0 0,96 -80,96 -80,0"/></object>
  <object id="3" name="pond" type="Keeper" x="232" y="136"><polyline points="0,0 0,-96 112,-96 112,0"/></object>
  <object id="4" name="south" type="Keeper" x="296" y="216"><polyline points="0,0 -112,0"/></object>
  <object id="5" type="Gem" x="376" y="216"><point/></object>
"""


def rgb(code: int) -> Color:
    return (code >> 16, code >> 8 & 255, code & 255, 255)


def noise(x: int, y: int, seed: int) -> float:
    return random.Random(x + 100 * y + 10_000 * seed).random()


def grass(x: int, y: int) -> Color:
    is_blade = min(noise(x, y, 1), noise(x, y + 1, 1)) < 0.03
    return rgb(0x4F8A4B if is_blade else 0x386B40 if noise(x, y, 2) < 0.1 else 0x3E7544)


def flowers(x: int, y: int) -> Color:
    for at_x, at_y, petal in [(3, 4, 0xE8788F), (11, 6, 0xF2E8D5), (6, 12, 0xE8788F)]:
        distance = abs(x - at_x) + abs(y - at_y)
        if distance < 2:
            return rgb(petal if distance else 0xF2C94C)
    return grass(x, y)


def path(x: int, y: int) -> Color:
    speck = noise(x // 2, y, 3)
    return rgb(0x8A7455 if speck < 0.07 else 0xA58E69 if speck > 0.95 else 0x98815F)


def water(x: int, y: int) -> Color:
    return rgb(0x5A9BC4 if (x + 5 * y) % 16 < 4 and y % 5 == 2 else 0x35699A)


def verge(x: int, y: int) -> Color:
    """Grass that overhangs the top edge. Flips turn it to the others."""
    depth = 1 + int(noise(x // 2, 0, 4) * 2.5)
    return grass(x, y) if y < depth else (20, 35, 30, 90) if y == depth else CLEAR


def verge_corner(x: int, y: int) -> Color:
    return grass(x, y) if x + y < 7 else max(verge(x, y), verge(y, x), key=lambda color: color[3])


def wall_top(x: int, y: int) -> Color:
    is_joint = y % 8 == 7 or (x + y // 8 * 4) % 8 == 7
    return rgb(0x666C80 if is_joint else 0x8990A3 if y % 8 == 0 else 0x7A8194)


def wall_front(x: int, y: int) -> Color:
    if y < 8:
        return wall_top(x, y)
    return rgb(0x363A4C if y % 4 == 3 or (x + y // 4 * 3) % 6 == 0 else 0x4C5268)


def bush(x: int, y: int) -> Color:
    reach = (x - 7.5) ** 2 + (y - 7.5) ** 2 + 14 * noise(x // 2, y // 2, 5)
    light = noise(x // 2, y // 2, 6) - (x + y) / 40
    return CLEAR if reach > 70 else rgb(0x1A3D2C if reach > 56 else 0x4A9450 if light > 0.4 else 0x285C39)


def shadow(_x: int, _y: int) -> Color:
    return rgb(0x0B1020)


TILES: list[Tile] = [grass, flowers, path, water, verge, verge_corner, wall_top, wall_front, bush, shadow]
PROPERTIES = {water: "water", wall_top: "collides", wall_front: "collides"}

KEEPER = """
......oooo......
.....ohhhho.....
...oohhhhhhoo...
..ohhhhhhhhhho..
...oossssssoo...
....osseseso....
....osssssso....
...occcccccco...
..occcccccccco..
..oscccbbcccso..
...occcccccco...
....occcccco....
""".split()
LEGS = [
    ["....obboobbo....", "....obboobbo....", ".....oo..oo....."],
    ["...obbo..obbo...", "...obbo...oo....", "....oo.........."],
    ["....obboobbo....", "....obboobbo....", ".....oo..oo....."],
    ["...obbo..obbo...", "....oo...obbo...", "..........oo...."],
]
# Each tag is named after a state of scripts/guard.lua, and has a coat and the milliseconds of a frame.
TAGS = [("patrol", 0x4C9BE8, 160), ("chase", 0xE5534B, 80), ("search", 0xF0C040, 220)]


def keeper(coat: int, step: int) -> Tile:
    rows = ["." * SIDE] * (1 - step % 2) + KEEPER + LEGS[step] + ["." * SIDE]
    palette = {"o": 0x161A26, "h": 0xD9B96A, "s": 0xF0C8A0, "e": 0x161A26, "c": coat, "b": 0x5A4030}
    return lambda x, y: rgb(palette[rows[y][x]]) if rows[y][x] in palette else CLEAR


def write_strip(name: str, tiles: list[Tile]) -> None:
    """Writes a PNG of the tiles side by side."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = (b"\0" + bytes(part for tile in tiles for x in range(SIDE) for part in tile(x, y)) for y in range(SIDE))
    header = struct.pack(">IIBBBBB", SIDE * len(tiles), SIDE, 8, 6, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(b"".join(rows), 9)) + chunk(b"IEND", b"")
    (ROOT / "art" / name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def write_keeper() -> None:
    steps = len(LEGS)
    write_strip("keeper.png", [keeper(coat, step) for _, coat, _ in TAGS for step in range(steps)])
    frames = [
        {"frame": {"x": index * SIDE, "y": 0, "w": SIDE, "h": SIDE}, "duration": TAGS[index // steps][2]}
        for index in range(steps * len(TAGS))
    ]
    tags = [{"name": name, "from": at * steps, "to": (at + 1) * steps - 1} for at, (name, _, _) in enumerate(TAGS)]
    sheet = {"frames": frames, "meta": {"image": "keeper.png", "frameTags": tags}}
    (ROOT / "art/keeper.json").write_text(json.dumps(sheet, indent=1) + "\n", newline="\n")


def symbol(x: int, y: int) -> str:
    return PLAN[y][x] if 0 <= y < len(PLAN) and 0 <= x < len(PLAN[0]) else "#"


def gid(tile: Tile, flips: int = 0) -> int:
    return TILES.index(tile) + 1 | flips


def ground_at(x: int, y: int) -> int:
    tile = {":": path, "~": water, "*": flowers}.get(symbol(x, y), grass)
    return gid(tile, ACROSS if noise(x, y, 7) < 0.5 else 0)


def verge_at(x: int, y: int) -> int:
    if symbol(x, y) not in ":~":
        return 0
    alike = ":~" if symbol(x, y) == ":" else "~"
    up, down, left, right = (symbol(x + a, y + b) not in alike for a, b in [(0, -1), (0, 1), (-1, 0), (1, 0)])
    flips = ACROSS * right | DOWN * down
    if (up or down) and (left or right):
        return gid(verge_corner, flips)
    return gid(verge, flips) if up or down else gid(verge, flips | DIAGONAL) if left or right else 0


def wall_at(x: int, y: int) -> int:
    return 0 if symbol(x, y) != "#" else gid(wall_top if symbol(x, y + 1) == "#" else wall_front)


def write_map() -> None:
    width, height = len(PLAN[0]), len(PLAN)
    size, tile_size = f'width="{width}" height="{height}"', f'tilewidth="{SIDE}" tileheight="{SIDE}"'
    layers: list[tuple[str, str, Callable[[int, int], int]]] = [
        ("Ground", "", ground_at),
        ("Verges", "", verge_at),
        ("Shadows", ' opacity="0.3" offsetx="3" offsety="3"', lambda x, y: gid(shadow) * (symbol(x, y) == "#")),
        ("Bushes", "", lambda x, y: gid(bush) * (symbol(x, y) == "%")),
        ("Walls", "", wall_at),
    ]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.8" orientation="orthogonal" {size} {tile_size} nextlayerid="7" nextobjectid="6">',
        f' <tileset firstgid="1" name="garden" {tile_size} tilecount="{len(TILES)}" columns="{len(TILES)}">',
        f'  <image source="../art/garden.png" width="{SIDE * len(TILES)}" height="{SIDE}"/>',
    ]
    for tile, name in PROPERTIES.items():
        flag = f'<property name="{name}" type="bool" value="true"/>'
        lines.append(f'  <tile id="{TILES.index(tile)}"><properties>{flag}</properties></tile>')
    lines.append(" </tileset>")
    for number, (name, attributes, cell) in enumerate(layers, 1):
        cells = ",\n".join(",".join(str(cell(x, y)) for x in range(width)) for y in range(height))
        lines += [f' <layer id="{number}" name="{name}" {size}{attributes}>', '  <data encoding="csv">', cells]
        lines += ["</data>", " </layer>"]
    lines += [' <objectgroup id="6" name="Objects">', OBJECTS + " </objectgroup>", "</map>\n"]
    (ROOT / "maps/garden.tmx").write_text("\n".join(lines), newline="\n")


if __name__ == "__main__":
    (ROOT / "art").mkdir(exist_ok=True)
    write_strip("garden.png", TILES)
    write_keeper()
    write_map()
