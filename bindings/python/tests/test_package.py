import importlib.util
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import foesmith
import pygame
import pytest

BINDINGS = Path(__file__).resolve().parents[2]
FOE = """return { initial = "idle", states = {
  idle = { transitions = { { to = "busy", when = function(self) return self.job ~= nil end } } },
  busy = { enter = function(self) self:emit("starts", { job = self.job, who = self }) end },
} }"""


@pytest.fixture
def game():
    game = foesmith.Session({"scripts/foe.lua": FOE}, tiles=["@..f"], legend={"f": "foe"})
    game.step()
    return game


def test_a_level_of_the_hosts_own_has_areas_and_routes_and_can_be_read_back():
    foe = "return { update = function(self) self:patrol() self.is_there = self:in_area('den') end }"
    game = foesmith.Session(
        {"scripts/foe.lua": foe},
        tiles=["@#f....", "#######"],
        legend={"f": {"kind": "foe", "route": "home"}},
        areas={"den": [6, 0, 1, 1]},
        routes={"home": [(6, 0)]},
    )
    game.set_tile((0, 1), ".")
    game.advance(3)
    assert (game.problems(), game.memory(2, "is_there"), game.tiles()) == ([], True, [".#.....", ".######"])


def test_values_come_back_as_they_went_in(game):
    job = {"at": (1.5, 2.0), "steps": [1, 2.5, "three", True], "more": {"a": -1}}
    game.set_memory(2, "job", job | {"left_out": None})
    assert repr(game.memory(2, "job")) == repr(dict(sorted(job.items())))
    game.set_memory(2, "job", pygame.Vector2(3, 4))
    assert game.memory(2, "job") == (3, 4)
    game.set_memory(2, "job", None)
    assert game.memory(2, "job") is None


def test_an_event_has_the_fields_of_its_trace_line(game):
    game.set_memory(2, "job", "sweep")
    game.damage(2, 2.5)
    events = {event.type: event for event in game.step()}
    assert (events["transition"].from_, events["transition"].to, events["transition"].tick) == ("idle", "busy", 2)
    assert (events["emit"].name, events["emit"].data) == ("foe#2", {"job": "sweep", "who": 2})
    assert (events["damage"].amount, events["damage"].source) == (2.5, None)
    assert not hasattr(events["damage"], "signal")


def test_agents_are_copies(game):
    before = game.agents()
    game.drive(foesmith.PLAYER, pygame.Vector2(1.5, 0.5))
    assert [(it.id, it.name, it.kind, it.pos) for it in before] == [
        (1, "player", "player", (0.5, 0.5)),
        (2, "foe#2", "foe", (3.5, 0.5)),
    ]
    assert (game.agent(1).pos, game.agent(2).state) == ((1.5, 0.5), "idle")


def test_mistakes_are_ordinary_exceptions(game, tmp_path):
    circle = []
    circle.append(circle)
    rows = [
        (LookupError, lambda: game.heal(9, 1)),
        (ValueError, lambda: game.drive(1, (float("nan"), 0))),
        (ValueError, lambda: game.point_at((float("nan"), 0))),
        (ValueError, lambda: game.spawn("nobody", (1, 1))),
        (ValueError, lambda: game.set_memory(2, "a", circle)),
        (TypeError, lambda: game.set_memory(2, "a", print)),
        (TypeError, lambda: game.send(2, "a", {1: 2})),
        (OSError, lambda: game.save_take(tmp_path / "missing" / "a.take")),
        (OSError, lambda: foesmith.Session(tmp_path / "missing")),
        (ValueError, lambda: foesmith.Session(tmp_path, set={"speed": 1})),
        (RuntimeError, lambda: ThreadPoolExecutor().submit(game.step).result()),
    ]
    for kind, call in rows:
        with pytest.raises(kind):
            call()
    game.close()
    with pytest.raises(ValueError, match="closed"):
        game.step()


def test_a_session_may_be_collected_on_another_thread():
    code = "import foesmith, threading; held = [foesmith.Session({})]; threading.Thread(target=held.clear).start()"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""


