//! A tile layer's cells, in every encoding. Sizes are checked before any memory is spent on them.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::attributes::whole;
use crate::Diagnostic;
use crate::nav::Cell;
use crate::project::Limits;
use crate::project::map::builder::check_size;
use crate::project::map::import::model::Block;
use crate::project::markup::Element;
use crate::project::text::excerpt;

/// Cells by which an infinite map's chunks may overhang what is drawn on them.
const OVERHANG: u64 = 256;
/// How many layers of the largest size a map may have.
const FULL_LAYERS: u64 = 32;

pub(super) struct CellReader<'a> {
    file: &'a str,
    limits: &'a Limits,
    is_infinite: bool,
    /// In all the layers so far.
    cells: u64,
}

impl<'a> CellReader<'a> {
    pub fn new(file: &'a str, limits: &'a Limits, is_infinite: bool) -> Self {
        Self { file, limits, is_infinite, cells: 0 }
    }

    pub fn read(&mut self, layer: &Element) -> Result<Vec<Block>, Diagnostic> {
        let (file, side) = (self.file, self.limits.map_side as u64);
        let error = |line, message: String| Diagnostic::error(file, Some(line), message);
        let data = layer.child("data").ok_or_else(|| error(layer.line, "this tile layer has no data".to_owned()))?;
        if !self.is_infinite {
            let [width, height] = [whole(file, layer, "width")?, whole(file, layer, "height")?].map(i64::unsigned_abs);
            check_size(file, Some(layer.line), width, height, self.limits)?;
            return Ok(vec![self.block(data, data, Cell::ZERO, width, height)?]);
        }
        self.block(data, data, Cell::ZERO, 0, 0)?;
        let blocks = data.all("chunk").map(|chunk| {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| whole(file, chunk, name));
            let [x, y, width, height] = [x?, y?, width?, height?];
            if [x, y, width, height].iter().any(|number| number.unsigned_abs() > side + OVERHANG) {
                let problem = error(chunk.line, format!("the map is over the limit of {side} cells a side"));
                return Err(problem.with_hint("draw it nearer the origin, or raise `map_side` under [limits]"));
            }
            self.block(data, chunk, Cell::new(x as i32, y as i32), width.unsigned_abs(), height.unsigned_abs())
        });
        blocks.collect()
    }

    /// The cells in the text of `holder`, in the encoding that `data` names.
    fn block(
        &mut self,
        data: &Element,
        holder: &Element,
        corner: Cell,
        width: u64,
        height: u64,
    ) -> Result<Block, Diagnostic> {
        let error = |message: String| Diagnostic::error(self.file, Some(holder.line), message);
        let (cells, most) = (width * height, FULL_LAYERS * (self.limits.map_side as u64).max(OVERHANG).pow(2));
        self.cells += cells;
        if self.cells > most {
            let problem = error(format!("the layers have more than {most} cells in all"));
            return Err(problem.with_hint("merge some, or raise `map_side` under [limits]"));
        }
        let message = match decode(data, &holder.text, cells) {
            Ok(numbers) if numbers.len() as u64 == cells => {
                return Ok(Block { corner, width: width.max(1) as usize, numbers });
            }
            Ok(numbers) if (numbers.len() as u64) < cells => {
                format!("the layer has {} of its {cells} cells", numbers.len())
            }
            Ok(_) => format!("the layer has more than its {cells} cells"),
            Err(why) => format!("the layer's cells cannot be read: {}", excerpt(&why.to_string())),
        };
        Err(error(message).with_hint("save the map again from Tiled"))
    }
}

/// It stops unpacking just past `expected` cells.
fn decode(data: &Element, text: &str, expected: u64) -> io::Result<Vec<u32>> {
    let text: String = text.split_whitespace().collect();
    let text = text.trim_end_matches(',');
    if text.is_empty() {
        return Ok(Vec::new());
    }
    if data.get("encoding").is_none_or(|encoding| encoding == "csv") {
        let number =
            |cell: &str| cell.parse().map_err(|_| io::Error::other(format!("`{cell}` is not a tile's number")));
        return text.split(',').map(number).collect();
    }
    let packed = BASE64_STANDARD.decode(text).map_err(io::Error::other)?;
    let unpacked: Box<dyn Read> = match data.get("compression").unwrap_or_default() {
        "" => Box::new(packed.as_slice()),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed.as_slice())),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed.as_slice())),
        "zstd" => Box::new(zstd::Decoder::with_buffer(packed.as_slice())?),
        other => return Err(io::Error::other(format!("`{other}` is not a known compression"))),
    };
    let mut bytes = Vec::new();
    unpacked.take((expected + 1) * size_of::<u32>() as u64).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
