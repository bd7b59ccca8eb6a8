//! One bit a cell, laid out so that a stretch of a row is read with one load.

use std::ops::RangeInclusive;

use super::Cell;

/// Clear rows above and below the map, so that reads near its edge need no special case.
const MARGIN: usize = 2;

/// Rows laid end to end. Each is a whole number of 64-bit words and ends in at least one clear bit.
#[derive(Clone)]
pub(super) struct Bits {
    bytes: Vec<u8>,
    stride: usize,
}

impl Bits {
    /// All clear.
    pub fn new(width: i32, height: i32) -> Self {
        let stride = (width as usize + 1).next_multiple_of(64);
        Self { bytes: vec![0; stride / 8 * (height as usize + 2 * MARGIN)], stride }
    }

    /// How far apart, in bits, a cell and the one below it are.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// How many 64-bit words there are, margins included.
    pub fn word_count(&self) -> usize {
        self.bytes.len() / 8
    }

    /// Where a cell's bit is. The cell is on the map or next to it.
    pub fn index(&self, cell: Cell) -> usize {
        ((cell.y + MARGIN as i32) as isize * self.stride as isize + cell.x as isize) as usize
    }

    pub fn get(&self, cell: Cell) -> bool {
        let index = self.index(cell);
        self.bytes[index / 8] >> (index % 8) & 1 != 0
    }

    pub fn set(&mut self, cell: Cell, value: bool) {
        let index = self.index(cell);
        let byte = &mut self.bytes[index / 8];
        *byte = *byte & !(1 << (index % 8)) | u8::from(value) << (index % 8);
    }

    /// The 64 bits from the start of a byte, the first one lowest.
    #[inline(always)]
    pub fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.bytes[byte..byte + 8].try_into().expect("the range is eight bytes long"))
    }

    pub fn word(&self, word: usize) -> u64 {
        self.load(word * 8)
    }

    /// A copy in which a bit stays set only if the whole square at these offsets from it is set.
    pub fn eroded(&self, offsets: RangeInclusive<i32>) -> Self {
        self.eroded_along(offsets.clone(), 1).eroded_along(offsets, self.stride as isize)
    }

    fn eroded_along(&self, offsets: RangeInclusive<i32>, step: isize) -> Self {
        let word = |at: isize| if (at as usize) < self.word_count() { self.word(at as usize) } else { 0 };
        let from =
            |bit: isize| ((u128::from(word((bit >> 6) + 1)) << 64 | u128::from(word(bit >> 6))) >> (bit & 63)) as u64;
        let mut bytes = Vec::with_capacity(self.bytes.len());
        for at in 0..self.word_count() as isize {
            let kept = offsets.clone().fold(u64::MAX, |kept, offset| kept & from(at * 64 + offset as isize * step));
            bytes.extend(kept.to_le_bytes());
        }
        Self { bytes, stride: self.stride }
    }
}
