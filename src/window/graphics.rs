//! Opens the window on the first graphics backend that works.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};

use egui_wgpu::wgpu::Backends;
use ggez::GameError;
use ggez::conf::{Backend, Conf};
use ggez::context::{ContextFields, HasMut};
use ggez::filesystem::Filesystem;
use ggez::graphics::GraphicsContext;
use ggez::input::keyboard::KeyboardContext;
use ggez::input::mouse::MouseContext;
use ggez::winit::event_loop::EventLoop;

const NAME: &str = "foesmith";

/// A graphics API, by its name in `WGPU_BACKEND`.
type Api = (&'static str, Backend);

/// This system's, best first.
const APIS: &[Api] = if cfg!(target_os = "macos") {
    &[("metal", Backend::Metal)]
} else if cfg!(windows) {
    &[("vulkan", Backend::Vulkan), ("dx12", Backend::Dx12), ("gl", Backend::Gl)]
} else {
    &[("vulkan", Backend::Vulkan), ("gl", Backend::Gl)]
};

const REMEDY: &str = if cfg!(any(target_os = "macos", windows)) {
    "update the graphics driver"
} else {
    "install a Vulkan driver, such as mesa-vulkan-drivers, which needs no graphics card"
};

/// The parts of `ggez::Context` that we use. That one brings its own event loop, of which a process can have only one,
/// so it could not be tried twice.
pub(super) struct Context {
    pub gfx: GraphicsContext,
    pub keyboard: KeyboardContext,
    mouse: MouseContext,
    fields: ContextFields,
}

macro_rules! has {
    ($($field:ident: $type:ty),*) => {$(
        impl HasMut<$type> for Context {
            fn retrieve_mut(&mut self) -> &mut $type {
                &mut self.$field
            }
        }
    )*};
}

has!(gfx: GraphicsContext, keyboard: KeyboardContext, mouse: MouseContext, fields: ContextFields);

/// Gives `start` a window on one backend after another, until it succeeds. The error is a message for the user.
pub(super) fn open<T>(
    event_loop: &EventLoop<()>,
    conf: &Conf,
    mut start: impl FnMut(Context) -> Result<T, String>,
) -> Result<T, String> {
    let files = Filesystem::new(NAME, NAME, "resources", "resources.zip").map_err(|error| error.to_string())?;
    let apis = chosen(APIS, std::env::var("WGPU_BACKEND").ok().as_deref())?;
    first_that_works(&apis, |backend| {
        let conf = Conf { backend, ..conf.clone() };
        let gfx = GraphicsContext::new(NAME, event_loop, &conf, &files).map_err(|error| match error {
            GameError::GraphicsInitializationError => "no usable driver".to_owned(),
            other => other.to_string(),
        })?;
        let fields = ContextFields { conf, continuing: true, quit_requested: false };
        start(Context { gfx, keyboard: KeyboardContext::new(), mouse: MouseContext::new(), fields })
    })
}

/// Those of `apis` that `WGPU_BACKEND` allows.
fn chosen(apis: &[Api], variable: Option<&str>) -> Result<Vec<Api>, String> {
    let Some(variable) = variable.filter(|variable| !variable.trim().is_empty()) else { return Ok(apis.to_vec()) };
    let is_allowed = |(name, _): &&Api| Backends::from_comma_list(variable).contains(Backends::from_comma_list(name));
    let allowed: Vec<Api> = apis.iter().filter(is_allowed).copied().collect();
    if allowed.is_empty() {
        let names: Vec<&str> = apis.iter().map(|(name, _)| *name).collect();
        return Err(format!("WGPU_BACKEND is `{variable}`, but this system has only {}", names.join(", ")));
    }
    Ok(allowed)
}

fn first_that_works<T>(apis: &[Api], mut attempt: impl FnMut(Backend) -> Result<T, String>) -> Result<T, String> {
    let mut failures = Vec::new();
    for &(name, backend) in apis {
        // wgpu panics when a driver refuses a shader or a texture, after printing why.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| attempt(backend)));
        match outcome.unwrap_or_else(|_| Err("it failed as shown above".to_owned())) {
            Ok(opened) => {
                if !failures.is_empty() {
                    writeln!(io::stderr(), "note: drawing with {name} ({})", failures.join("; ")).ok();
                }
                return Ok(opened);
            }
            Err(why) => failures.push(format!("{name}: {why}")),
        }
    }
    Err(format!("no graphics driver works ({}); {REMEDY}", failures.join("; ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const THREE: &[Api] = &[("vulkan", Backend::Vulkan), ("dx12", Backend::Dx12), ("gl", Backend::Gl)];

    #[test]
    fn a_backend_that_fails_or_panics_gives_way_to_the_next() {
        let attempt = |backend| match backend {
            Backend::Vulkan => Err("no driver".to_owned()),
            Backend::Dx12 => panic!("on purpose"),
            other => Ok(other),
        };
        assert_eq!(first_that_works(THREE, attempt), Ok(Backend::Gl));
        let message = first_that_works(&THREE[..2], attempt).unwrap_err();
        assert!(message.contains("vulkan: no driver") && message.contains("dx12"), "{message}");
    }

    #[test]
    fn wgpu_backend_narrows_the_choice() {
        assert_eq!(chosen(THREE, None).unwrap(), THREE);
        assert_eq!(chosen(THREE, Some("")).unwrap(), THREE);
        assert_eq!(chosen(THREE, Some("OpenGL, d3d12")).unwrap(), THREE[1..]);
        assert!(chosen(THREE, Some("metal")).unwrap_err().contains("vulkan, dx12, gl"));
    }
}
