"""Take every coin. Arrow keys walk, Space strikes, and T saves a take.

The game owns the tiles, the player and the drawing. Its enemies come from foesmith's shipped scripts: edit one and
save while you play. Run it as `python main.py [PROJECT]`.
"""

import sys
from pathlib import Path

import foesmith
import pygame
from pygame import Vector2

LEVEL = """\
########################
#@.....#.......$.......#
#......#...g...........#
#..$...#.......####..$.#
#......###.#####..#....#
#.................#.b..#
####..####........#....#
#........#..~~~~..##.###
#.$..b...#..~~~~.......#
#........#..~~~~...g...#
#...........~~~~.....$.#
#....$...#.............#
########################""".splitlines()
LEGEND = {"g": "guard", "b": "brute", "~": {"cost": 3}, "$": {"cost": 1}}
COLORS = {"#": "#39415a", "~": "#274b63", "guard": "#4c9be8", "brute": "#f08a3c", "player": "#7ee787"}
TILE, SPEED, RADIUS, REACH, FLASH_SECONDS = 40, 5.5, 0.375, 1.6, 0.35


def cells(symbol: str) -> list[Vector2]:
    return [Vector2(x + 0.5, y + 0.5) for y, row in enumerate(LEVEL) for x, it in enumerate(row) if it == symbol]


def fits(pos: Vector2) -> bool:
    return all(LEVEL[int(pos.y + dy)][int(pos.x + dx)] != "#" for dx in (-RADIUS, RADIUS) for dy in (-RADIUS, RADIUS))


class Game:
    def __init__(self, project: Path) -> None:
        self.ai = foesmith.Session(project, tiles=LEVEL, legend=LEGEND)
        self.ai.watch()
        self.pos, self.coins = cells("@")[0], cells("$")
        self.flashes: dict[int, float] = {}

    def strike(self) -> None:
        self.flashes[foesmith.PLAYER] = FLASH_SECONDS
        for agent in self.ai.agents():
            if agent.id != foesmith.PLAYER and self.pos.distance_to(agent.pos) < REACH:
                self.ai.damage(agent.id, 40, source=foesmith.PLAYER)

    def update(self, seconds: float) -> None:
        keys = pygame.key.get_pressed()
        way = Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
        if way and self.ai.agent(foesmith.PLAYER).alive:
            step = way.normalize() * SPEED * seconds
            for part in (Vector2(step.x, 0), Vector2(0, step.y)):
                self.pos += part if fits(self.pos + part) else Vector2()
        self.coins = [coin for coin in self.coins if coin.distance_to(self.pos) > 0.6]
        self.flashes = {who: left - seconds for who, left in self.flashes.items() if left > seconds}

        self.ai.drive(foesmith.PLAYER, self.pos)
        for event in self.ai.advance(seconds):
            if event.type == "emit":
                self.flashes[event.id] = FLASH_SECONDS
            elif event.type == "spawn" and event.id == foesmith.PLAYER:
                self.pos = Vector2(event.x, event.y)

    def draw(self, screen: pygame.Surface, font: pygame.font.Font) -> None:
        screen.fill("#161a24")
        for symbol in "#~":
            for cell in cells(symbol):
                pygame.draw.rect(screen, COLORS[symbol], (cell * TILE - (TILE / 2, TILE / 2), (TILE, TILE)))
        for coin in self.coins:
            pygame.draw.circle(screen, "#f0c040", coin * TILE, 7)
        for agent in self.ai.agents():
            between = Vector2(agent.previous_pos).lerp(agent.pos, self.ai.fraction())
            at, radius = (self.pos if agent.id == foesmith.PLAYER else between) * TILE, agent.radius * TILE
            flash = self.flashes.get(agent.id, 0) / FLASH_SECONDS
            color = pygame.Color(COLORS.get(agent.kind, "violet") if agent.alive else "#555a66").lerp("white", flash)
            pygame.draw.circle(screen, color, at, radius * (1 + flash / 2))
            pygame.draw.line(screen, "#161a24", at, at + Vector2(agent.facing) * radius, 3)
            label = font.render(f"{agent.state} {agent.hp:.0f}", True, "#c9d1d9")
            screen.blit(label, label.get_rect(midbottom=at - (0, radius + 3)))
        problems = self.ai.problems()
        status = str(problems[0]) if problems else f"{len(self.coins)} coins left" if self.coins else "You win!"
        screen.blit(font.render(status, True, "white"), (12, 13))


def main() -> None:
    pygame.init()
    pygame.display.set_caption("foesmith in pygame")
    screen = pygame.display.set_mode((len(LEVEL[0]) * TILE, len(LEVEL) * TILE))
    font, clock = pygame.font.Font(None, 22), pygame.Clock()
    game = Game(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[3])
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
                game.strike()
            if event.type == pygame.KEYDOWN and event.key == pygame.K_t:
                game.ai.save_take("coins.take")
        game.update(min(clock.tick(60) / 1000, 0.05))
        game.draw(screen, font)
        pygame.display.flip()


if __name__ == "__main__":
    main()
