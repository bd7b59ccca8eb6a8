"""Enemies written in Lua and tuned in the foesmith sandbox, for your own game.

Positions are in tiles, with y downwards. An agent that is not in the world raises LookupError; NaN, or a kind, setting
or symbol that the project does not have, raises ValueError. A mistake in a script raises nothing: see `problems`.
"""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Final, Literal, Protocol, TypeAlias, final

__all__ = ["PLAYER", "TICKS_PER_SECOND", "Agent", "Event", "Problem", "Session", "Shape", "Shot", "run"]

class _Pair(Protocol):
    """A tuple or list of two numbers, or a pygame.Vector2."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> float: ...

_Point: TypeAlias = tuple[float, float]
_Color: TypeAlias = tuple[int, int, int, int]
# A list is a list in Lua, and any other pair of numbers is a vector.
_Value: TypeAlias = bool | float | str | _Pair | list[Any] | dict[str, Any]

PLAYER: Final[int]
TICKS_PER_SECOND: Final[int]

@final
class Agent:
    """One agent or corpse, as it was when it was read."""

    @property
    def id(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def team(self) -> str: ...
    @property
    def state(self) -> str:
        """Its innermost state."""

    @property
    def pos(self) -> _Point: ...
    @property
    def previous_pos(self) -> _Point:
        """Where it was a tick ago."""

    @property
    def vel(self) -> _Point: ...
    @property
    def desired_vel(self) -> _Point:
        """For a driven body, the velocity that it asked for in the last tick; for any other, `vel`."""

    @property
    def facing(self) -> _Point: ...
    @property
    def radius(self) -> float: ...
    @property
    def hp(self) -> float: ...
    @property
    def max_hp(self) -> float: ...
    @property
    def alive(self) -> bool: ...
    @property
    def on_ground(self) -> bool: ...
    @property
    def stopped(self) -> bool:
        """Whether an error has stopped its script."""

@final
class Event:
    """One line of the trace, whose fields are attributes. `from` is `from_`; `id` and `name` may be None."""

    @property
    def type(self) -> str: ...
    @property
    def fields(self) -> dict[str, Any]: ...
    def __getattr__(self, name: str, /) -> Any: ...

@final
class Shot:
    @property
    def owner(self) -> int: ...
    @property
    def pos(self) -> _Point: ...
    @property
    def vel(self) -> _Point: ...
    @property
    def radius(self) -> float: ...
    @property
    def color(self) -> _Color: ...

@final
class Shape:
    """What a script drew in the last tick."""

    @property
    def type(self) -> Literal["line", "circle", "rect", "path", "text"]: ...
    @property
    def points(self) -> list[_Point]:
        """A line's ends, a circle's centre, a rectangle's first and last corner, a path's points, or a text's place."""

    @property
    def radius(self) -> float: ...
    @property
    def text(self) -> str: ...
    @property
    def color(self) -> _Color: ...

@final
class Problem:
    """A mistake in one of the project's files. It prints as `file:line: what is wrong; what to try`."""

    @property
    def is_error(self) -> bool: ...
    @property
    def file(self) -> str: ...
    @property
    def line(self) -> int | None: ...

@final
class Session:
    """A project's map and scripts, running. It stays on the thread that opened it."""

    def __new__(
        cls,
        project: str | PathLike[str] | dict[str, str],
        map: str | None = None,
        seed: int | None = None,
        set: dict[str, Any] | None = None,
        *,
        tiles: str | Sequence[str] | None = None,
        legend: dict[str, Any] | None = None,
        areas: dict[str, list[int]] | None = None,
        routes: dict[str, Any] | None = None,
        gravity: float = 0.0,
        record: bool = True,
    ) -> Session:
        """Opens a folder, or texts by path. `tiles` is a level in place of `map`, with the four keys after it."""

    def close(self) -> None: ...
    def step(self) -> list[Event]:
        """Runs one tick, and returns all that has happened since the last."""

    def advance(self, seconds: float) -> list[Event]:
        """Runs as many ticks as fit in `seconds` and in what was left over before."""

    def fraction(self) -> float:
        """What `advance` has left over of a tick: draw this far from `previous_pos` to `pos`."""

    def tick(self) -> int: ...
    def hash(self) -> int: ...
    def drive(self, id: int, pos: _Pair, vel: _Pair | None = None, facing: _Pair | None = None) -> None:
        """Takes over an agent's body until `release`. Its script still runs; read its `desired_vel`."""

    def release(self, id: int) -> None: ...
    def spawn(self, kind: str, pos: _Pair) -> int: ...
    def despawn(self, id: int) -> None: ...
    def damage(self, id: int, amount: float, source: int | None = None, data: dict[str, Any] | None = None) -> None:
        """Lands at the end of the next tick, as does `heal`."""

    def heal(self, id: int, amount: float) -> None: ...
    def send(self, id: int, name: str, data: dict[str, Any] | None = None) -> None: ...
    def noise(self, pos: _Pair, radius: float, source: int | None = None) -> None: ...
    def set_tile(self, cell: Sequence[int], symbol: str) -> None: ...
    def tune(self, kind: str, key: str, value: _Value | None) -> None:
        """Changes a setting for every agent of a kind. None undoes that."""

    def set(self, id: int, key: str, value: _Value | None) -> None:
        """Changes a setting for one agent, as `self:set` does. None undoes that."""

    def set_memory(self, id: int, key: str, value: _Value | None) -> None: ...
    def set_key(self, key: str, down: bool) -> None:
        """Holds or lets go of a key, named as in scripts' `input.down`."""

    def point_at(self, pos: _Pair) -> None: ...
    def agents(self) -> list[Agent]:
        """The agents and corpses, in order of id."""

    def agent(self, id: int) -> Agent: ...
    def shots(self) -> list[Shot]: ...
    def shapes(self) -> list[Shape]: ...
    def tiles(self) -> list[str]: ...
    def hud(self) -> list[str]: ...
    def memory(self, id: int, key: str) -> Any: ...
    def problems(self) -> list[Problem]: ...
    def path(self, start: _Pair, goal: _Pair, agent: int | None = None) -> list[_Point] | None:
        """The cheapest path, which suits the body of `agent` if one is given."""

    def line_of_sight(self, a: _Pair, b: _Pair) -> bool: ...
    def reload(self) -> None: ...
    def watch(self) -> None:
        """From now on, each tick first applies the files that have been saved."""

    def set_text(self, path: str, text: str) -> None:
        """Replaces or adds one file's text, as if it had been saved."""

    def save_take(self, file: str | PathLike[str]) -> None:
        """Writes the run so far, with all that the game did, for `foesmith play --take`."""

def run(
    folder: str | PathLike[str],
    map: str | None = None,
    seed: int | None = None,
    set: dict[str, Any] | None = None,
    *,
    ticks: int | None = None,
) -> dict[str, Any]:
    """Makes one whole run without holding the GIL, and returns its row of `foesmith sweep`."""
