//! What each key does. Scripts know a key by its place, so WASD is a cluster in every layout. Commands go by its letter.

use ggez::winit::event::KeyEvent;
use ggez::winit::keyboard::{Key, KeyCode, ModifiersState};
use ggez::winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::ui_state::UiState;
use crate::session::{Body, Edit};
use crate::sim::AgentId;
use crate::studio::{Action, Leaving, Tool, View};

const NAMES: &str = "abcdefghijklmnopqrstuvwxyz0123456789";
const CODES: [KeyCode; NAMES.len()] = {
    use KeyCode::*;
    [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO, KeyP, KeyQ, KeyR,
        KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7,
        Digit8, Digit9,
    ]
};

/// Every key but a shortcut's goes to the scripts, and some also work the window.
pub(super) fn handle(code: KeyCode, key: &KeyEvent, held: ModifiersState, view: &View, ui_state: &mut UiState) {
    let down = key.state.is_pressed();
    let modifiers = held - ModifiersState::SHIFT;
    let typed = if modifiers.is_empty() { key.logical_key.clone() } else { key.key_without_modifiers() };
    let letter = by_letter(code, &typed).filter(|_| down);
    let for_shortcuts = if cfg!(target_os = "macos") { ModifiersState::SUPER } else { ModifiersState::CONTROL };
    if let Some(action) = letter.filter(|_| modifiers == for_shortcuts).and_then(|it| shortcut(it, held.shift_key())) {
        if !key.repeat || matches!(action, Action::Undo | Action::Redo) {
            ui_state.act(action);
        }
        return;
    }
    if let Some(name) = name_in_scripts(code).filter(|_| !key.repeat) {
        ui_state.act(Action::Key { name, down });
        ui_state.camera.set_key(name, down);
    }
    // Where a layout has a command's letter on a key that moves the player, the command takes Alt. Other
    // combinations are the desktop's, such as Alt+Tab.
    let moves = matches!(code, KeyCode::KeyW | KeyCode::KeyA | KeyCode::KeyS | KeyCode::KeyD);
    let wanted = if moves { ModifiersState::ALT } else { ModifiersState::empty() };
    if let Some(letter) = letter.filter(|_| modifiers == wanted)
        && (!key.repeat || matches!(letter, KeyCode::Period | KeyCode::Comma))
    {
        command(letter, held.shift_key(), view, ui_state);
    }
}

/// The key of a US keyboard that types the same. The digits' row, the console's key and any other alphabet go by place.
fn by_letter(code: KeyCode, typed: &Key) -> Option<KeyCode> {
    let symbol = typed.to_text().and_then(|text| text.parse::<char>().ok()).filter(char::is_ascii_graphic);
    match symbol.map(|symbol| symbol.to_ascii_lowercase()) {
        None => Some(code),
        Some(',') => Some(KeyCode::Comma),
        Some('.') => Some(KeyCode::Period),
        Some('`') => Some(KeyCode::Backquote),
        Some('-') => Some(KeyCode::Minus),
        Some('=' | '+') => Some(KeyCode::Equal),
        Some(symbol) => {
            let is_digit = name_in_scripts(code).is_some_and(|name| name.parse::<u8>().is_ok());
            NAMES.find(symbol).map(|index| CODES[index]).or((is_digit || code == KeyCode::Backquote).then_some(code))
        }
    }
}

fn shortcut(letter: KeyCode, backwards: bool) -> Option<Action> {
    Some(match letter {
        KeyCode::KeyS => Action::Save,
        KeyCode::KeyZ if !backwards => Action::Undo,
        KeyCode::KeyZ | KeyCode::KeyY => Action::Redo,
        KeyCode::KeyQ => Action::Leave(Leaving::Quit),
        _ => return None,
    })
}

