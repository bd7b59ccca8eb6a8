"""The run of examples/embed.rs, from Python: embed.py FOLDER TAKE"""

import sys

import foesmith
from foesmith import PLAYER

LEVEL = ["##############", "#@...........#", "#.....#......#", "#..~~.#......#", "#............#", "##############"]

game = foesmith.Session(sys.argv[1], seed=7, set={"guard.speed": 2.5}, tiles=LEVEL, legend={"~": {"cost": 3}})
guard, brute, sentry = (
    game.spawn("guard", (8.5, 3.5)),
    game.spawn("brute", (11.5, 4.5)),
    game.spawn("sentry", (2.5, 4.5)),
)
acts = {
    30: lambda: game.noise((7.5, 4.5), 6, PLAYER),
    60: lambda: game.damage(sentry, 75, PLAYER, {"fire": True}),
    90: lambda: game.set_tile((6, 4), "#"),
    120: lambda: game.send(guard, "alarm", {"pos": (2, 2)}),
    150: lambda: game.heal(sentry, 40),
    180: lambda: game.tune("brute", "speed", 4),
    200: lambda: game.set(brute, "damage", 7),
    220: lambda: game.set_memory(guard, "mood", "angry"),
    280: lambda: game.despawn(sentry),
}
for tick in range(5 * foesmith.TICKS_PER_SECOND):
    game.drive(PLAYER, pos=(1.5 + tick / 32, 1.5))
    acts.get(tick, lambda: None)()
    for event in game.step():
        if event.type == "emit":
            print(f"tick {event.tick}: {event.name} emits {event.signal}")
for agent in game.agents():
    print(f"{agent.name} is in {agent.state} with {agent.hp:.0f} hp")
print(f"hash {game.hash():016x}")
game.save_take(sys.argv[2])
