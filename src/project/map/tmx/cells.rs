//! Checking that a tile layer holds exactly the cells that it claims, before any memory is spent on them.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::xml::Element;
use crate::Diagnostic;
use crate::project::Limits;
use crate::project::map::check_size;
use crate::project::text::excerpt;

/// Cells by which an infinite map's chunks may overhang what is drawn on them.
const OVERHANG: u64 = 256;
const BYTES_PER_CELL: u64 = 4;

/// Also puts the layer's data in a form that the `tiled` crate reads.
pub(super) fn check(file: &str, layer: &mut Element, is_infinite: bool, limits: &Limits) -> Result<(), Diagnostic> {
    let error = |line, message: String| Diagnostic::error(file, Some(line), message);
    let size = (number(file, layer, "width")?.unsigned_abs(), number(file, layer, "height")?.unsigned_abs());
    let [data] = layer.children.as_mut_slice() else {
        return Err(error(layer.line, "a tile layer needs one <data> element".to_owned()));
    };
    let encoding = data.attributes.entry("encoding".to_owned()).or_insert_with(|| "csv".to_owned()).clone();
    data.attributes.retain(|_, value| !value.is_empty());
    let compression = data.get("compression").unwrap_or_default().to_owned();
    let check_block = |block: &mut Element, cells: u64| {
        block.text.retain(|c| !c.is_whitespace());
        block.text.truncate(block.text.trim_end_matches(',').len());
        let message = match count(&block.text, &encoding, &compression, cells) {
            Ok(found) if found == cells => return Ok(()),
            Ok(found) if found < cells => format!("the layer has {found} of its {cells} cells"),
            Ok(_) => format!("the layer has more than its {cells} cells"),
            Err(why) => format!("the layer's cells cannot be read: {}", excerpt(&why.to_string())),
        };
        Err(error(block.line, message).with_hint("save the map again from Tiled"))
    };
    if !is_infinite {
        check_size(file, Some(layer.line), size.0, size.1, limits)?;
        return check_block(data, size.0 * size.1);
    }
    check_block(data, 0)?;
    let reach = limits.map_side as u64 + OVERHANG;
    let mut budget = 2 * reach * reach;
    for chunk in &mut data.children {
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| number(file, chunk, name));
        let [x, y, width, height] = [x?, y?, width?, height?].map(i64::unsigned_abs);
        if x.max(y).max(width).max(height) > reach || width * height > budget {
            let problem = error(chunk.line, format!("the map is over the limit of {} cells a side", limits.map_side));
            return Err(problem.with_hint("draw it nearer the origin, or raise `map_side` under [limits]"));
        }
        budget -= width * height;
        check_block(chunk, width * height)?;
    }
    Ok(())
}

pub(super) fn number(file: &str, element: &Element, attribute: &str) -> Result<i64, Diagnostic> {
    element.get(attribute).and_then(|text| text.parse().ok()).ok_or_else(|| {
        Diagnostic::error(
            file,
            Some(element.line),
            format!("<{}> needs a whole number for `{attribute}`", element.name),
        )
    })
}

/// How many cells `text` holds. It stops unpacking just past `expected`.
fn count(text: &str, encoding: &str, compression: &str, expected: u64) -> io::Result<u64> {
    if text.is_empty() {
        return Ok(0);
    }
    if encoding == "csv" {
        return match text.split(',').find(|cell| cell.parse::<u32>().is_err()) {
            Some(cell) => Err(io::Error::other(format!("`{cell}` is not a tile's number"))),
            None => Ok(text.split(',').count() as u64),
        };
    }
    let bytes = BASE64_STANDARD.decode(text).map_err(io::Error::other)?;
    let unpacked: Box<dyn Read> = match compression {
        "" => Box::new(bytes.as_slice()),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(bytes.as_slice())),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(bytes.as_slice())),
        "zstd" => Box::new(zstd::Decoder::with_buffer(bytes.as_slice())?),
        other => return Err(io::Error::other(format!("`{other}` is not a known compression"))),
    };
    Ok(io::copy(&mut unpacked.take((expected + 1) * BYTES_PER_CELL), &mut io::sink())? / BYTES_PER_CELL)
}
