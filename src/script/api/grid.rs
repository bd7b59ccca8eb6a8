//! `grid`: tiles, lines and paths.

use super::prelude::*;
use super::results::OrReason;
use crate::nav::{self, Cell, PathOptions as Search, cell_of, center_of};
use crate::sim;

/// A symbol of the map's legend.
struct Symbol(char);

arg!(Symbol, "string", |cx, value| {
    let (text, legend) = (<&str>::read(cx, value)?, &cx.world.level().legend);
    text.parse().ok().filter(|symbol| legend.contains_key(symbol)).map(Self).ok_or_else(|| {
        let known: Vec<String> = legend.keys().map(|symbol| format!("\"{symbol}\"")).collect();
        format!("is not a tile of this map: \"{text}\"; add it to the map's [legend], or try {}", known.join(", "))
    })
});

/// A position, or an agent for its position and its terrain.
struct Origin<'a>(Vec2, Option<&'a sim::Agent>);

arg!(Origin<'a>, "Agent|Vec", |cx, value| {
    let agent = if let Val::Handle(id, _) = value { cx.world.agent(AgentId(id)) } else { None };
    Ok(Self(Place::read(cx, value)?.0, agent))
});

/// The cells of a list of positions.
pub(super) struct Cells(Vec<Cell>);

arg!(Cells, "(Agent|Vec)[]", |cx, value| {
    let list = value.as_table().ok_or_else(|| must_be("a list of positions, as in `{ pos }`", value))?;
    let mut cells = Vec::new();
    list.each_with(cx, |cx, _, item| {
        cells.push(cell_of(Place::read(cx, item).map_err(|why| format!("has an item that {why}"))?.0));
        Ok::<_, String>(())
    })?;
    Ok(Self(cells))
});

options!(PathOptions {
    /// False allows only four ways; true unless the agent says otherwise
    diagonal: bool,
    /// Takes only gaps that fit a body this large
    radius: Size,
    /// Gives up after expanding this many search nodes
    max_nodes: Count,
    /// Plans for this agent's body: its size, its terrain, and in a side view its jumps
    agent: Me<'a>,
    /// Plans as if the cells of these positions were walls
    blocked: Cells,
});

fn reachable_centers(cx: &mut Cx<'_>, &Origin(pos, agent): &Origin<'_>, radius: f32) -> Vec<Vec2> {
    let world = cx.world;
    // Where one can get to under gravity depends on a body, so a bare position takes the caller's.
    let body = agent.or_else(|| world.agent(cx.host.agents.current?));
    let jumper = body.filter(|body| world.has_gravity(body) && body.stats.speed > 0.0);
    let mut cells = world.reachable(pos, radius, jumper.or(agent));
    cx.host.budget.charge(cells.len());
    if let (Some(body), Some(acts)) = (jumper, &mut cx.acts) {
        cx.host.budget.charge(acts.navigator.keep_reachable(world, body, pos, radius, &mut cells) / 4);
    }
    cells.into_iter().map(center_of).collect()
}

