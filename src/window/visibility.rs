//! Decides whether a frame may begin.
//!
//! On macOS wgpu refuses a frame while the window's `occlusionState` is not visible, which includes the time before it
//! first appears, and ggez's `begin_frame` asks again for ever. The event that would end that can then never be handled.
//! `Occluded` events trail the state, so just before each frame we ask the system the same question that wgpu will.

use ggez::winit::window::Window;

#[derive(Default)]
pub(super) struct Visibility {
    /// What the last `Occluded` event said. Some systems never send one.
    pub is_reported_hidden: bool,
}

impl Visibility {
    pub fn may_draw(&self, window: &Window) -> bool {
        self.decide(is_visible_now(window), window.inner_size().into())
    }

    /// On Windows, a minimised window has no size and sends no `Occluded`.
    fn decide(&self, is_visible_now: Option<bool>, (width, height): (u32, u32)) -> bool {
        is_visible_now.unwrap_or(!self.is_reported_hidden) && width > 0 && height > 0
    }
}

#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
fn is_visible_now(window: &Window) -> Option<bool> {
    use ggez::winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use objc2_app_kit::{NSView, NSWindowOcclusionState};

    let RawWindowHandle::AppKit(handle) = window.window_handle().ok()?.as_raw() else { return None };
    // SAFETY: the handle is of an `NSView` that lives as long as `window`, and winit gives it only on the main thread.
    let view = unsafe { handle.ns_view.cast::<NSView>().as_ref() };
    Some(view.window()?.occlusionState().contains(NSWindowOcclusionState::Visible))
}

/// Other systems cannot be asked, and need not be.
#[cfg(not(target_os = "macos"))]
fn is_visible_now(_: &Window) -> Option<bool> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: (u32, u32) = (900, 520);

    #[test]
    fn on_macos_no_frame_begins_while_wgpu_would_refuse_it_however_late_the_events_are() {
        let mut visibility = Visibility::default();
        // Opening, appearing, being covered and uncovered: the state changes first, and its event follows.
        for (is_visible, event) in
            [(false, None), (true, None), (true, Some(false)), (false, None), (false, Some(true)), (true, None)]
        {
            visibility.is_reported_hidden = event.unwrap_or(visibility.is_reported_hidden);
            assert_eq!(visibility.decide(Some(is_visible), SIZE), is_visible);
        }
    }

    #[test]
    fn elsewhere_a_window_is_drawn_unless_it_is_reported_hidden_or_has_no_size() {
        assert!(Visibility::default().decide(None, SIZE));
        assert!(!Visibility::default().decide(None, (0, 0)));
        assert!(!Visibility { is_reported_hidden: true }.decide(None, SIZE));
    }
}
