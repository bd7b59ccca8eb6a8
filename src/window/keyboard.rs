//! What each key does. Keys go by their place on the keyboard, so WASD is a cluster in every layout.

use ggez::winit::event::KeyEvent;
use ggez::winit::keyboard::{KeyCode, ModifiersState};

use super::desk::{Desk, Tool};
use crate::session::Edit;
use crate::session::studio::{Action, Body, View};
use crate::sim::AgentId;

/// Every key goes to the scripts, and some also work the window.
pub(super) fn handle(code: KeyCode, key: &KeyEvent, held: ModifiersState, view: &View, desk: &mut Desk) {
    let down = key.state.is_pressed();
    if let Some(name) = name_in_scripts(code).filter(|_| !key.repeat) {
        desk.act(Action::Key { name, down });
    }
    let repeats = matches!(code, KeyCode::Period | KeyCode::Comma);
    // Those are the desktop's shortcuts, such as Alt+Tab.
    let combined = held.control_key() || held.alt_key() || held.super_key();
    if down && (repeats || !key.repeat) && !combined {
        command(code, held.shift_key(), view, desk);
    }
}

fn command(code: KeyCode, backwards: bool, view: &View, desk: &mut Desk) {
    match code {
        KeyCode::KeyP => desk.act(Action::TogglePause),
        KeyCode::Period => desk.act(Action::Step),
        KeyCode::Comma => desk.act(Action::StepBack),
        KeyCode::Enter if !view.live => desk.act(Action::Resume),
        KeyCode::End => desk.act(Action::Seek(u32::MAX)),
        KeyCode::Minus => desk.set_speed(desk.speed.saturating_sub(1)),
        KeyCode::Equal => desk.set_speed(desk.speed + 1),
        KeyCode::KeyR => desk.act(Action::Restart),
        KeyCode::KeyM => desk.actions.extend(next(&view.maps, Some(&view.map), backwards).map(Action::OpenMap)),
        KeyCode::KeyK => desk.act(Action::SaveTake),

        KeyCode::Digit1 => desk.tool = Tool::Select,
        KeyCode::Digit2 => desk.tool = Tool::Paint,
        KeyCode::Digit3 => desk.tool = Tool::Erase,
        KeyCode::Digit4 => desk.tool = Tool::Drop,
        KeyCode::KeyI => desk.edit(Edit::Invulnerable(!view.invulnerable)),
        KeyCode::KeyU => desk.edit(Edit::Unseen(!view.unseen)),
        KeyCode::Delete => {
            let removable = view.selected.filter(|&id| id != AgentId::PLAYER);
            desk.actions.extend(removable.map(|id| Action::Edit(Edit::Remove(id))));
        }
        KeyCode::Tab => {
            let is_enemy = |body: &&Body| body.id != AgentId::PLAYER && !view.frame.look(body).is_prop;
            let enemies: Vec<_> = view.frame.bodies.iter().filter(is_enemy).map(|body| body.id).collect();
            desk.act(Action::Select(next(&enemies, view.selected.as_ref(), backwards)));
        }

        KeyCode::KeyV => desk.vision ^= true,
        KeyCode::KeyT => desk.paths ^= true,
        KeyCode::KeyF => desk.search ^= true,
        KeyCode::KeyL => desk.labels ^= true,
        KeyCode::KeyB => desk.sidebar ^= true,
        KeyCode::KeyC => desk.camera.reset(),
        KeyCode::F1 => desk.help ^= true,
        KeyCode::Escape if desk.help => desk.help = false,
        KeyCode::Escape if desk.tool != Tool::Select => desk.tool = Tool::Select,
        KeyCode::Escape => desk.act(Action::Select(None)),
        _ => {}
    }
}

/// The item after `current`, going round.
fn next<T: Clone + PartialEq>(items: &[T], current: Option<&T>, backwards: bool) -> Option<T> {
    let step = if backwards { items.len().checked_sub(1)? } else { 1 };
    let index = items.iter().position(|item| Some(item) == current).map_or(0, |index| (index + step) % items.len());
    items.get(index).cloned()
}

fn name_in_scripts(code: KeyCode) -> Option<&'static str> {
    use KeyCode::*;
    const NAMES: &str = "abcdefghijklmnopqrstuvwxyz0123456789";
    const CODES: [KeyCode; NAMES.len()] = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO, KeyP, KeyQ, KeyR,
        KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7,
        Digit8, Digit9,
    ];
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