def test_a_mistake_in_a_script_is_a_problem_and_the_old_version_runs_on(game):
    game.set_text("scripts/foe.lua", "return {\n  oops oops }")
    assert [(event.type, event.line, event.id) for event in game.step()] == [("error", 2, None)]
    assert str(game.problems()[0]).startswith("scripts/foe.lua:2: ")
    assert not game.agent(2).stopped


def test_run_keeps_a_result_that_is_named_like_one_of_its_own_keys(tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/m.toml").write_text("tiles = '@f'\nlegend = { f = 'foe' }")
    (tmp_path / "scripts/foe.lua").write_text(
        "return { enter = function() world.finish({ ticks = 700, finished = false, error = 0.5 }) end }"
    )
    row = foesmith.run(tmp_path)
    assert (row["results.ticks"], row["results.finished"], row["results.error"]) == (700, False, 0.5)
    assert (row["ticks"] < 700, row["finished"], row["error"]) == (True, True, None)


def test_run_gives_a_whole_runs_results_and_lets_other_threads_work(tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/m.toml").write_text("tiles = '@f'\nlegend = { f = 'foe' }")
    (tmp_path / "scripts/foe.lua").write_text(
        "return { defaults = { seconds = 1 }, run = function(self) "
        "wait(self.cfg.seconds) world.finish({ won = true }) end }"
    )
    row = foesmith.run(tmp_path, "m", 1, {"foe.seconds": 2})
    assert (row["finished"], row["error"], row["won"], round(row["seconds"]), row["deaths.foe"]) == (
        True,
        None,
        True,
        2,
        0,
    )
    assert "sekonds" in foesmith.run(tmp_path, set={"foe.sekonds": 2})["error"]

    # With this interval, a thread that holds the GIL is never made to give it up.
    interval, rows = sys.getswitchinterval(), []
    sys.setswitchinterval(1000)
    worker = threading.Thread(
        target=lambda: rows.append(foesmith.run(tmp_path, set={"foe.seconds": 1e4}, ticks=200_000))
    )
    worker.start()
    rows_meanwhile = len(rows)
    worker.join()
    sys.setswitchinterval(interval)
    assert (rows_meanwhile, rows[0]["ticks"], rows[0]["finished"]) == (0, 200_000, False)


def test_the_example_games_enemies_attack_and_flash(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    spec = importlib.util.spec_from_file_location("coins", BINDINGS / "examples/pygame/main.py")
    coins = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(coins)
    pygame.init()
    screen, game, flashed = pygame.display.set_mode((960, 520)), coins.Game(BINDINGS.parent), set()
    game.update(0.02)
    game.pos = pygame.Vector2(3.5, 8.5)
    for _ in range(60):
        game.update(0.02)
        flashed |= {game.ai.agent(who).kind for who in game.flashes}
    game.draw(screen, pygame.font.Font(None, 22))
    assert (flashed, game.ai.problems(), len(game.coins)) == ({"brute"}, [], len(coins.cells("$")))
    assert game.ai.agent(foesmith.PLAYER).hp < 100


def test_memory_stays_level_without_recording():
    code = """if True:
        import foesmith, resource, sys
        foe = "return { update = function(self) self:move_to(player) self:emit('step') end }"
        game = foesmith.Session({"scripts/foe.lua": foe}, tiles="@.........", record=sys.argv[1] == "True")
        def play(ticks):
            for tick in range(ticks):
                foe = game.spawn("foe", (8.5, 0.5))
                game.drive(foesmith.PLAYER, (1 + tick % 60 / 20, 0.5))
                game.damage(foe, 1, foesmith.PLAYER, {"fire": True})
                game.step()
                game.despawn(foe)
            return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
        print(-play(4_000) + play(16_000))
    """
    recorded, not_recorded = (
        int(subprocess.check_output([sys.executable, "-c", code, it])) for it in ("True", "False")
    )
    assert not_recorded < 1e6 < 3e6 < recorded
