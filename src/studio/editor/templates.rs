//! New enemies, from short scripts that show one way each to choose what to do.

use crate::project::PLAYER_KIND;
use crate::session::Edit;
use crate::studio::{NoticeKind, Studio};

/// Characters.
const MAX_NAME_LENGTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Template {
    States,
    Tree,
    Utility,
}

impl Template {
    fn script(self) -> &'static str {
        match self {
            Self::States => include_str!("templates/states.lua"),
            Self::Tree => include_str!("templates/tree.lua"),
            Self::Utility => include_str!("templates/utility.lua"),
        }
    }
}

/// Whether a new map or script may have this name. Many file systems ignore case, so this does.
pub(crate) fn check_file_name(name: &str, taken: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), String> {
    let is_plain = |symbol: char| symbol.is_alphanumeric() || matches!(symbol, '_' | '-');
    if name.is_empty() || name.chars().count() > MAX_NAME_LENGTH {
        Err(format!("A name has 1 to {MAX_NAME_LENGTH} characters"))
    } else if !name.chars().all(is_plain) || name.starts_with('-') {
        Err("A name has letters, digits and _, as in cave_2".to_owned())
    } else if name == PLAYER_KIND || taken.into_iter().any(|taken| taken.as_ref().to_lowercase() == name.to_lowercase())
    {
        Err(format!("The name `{name}` is taken"))
    } else {
        Ok(())
    }
}

impl Studio {
    /// Writes the script, and loads it at once. Among the built-in examples it stays a draft.
    pub(in crate::studio) fn new_enemy(&mut self, name: &str, template: Template) {
        let before = self.files.sources.clone();
        let scripts = before.paths().filter_map(|path| path.strip_prefix("scripts/")?.rsplit_once('.'));
        let taken = scripts.map(|(script, _)| script.to_owned()).chain(self.timeline.latest().kinds());
        if let Err(reason) = check_file_name(name, taken) {
            return self.log.notify(NoticeKind::Failure, reason);
        }
        let path = format!("scripts/{name}.lua");
        self.files.drafts.create(&mut self.files.sources, &path, template.script());
        self.edit(Edit::Reload(self.files.sources.changes_from(&before)));
        if !self.files.are_built_in() {
            self.save_drafts(&[path]);
        }
    }
}