api! {
    /// One tile is 1; x runs right and y down. Cell (0, 0) is top left, and its centre is (0.5, 0.5). Outside the grid
    /// is wall. An agent may stand in for any `pos`.
    GRID = "grid";

    /// The cell that a position is in.
    /// ```lua
    /// local x, y = grid.cell(self.pos)
    /// ```
    "grid.cell" => fn cell(cx, pos: Place) -> (i32, i32) {
        Ok(cell_of(pos.0).into())
    }

    /// The centre of a cell.
    /// ```lua
    /// self:move_to(grid.center(3, 4))
    /// ```
    "grid.center" => fn center(cx, x: f32, y: f32) -> Vec2 {
        Ok(center_of(cell_of(Vec2::new(x, y))))
    }

    /// Whether the tile there is neither solid nor a pit.
    /// ```lua
    /// local is_clear = grid.walkable(self.pos + self.facing)
    /// ```
    "grid.walkable" => fn walkable(cx, pos: Place) -> bool {
        Ok(cx.world.grid().is_walkable(cell_of(pos.0)))
    }

    /// The symbol of the tile there. Where an agent started, it is `"."`.
    /// ```lua
    /// local is_wall = grid.get(self.pos + self.facing) == "#"
    /// ```
    "grid.get" => fn get(cx, pos: Place) -> String {
        Ok(cx.world.level().symbol(cell_of(pos.0)).to_string())
    }

    /// Changes a tile at the tick's end. Paths adapt, and an agent in a new wall is moved out.
    /// ```lua
    /// grid.set(grid.center(2, 2), "#")
    /// ```
    "grid.set" => fn set(cx, pos: Place, symbol: Symbol) -> () {
        let (cell, grid) = (cell_of(pos.0), cx.world.grid());
        if !grid.contains(cell) {
            return Err(format!("argument `pos` is off the map, which is {} by {}", grid.width(), grid.height()));
        }
        cx.host.budget.charge(8);
        cx.commands()?.set_tile(cell, symbol.0);
        Ok(())
    }

    /// The centres of all the tiles with that symbol, row by row.
    /// ```lua
    /// local walls = #grid.find("#")
    /// ```
    "grid.find" => fn find(cx, symbol: Symbol) -> Vec<Vec2> {
        let level = cx.world.level();
        let found: Vec<Cell> = level.cells().zip(&level.symbols).filter(|(_, there)| **there == symbol.0).map(|(cell, _)| cell).collect();
        cx.host.budget.charge(level.symbols.len() / 64 + found.len() / 8);
        Ok(found.into_iter().map(center_of).collect())
    }

    /// The top left corner and the size of one of the map's areas.
    /// ```lua
    /// local corner, size = grid.area("vault")
    /// self:move_to(corner + size / 2)
    /// ```
    "grid.area" => fn area(cx, name: AreaName) -> (Vec2, Vec2) {
        Ok((name.0.corner.as_vec2(), name.0.size.as_vec2()))
    }

    /// Whether nothing opaque is between two points, at any distance. It is the same both ways.
    /// ```lua
    /// local is_hidden = not grid.los(self.pos, player.pos)
    /// ```
    "grid.los" => fn los(cx, a: Place, b: Place) -> bool {
        Ok(nav::line_of_sight(cx.world.grid(), a.0, b.0))
    }

    /// The first point of a solid tile on the way from `a` to `b`, or nil if the way is clear.
    /// ```lua
    /// local far = self.pos + self.facing * 10
    /// draw.line(self.pos, grid.raycast(self.pos, far) or far)
    /// ```
    "grid.raycast" => fn raycast(cx, a: Place, b: Place) -> Option<Vec2> {
        Ok(nav::raycast(cx.world.grid(), a.0, b.0).map(|hit| hit.point))
    }

    /// The cheapest path, as cell centres with both ends, and its cost; or nil and a reason. A diagonal step costs √2
    /// and never cuts a corner. To walk somewhere, use `move_to`.
    /// ```lua
    /// local points, cost = grid.path(self.pos, player.pos, { diagonal = false })
    /// if points then draw.path(points, "yellow") end
    /// ```
    "grid.path" => fn path(cx, from: Place, to: Place, options: PathOptions<'a>) -> (Option<Vec<Vec2>>, OrReason<f64>) {
        let (world, body, mut search) = (cx.world, options.agent.map(|agent| agent.0), Search::default());
        search.diagonal = options.diagonal.or(body.map(|agent| agent.stats.diagonal)).unwrap_or(search.diagonal);
        search.radius = options.radius.map(|size| size.0).or(body.map(|agent| agent.stats.radius)).unwrap_or(search.radius);
        search.max_nodes = options.max_nodes.map(|count| count.0);
        let blocked = options.blocked.map_or(Vec::new(), |cells| cells.0);
        let (found, nodes) = cx.acts()?.navigator.path(world, from.0, to.0, search, body, &blocked);
        let copied = if blocked.is_empty() { 0 } else { world.level().symbols.len() };
        cx.host.budget.charge(nodes / 4 + blocked.len() + copied / 64);
        Ok(match found {
            Ok((points, cost)) => (Some(points), OrReason::Value(cost)),
            Err(reason) => (None, OrReason::Reason(reason.to_string())),
        })
    }

    /// The centre of a random cell within `radius` that can be reached from `pos`; `pos` itself if there is none.
    /// Give an agent as `pos` to use its terrain.
    /// ```lua
    /// self:walk_to(grid.random_point(self.home, 4))
    /// ```
    "grid.random_point" => fn random_point(cx, pos: Origin<'a>, radius: Size) -> Vec2 {
        let places = reachable_centers(cx, &pos, radius.0);
        Ok(cx.host.agents.rng().choice(places).unwrap_or(pos.0))
    }

    /// Of the cell centres within `radius` that can be reached from `pos`, the one that `score` rates highest, and its
    /// rating. A rating of nil rules a place out; if all are, the result is nil. The inspector draws the ratings.
    /// Give an agent as `pos` to use its terrain.
    /// ```lua
    /// local cover = grid.best(self.pos, 6, function(place)
    ///   if not grid.los(place, player.pos) then return -self:distance_to(place) end
    /// end)
    /// ```
    "grid.best" => fn best(cx, pos: Origin<'a>, radius: Size, score: Scorer) -> Vec<Vec2> as "Vec?, number?" {
        Ok(reachable_centers(cx, &pos, radius.0))
    }
}

struct Scorer;
arg!(Scorer, "(fun(place: Vec): number|false|nil)", |cx, value| Callback::read(cx, value).map(|_| Self));
