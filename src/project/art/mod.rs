//! Art: an imported level's picture and agents' sprites, as pixels. No run reads any of it, and no take holds it.

mod bitmap;
mod level;
mod sprite;

pub(crate) use level::LevelPicture;
pub(crate) use sprite::Sprite;

use crate::Diagnostic;

/// Gives the bytes of the file at a path from the project's root, or says why not.
pub(crate) type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Art is never needed, so whatever is wrong with it is only a warning.
fn warning(path: &str, why: String) -> Diagnostic {
    Diagnostic::warning(path, None, why).with_hint("the plain view is shown in its place")
}
