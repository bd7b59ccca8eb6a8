//! An agent's sprite: a PNG, or a sheet that Aseprite exported with its JSON.

use glam::Vec2;

use super::bitmap::Bitmap;
use super::{ReadFile, warning};
use crate::Diagnostic;
use crate::project::markup::Element;
use crate::project::paths::{file_name, has_extension, is_absolute, resolve};
use crate::project::text::{decode, excerpt};

/// Pixels along a side of its image.
const MAX_SIDE: u32 = 4_096;
/// Milliseconds, as in Aseprite.
const DEFAULT_DURATION: u64 = 100;
const EXPORT: &str = "export it again from Aseprite, with JSON Data and its Tags";

pub(crate) struct Sprite {
    pub bitmap: Bitmap,
    /// At least one.
    frames: Vec<SpriteFrame>,
    tags: Vec<Tag>,
}

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpriteFrame {
    /// Where it is in the bitmap.
    pub corner: Vec2,
    pub size: Vec2,
    /// Its size before it was trimmed, which is above 0, and where in that the rest was.
    pub full_size: Vec2,
    pub offset: Vec2,
    /// Milliseconds, above 0.
    duration: u64,
}

struct Tag {
    name: String,
    /// Indices of frames.
    from: usize,
    to: usize,
    is_reversed: bool,
    is_ping_pong: bool,
    /// How often it plays before it stays on its last frame. Without a number, it loops.
    repeats: Option<u64>,
}

impl Sprite {
    /// `name` is the value of the setting `sprite`.
    pub fn load(name: &str, read: ReadFile) -> Result<Self, Diagnostic> {
        let path = resolve("art/", name.strip_prefix("art/").unwrap_or(name));
        let bytes = read(&path).map_err(|why| warning(&path, why))?;
        if !has_extension(&path, &["json"]) {
            let bitmap = Bitmap::decode(&bytes, MAX_SIDE, None).map_err(|why| warning(&path, why))?;
            let (corner, size) = bitmap.whole();
            let frame = SpriteFrame { corner, size, full_size: size, offset: Vec2::ZERO, duration: DEFAULT_DURATION };
            return Ok(Self { bitmap, frames: vec![frame], tags: Vec::new() });
        }

        let fault = |line, message: String| Diagnostic::warning(&path, line, message).with_hint(EXPORT);
        let sheet = Element::from_json(&path, &decode(&bytes)).map_err(|it| fault(it.line, it.message))?;
        // Aseprite writes its frames as a list, or as a table by name.
        let entries =
            sheet.all("frames").flat_map(|it| if it.is_listed { std::slice::from_ref(it) } else { &it.children });
        let frames = entries
            .map(|entry| read_frame(entry).ok_or_else(|| fault(Some(entry.line), "this frame has no size".into())));
        let frames: Vec<SpriteFrame> = frames.collect::<Result<_, _>>()?;
        let meta = sheet.child("meta").filter(|_| !frames.is_empty());
        let Some((meta, image)) = meta.and_then(|meta| Some((meta, meta.get("image")?))) else {
            return Err(fault(None, "this is not a sprite sheet with `frames` and an `image`".into()));
        };
        let tags = meta.all("frameTags").map(|tag| {
            let name = || excerpt(tag.get("name").unwrap_or_default());
            read_tag(tag, frames.len())
                .ok_or_else(|| fault(Some(tag.line), format!("the tag `{}` has no frames", name())))
        });
        let tags = tags.collect::<Result<_, _>>()?;
        // Older releases wrote the image's whole path on the artist's machine.
        let image = resolve(&path, if is_absolute(image) { file_name(image) } else { image });
        let bitmap = read(&image).and_then(|bytes| Bitmap::decode(&bytes, MAX_SIDE, None));
        Ok(Self { bitmap: bitmap.map_err(|why| warning(&image, why))?, frames, tags })
    }

    /// The index of the tag that is named after the first of `states` to have one.
    pub fn tag_for(&self, states: impl IntoIterator<Item = impl AsRef<str>>) -> Option<usize> {
        states
            .into_iter()
            .find_map(|state| self.tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(state.as_ref())))
    }

    /// The frame that shows so long after a tag began. With no tag it is the first, or all in turn if there are none.
    pub fn frame(&self, tag: Option<usize>, milliseconds: u64) -> SpriteFrame {
        let (mut order, mut repeats): (Vec<usize>, _) = (vec![0], None);
        if let Some(tag) = tag.map(|index| &self.tags[index]) {
            (order, repeats) = ((tag.from..=tag.to).collect(), tag.repeats);
            if tag.is_reversed {
                order.reverse();
            }
            if tag.is_ping_pong && order.len() > 2 {
                let back: Vec<usize> = order[1..order.len() - 1].iter().rev().copied().collect();
                order.extend(back);
            }
        } else if self.tags.is_empty() {
            order = (0..self.frames.len()).collect();
        }
        let frames = || order.iter().map(|&index| self.frames[index]);
        let length: u64 = frames().map(|frame| frame.duration).sum();
        let is_over = repeats.is_some_and(|repeats| milliseconds / length >= repeats);
        let mut left = if is_over { length - 1 } else { milliseconds % length };
        let shown = frames().find(|frame| left.checked_sub(frame.duration).map(|rest| left = rest).is_none());
        shown.unwrap_or(self.frames[0])
    }
}

fn read_frame(entry: &Element) -> Option<SpriteFrame> {
    let pair = |part: &str, keys: [&str; 2]| {
        let [x, y] = keys.map(|key| entry.child(part)?.parsed::<u16>(key));
        Some(Vec2::new(x?.into(), y?.into()))
    };
    let size = pair("frame", ["w", "h"])?;
    Some(SpriteFrame {
        corner: pair("frame", ["x", "y"])?,
        size,
        full_size: Some(pair("sourceSize", ["w", "h"]).unwrap_or(size).max(size))
            .filter(|it| it.min_element() > 0.0)?,
        offset: pair("spriteSourceSize", ["x", "y"]).unwrap_or_default(),
        duration: entry.parsed::<u32>("duration").map_or(DEFAULT_DURATION, u64::from).max(1),
    })
}

fn read_tag(tag: &Element, frames: usize) -> Option<Tag> {
    let (from, to, direction) = (tag.parsed("from")?, tag.parsed("to")?, tag.get("direction").unwrap_or_default());
    (from <= to && to < frames).then(|| Tag {
        name: tag.get("name").unwrap_or_default().to_owned(),
        from,
        to,
        is_reversed: direction.ends_with("reverse"),
        is_ping_pong: direction.starts_with("pingpong"),
        repeats: tag.parsed("repeat").filter(|&repeats| repeats > 0),
    })
}
