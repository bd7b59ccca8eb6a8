//! Delta compression: a text stored as its difference from an older one. A patch is a Zstandard frame that has the
//! older text as its prefix, in Base64. Unlike a diff of lines it takes linear time, and suits a level on one line.

use std::io::{self, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use zstd::stream::{Decoder, Encoder};

/// Matches reach back 128 MB, the most that a decoder accepts by default.
const WINDOW_LOG: u32 = 27;

pub(super) fn make(older: &str, text: &str) -> io::Result<String> {
    let mut encoder = Encoder::with_ref_prefix(Vec::new(), zstd::DEFAULT_COMPRESSION_LEVEL, older.as_bytes())?;
    encoder.set_pledged_src_size(Some(text.len() as u64))?;
    encoder.window_log(WINDOW_LOG)?;
    encoder.long_distance_matching(true)?;
    encoder.include_checksum(true)?;
    encoder.write_all(text.as_bytes())?;
    Ok(STANDARD.encode(encoder.finish()?))
}

/// `None` if the patch is damaged, is for another text, or gives more than `max_bytes`.
pub(super) fn apply(older: &str, patch: &str, max_bytes: u64) -> Option<String> {
    let (frame, mut text) = (STANDARD.decode(patch).ok()?, String::new());
    let decoder = Decoder::with_ref_prefix(&frame[..], older.as_bytes()).ok()?;
    let length = decoder.take(max_bytes + 1).read_to_string(&mut text).ok()?;
    (length as u64 <= max_bytes).then_some(text)
}
