//! A bit grid: one bit a cell, laid out so that a stretch of a row is read with one load.

use glam::IVec2;

use super::Cell;

/// Clear rows above and below the map, so that reads near its edge need no special case.
const MARGIN: usize = 2;
/// How many bits one load is sure to give, when it starts in the middle of a byte.
const WINDOW: usize = 57;

/// Rows laid end to end. Each is a whole number of 64-bit words and ends in at least one clear bit.
#[derive(Clone)]
pub(super) struct BitGrid {
    bytes: Vec<u8>,
    stride: usize,
}

impl BitGrid {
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
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        ((cell.y + MARGIN as i32) as isize * self.stride as isize + cell.x as isize) as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> bool {
        self.bytes[index / 8] >> (index % 8) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: bool) {
        let byte = &mut self.bytes[index / 8];
        *byte = *byte & !(1 << (index % 8)) | u8::from(value) << (index % 8);
    }

    /// The bits from `index` on, the first one lowest. The first [`WINDOW`] are true to the map; the rest may be clear.
    #[inline(always)]
    pub fn window(&self, index: usize) -> u64 {
        self.load(index / 8) >> (index % 8)
    }

    /// Whether `count` bits from `index` on are all set.
    pub fn all(&self, index: usize, count: usize) -> bool {
        (0..count)
            .step_by(WINDOW)
            .all(|done| self.window(index + done).trailing_ones() as usize >= WINDOW.min(count - done))
    }

    /// Whether `count` bits from `index` on are all clear.
    pub fn none(&self, index: usize, count: usize) -> bool {
        (0..count)
            .step_by(WINDOW)
            .all(|done| self.window(index + done).trailing_zeros() as usize >= WINDOW.min(count - done))
    }

    /// The 64 bits from the start of a byte, between those of the rows before and after.
    #[inline(always)]
    pub fn three_rows(&self, byte: usize) -> [u64; 3] {
        // The narrow types show the compiler that nothing overflows, which leaves one bounds check of three.
        let row = usize::from(self.stride as u16 / 8);
        let first = (byte - row) as u32 as usize;
        let bytes = &self.bytes[..first + 2 * row + 8];
        [0, row, 2 * row]
            .map(|at| u64::from_le_bytes(bytes[first + at..first + at + 8].try_into().expect("eight bytes")))
    }

    /// The 64 bits from the start of a byte.
    #[inline(always)]
    pub fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.bytes[byte..byte + 8].try_into().expect("the range is eight bytes long"))
    }

    pub fn word(&self, word: usize) -> u64 {
        self.load(word * 8)
    }

    pub fn count_ones(&self) -> usize {
        (0..self.word_count()).map(|word| self.word(word).count_ones() as usize).sum()
    }

    /// A copy turned by a quarter, so that the columns of a grid of this size are its rows, the last one first.
    pub fn rotated(&self, size: IVec2) -> Self {
        let mut rotated = Self::new(size.y, size.x);
        for top in (0..size.y).step_by(8) {
            for left in (0..size.x).step_by(8) {
                let row = |y| if y < size.y { self.bytes[self.index(Cell::new(left, y)) / 8] } else { 0 };
                let columns = transposed(std::array::from_fn(|down| row(top + down as i32)));
                for (column, y) in columns.into_iter().zip((0..size.x - left).rev()) {
                    let byte = rotated.index(Cell::new(top, y)) / 8;
                    rotated.bytes[byte] = column;
                }
            }
        }
        rotated
    }

    /// A copy in which a bit stays set only if the whole rectangle between these offsets from it is set.
    pub fn eroded(&self, min: IVec2, max: IVec2) -> Self {
        let mut words: Vec<u64> = (0..self.word_count()).map(|word| self.word(word)).collect();
        for (length, step) in [(max.x - min.x + 1, 1), (max.y - min.y + 1, self.stride as isize)] {
            // Each pass doubles how many bits from itself onwards a bit speaks for.
            let mut covered = 1;
            while covered < length {
                let more = covered.min(length - covered);
                for word in 0..words.len() {
                    words[word] &= word_at(&words, word as isize * 64 + more as isize * step);
                }
                covered += more;
            }
        }
        let shift = min.y as isize * self.stride as isize + min.x as isize;
        let shifted = (0..words.len() as isize).flat_map(|word| word_at(&words, word * 64 + shift).to_le_bytes());
        Self { bytes: shifted.collect(), stride: self.stride }
    }
}

/// Transposes 8 × 8 bits, by swapping blocks of 1, 2 and 4 across the diagonal.
fn transposed(rows: [u8; 8]) -> [u8; 8] {
    let swap = |bits: u64, (shift, mask): (u32, u64)| {
        let changed = (bits ^ bits >> shift) & mask;
        bits ^ changed ^ changed << shift
    };
    let swaps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];
    swaps.into_iter().fold(u64::from_le_bytes(rows), swap).to_le_bytes()
}

/// The 64 bits from any bit on. Those before and after the words are clear.
fn word_at(words: &[u64], bit: isize) -> u64 {
    let word = |at: isize| u128::from(words.get(at as usize).copied().unwrap_or(0));
    ((word((bit >> 6) + 1) << 64 | word(bit >> 6)) >> (bit & 63)) as u64
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}
