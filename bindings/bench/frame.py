"""Python's side of benches/frame.rs."""

import os
import sys
from statistics import median
from time import perf_counter

import foesmith

game = foesmith.Session(os.environ["PROJECT"], map="crowd")


def frame() -> float:
    started, total = perf_counter(), 0.0
    game.drive(foesmith.PLAYER, (10 + game.tick() % 960 / 16, 40))
    game.step()
    for agent in game.agents():
        x, y = agent.pos
        total += x + y + agent.hp if agent.state == "chase" else x
    return perf_counter() - started


for line in sys.stdin:
    print(median(frame() for _ in range(int(line))), flush=True)
print(f"{game.hash():016x}")
