//! Commands for the user to paste into a shell.

/// The command that plays a map, with these flags and their values.
pub(crate) fn play_command(map: &str, options: &[(&str, String)]) -> String {
    let options = options
        .iter()
        .map(|(flag, value)| format!(" {flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(value)));
    let (options, map) = (options.collect::<String>(), quoted(map));
    if map.trim_start_matches(['\'', '"']).starts_with('-') {
        format!("foesmith play{options} -- {map}")
    } else {
        format!("foesmith play {map}{options}")
    }
}

/// One word for a POSIX shell. Plain words stay bare, so that the usual command works in any shell.
fn quoted(word: &str) -> String {
    let is_plain = word.starts_with(char::is_alphanumeric)
        && word.chars().all(|character| character.is_alphanumeric() || "._-=/".contains(character));
    if is_plain {
        word.to_owned()
    } else {
        shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
    }
}
