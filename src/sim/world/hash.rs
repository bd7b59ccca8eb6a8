//! The state hash, which shows whether two runs are the same.

use xxhash_rust::xxh3::xxh3_64;

use super::{Agent, Level, Life, Shot, World};

impl World {
    /// Equal for two worlds whose tiles, agents and shots are the same to the bit.
    pub fn hash(&self) -> u64 {
        let mut bytes = Vec::with_capacity(16 + 36 * (self.agents.len() + self.shots.len()));
        bytes.extend(self.tiles_hash.to_le_bytes());
        let mut feed = |whole: [u32; 2], fractional: &[f32]| {
            bytes.extend(whole.map(u32::to_le_bytes).as_flattened());
            fractional.iter().for_each(|number| bytes.extend(number.to_le_bytes()));
        };
        feed([self.tick, self.agents.len() as u32], &[]);
        for Agent { id, life, pos, vel, facing, hp, .. } in self.agents() {
            let life = match life {
                Life::Alive => 0,
                Life::Corpse { until } => *until,
                Life::Gone => u32::MAX,
            };
            feed([id.0, life], &[pos.x, pos.y, vel.x, vel.y, facing.x, facing.y, *hp]);
        }
        for Shot { owner, pos, vel, damage, range, .. } in &self.shots {
            feed([owner.0, 0], &[pos.x, pos.y, vel.x, vel.y, *damage, *range]);
        }
        xxh3_64(&bytes)
    }
}

pub(super) fn hash_tiles(level: &Level) -> u64 {
    level.symbols.iter().enumerate().fold(0, |hash, (index, &symbol)| hash ^ hash_tile(index, symbol))
}

pub(super) fn hash_tile(index: usize, symbol: char) -> u64 {
    xxh3_64(&((index as u64) << 32 | u64::from(symbol)).to_le_bytes())
}
