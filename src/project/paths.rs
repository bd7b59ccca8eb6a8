//! Paths as [`Sources`](super::Sources) has them: text with `/`. Nothing here asks a file system, so a take finds the
//! same files anywhere.

/// The path of the file that `from` calls `link`.
pub(super) fn resolve(from: &str, link: &str) -> String {
    let link = link.replace('\\', "/");
    let joined = match from.rsplit_once('/') {
        Some((folder, _)) if !is_absolute(&link) => format!("{folder}/{link}"),
        _ => link,
    };
    let relative = joined.trim_start_matches('/');
    let mut parts = Vec::new();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    joined[..joined.len() - relative.len()].to_owned() + &parts.join("/")
}

/// On any platform.
pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || matches!(path.get(1..3), Some(":/" | ":\\"))
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, found)| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub(super) fn between<'a>(path: &'a str, prefix: &str, suffix: &str) -> Option<&'a str> {
    path.strip_prefix(prefix)?.strip_suffix(suffix)
}