fn command(code: KeyCode, backwards: bool, view: &View, ui_state: &mut UiState) {
    match code {
        KeyCode::KeyP => ui_state.act(Action::TogglePause),
        KeyCode::Period => ui_state.act(Action::Step),
        KeyCode::Comma => ui_state.act(Action::StepBack),
        KeyCode::Enter if !view.live => ui_state.act(Action::Resume),
        KeyCode::End => ui_state.act(Action::Seek(u32::MAX)),
        KeyCode::Minus => ui_state.set_speed(ui_state.speed.saturating_sub(1)),
        KeyCode::Equal => ui_state.set_speed(ui_state.speed + 1),
        KeyCode::KeyR => ui_state.act(Action::Leave(Leaving::Restart)),
        KeyCode::KeyM => {
            let map = next(&view.maps, Some(&view.map), backwards);
            ui_state.actions.extend(map.map(|map| Action::Leave(Leaving::OpenMap(map))));
        }
        KeyCode::KeyK => ui_state.act(Action::SaveTake),

        KeyCode::Digit1 => ui_state.choose(Tool::Select),
        KeyCode::Digit2 => ui_state.choose(Tool::Paint),
        KeyCode::Digit3 => ui_state.choose(Tool::Erase),
        KeyCode::Digit4 => ui_state.choose(Tool::Drop),
        KeyCode::Digit5 => ui_state.choose(Tool::Route),
        KeyCode::Digit6 => ui_state.choose(Tool::Area),
        KeyCode::Delete | KeyCode::Backspace if ui_state.tools.tool() != Tool::Select => {
            ui_state.actions.extend(ui_state.tools.delete(&view.editor.map).map(Action::EditMap));
        }
        KeyCode::KeyI => ui_state.edit(Edit::Invulnerable(!view.invulnerable)),
        KeyCode::KeyU => ui_state.edit(Edit::Unseen(!view.unseen)),
        KeyCode::Delete => {
            let removable = view.selected.filter(|&id| id != AgentId::PLAYER);
            ui_state.actions.extend(removable.map(|id| Action::Edit(Edit::Remove(id))));
        }
        KeyCode::Tab => {
            let is_enemy = |body: &&Body| body.id != AgentId::PLAYER && !view.frame.appearance(body).is_prop;
            let enemies: Vec<_> = view.frame.bodies.iter().filter(is_enemy).map(|body| body.id).collect();
            ui_state.choose(Tool::Select);
            ui_state.act(Action::Select(next(&enemies, view.selected.as_ref(), backwards)));
        }

        KeyCode::KeyG => ui_state.art ^= true,
        KeyCode::KeyV => ui_state.vision ^= true,
        KeyCode::KeyT => ui_state.paths ^= true,
        KeyCode::KeyF => ui_state.search ^= true,
        KeyCode::KeyL => ui_state.labels ^= true,
        KeyCode::KeyB => ui_state.sidebar ^= true,
        KeyCode::Backquote => ui_state.console ^= true,
        KeyCode::KeyC => ui_state.camera.reset(),
        KeyCode::F1 => ui_state.help ^= true,
        KeyCode::Escape if ui_state.help => ui_state.help = false,
        KeyCode::Escape if ui_state.tools.escape() => {}
        KeyCode::Escape => ui_state.act(Action::Select(None)),
        _ => {}
    }
}

/// The item after `current`, going round.
fn next<T: Clone + PartialEq>(items: &[T], current: Option<&T>, backwards: bool) -> Option<T> {
    let last = items.len().checked_sub(1)?;
    let (first, step) = if backwards { (last, last) } else { (0, 1) };
    let index = items.iter().position(|item| Some(item) == current).map_or(first, |index| (index + step) % items.len());
    items.get(index).cloned()
}

fn name_in_scripts(code: KeyCode) -> Option<&'static str> {
    use KeyCode::*;
    Some(match code {
        ArrowUp => "up",
        ArrowDown => "down",
        ArrowLeft => "left",
        ArrowRight => "right",
        Space => "space",
        Enter | NumpadEnter => "enter",
        Escape => "escape",
        Tab => "tab",
        Backspace => "backspace",
        ShiftLeft | ShiftRight => "shift",
        ControlLeft | ControlRight => "ctrl",
        AltLeft | AltRight => "alt",
        _ => CODES.iter().position(|&known| known == code).map(|index| &NAMES[index..=index])?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_go_by_the_letter_on_the_key() {
        let rows = [
            ("AZERTY", KeyCode::KeyM, ",", Some(KeyCode::Comma)),
            ("AZERTY", KeyCode::Semicolon, "M", Some(KeyCode::KeyM)),
            ("AZERTY", KeyCode::Comma, ";", None),
            ("AZERTY", KeyCode::Digit1, "&", Some(KeyCode::Digit1)),
            ("AZERTY", KeyCode::Digit2, "é", Some(KeyCode::Digit2)),
            ("German", KeyCode::Backquote, "^", Some(KeyCode::Backquote)),
            ("Dvorak", KeyCode::KeyR, "p", Some(KeyCode::KeyP)),
            ("Russian", KeyCode::KeyR, "к", Some(KeyCode::KeyR)),
        ];
        for (layout, place, typed, command) in rows {
            assert_eq!(by_letter(place, &Key::Character(typed.into())), command, "{layout} {typed}");
        }
    }
}
