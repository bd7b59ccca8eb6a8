//! The keys and pointer that scripts see during one tick.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::budget::LARGEST;

#[rustfmt::skip]
pub(crate) const KEYS: [&str; 51] = [
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "up", "down", "left", "right", "space", "enter", "escape", "tab", "backspace", "shift", "ctrl", "alt",
    "mouse_left", "mouse_right", "mouse_middle",
];

/// What the player is doing with the keyboard and mouse.
///
/// Keys are named as in Lua: `"a"` to `"z"`, `"0"` to `"9"`, `"up"`, `"down"`, `"left"`, `"right"`, `"space"`,
/// `"enter"`, `"escape"`, `"tab"`, `"backspace"`, `"shift"`, `"ctrl"`, `"alt"`, `"mouse_left"`, `"mouse_right"` and
/// `"mouse_middle"`. Other names are ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub(crate) down: Keys,
    pub(crate) pressed: Keys,
    pub(crate) pointer: Vec2,
}

impl Input {
    /// Holds a key down. It counts as pressed for the next tick, even if it is released before then.
    pub fn press(&mut self, key: &str) {
        let key = Keys::named(key).unwrap_or_default();
        self.pressed.0 |= key.0 & !self.down.0;
        self.down.0 |= key.0;
    }

    /// Lets go of a key.
    pub fn release(&mut self, key: &str) {
        self.down.0 &= !Keys::named(key).unwrap_or_default().0;
    }

    /// Lets go of every key, as when a window loses the focus.
    pub fn release_all(&mut self) {
        self.down = Keys::default();
    }

    /// Moves the pointer to a position in the world, in tiles.
    pub fn point_at(&mut self, pos: Vec2) {
        if pos.is_finite() {
            self.pointer = pos.clamp_length_max(LARGEST as f32);
        }
    }

    pub(crate) fn add_keys(&mut self, other: &Self) {
        self.down.0 |= other.down.0;
        self.pressed.0 |= other.pressed.0;
    }

    /// Forgets which keys were pressed; those held stay down.
    pub(crate) fn end_tick(&mut self) {
        self.pressed = Keys::default();
    }
}

/// How an [`Input`] is stored in a take.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredInput {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    down: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pressed: Vec<String>,
    pointer: Vec2,
}

impl From<&Input> for StoredInput {
    fn from(input: &Input) -> Self {
        Self { down: input.down.names(), pressed: input.pressed.names(), pointer: input.pointer }
    }
}

impl From<StoredInput> for Input {
    fn from(stored: StoredInput) -> Self {
        let keys =
            |names: &[String]| Keys(names.iter().filter_map(|name| Keys::named(name)).fold(0, |all, key| all | key.0));
        let mut input = Self { down: keys(&stored.down), pressed: keys(&stored.pressed), ..Self::default() };
        input.point_at(stored.pointer);
        input
    }
}

/// One bit for each of [`KEYS`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Keys(u64);

impl Keys {
    pub fn named(name: &str) -> Option<Self> {
        KEYS.iter().position(|key| key.eq_ignore_ascii_case(name)).map(|index| Self(1 << index))
    }

    pub fn has(self, key: Self) -> bool {
        self.0 & key.0 != 0
    }

    pub fn names(self) -> Vec<String> {
        (0..KEYS.len()).filter(|index| self.has(Self(1 << index))).map(|index| KEYS[index].to_owned()).collect()
    }
}
