//! Opening, stepping, reloading, recording and closing a session.

use std::ffi::c_char;
use std::ptr;

use send_wrapper::SendWrapper;

use crate::arena::Arena;
use crate::arguments::{NOBODY, Out, OutArray, array, null, optional_text, text};
use crate::boundary::{BUG, FILE_ERROR, Failure, Result, Status, WRONG_THREAD, bad_argument, guarded};
use crate::value::{Value, table};

pub const TICKS_PER_SECOND: u32 = 60;

const _: () = assert!(TICKS_PER_SECOND == engine::Session::TICKS_PER_SECOND);

/// A project's map and scripts, running. It stays on the thread that opened it.
pub struct Session(SendWrapper<State>);

pub(crate) struct State {
    pub game: engine::Session,
    pub arenas: Arenas,
    /// A call panicked, and may have left the game half changed.
    is_poisoned: bool,
}

/// One for each function that hands out pointers, so that calling another leaves them valid.
#[derive(Default)]
pub(crate) struct Arenas {
    pub events: Arena,
    pub agents: Arena,
    pub agent: Arena,
    pub shots: Arena,
    pub shapes: Arena,
    pub hud: Arena,
    pub tiles: Arena,
    pub memory: Arena,
    pub problems: Arena,
    pub path: Arena,
}

/// What a session starts with. All zeros is what the project's files say, and so is a null pointer to one.
#[repr(C)]
pub struct Options {
    /// One of the project's maps, by name.
    pub map: *const c_char,
    pub seed: *const u64,
    /// A table of settings, with keys such as "guard.speed".
    pub set: *const Value,
    /// In place of `map`: rows of symbols, each ending in a newline.
    pub tiles: *const c_char,
    /// For `tiles`: a table by symbol, as a map's `[legend]`.
    pub legend: *const Value,
    /// For `tiles`: a table by name, as a map's `[areas]`.
    pub areas: *const Value,
    /// For `tiles`: a table by name, as a map's `[routes]`.
    pub routes: *const Value,
    /// For `tiles`: above 0, they are seen from the side.
    pub gravity: f32,
    /// Keeps no take, so that memory stays level however long it runs.
    pub no_recording: bool,
}

/// One file of a project.
#[repr(C)]
pub struct File {
    /// Such as "scripts/wolf.lua".
    pub path: *const c_char,
    /// As they would be on disk, with no need of a final NUL.
    pub bytes: *const c_char,
    pub size: usize,
}

/// Something that happened: one line of the trace.
#[repr(C)]
pub struct Event {
    /// "spawn", "damage", "death", "transition", "emit", "log", "error", "warning", "reload" and so on.
    pub r#type: *const c_char,
    pub tick: u32,
    /// The agent that it is about, or `FOESMITH_NOBODY`.
    pub id: u32,
    /// A table of all the fields of its line.
    pub fields: Value,
}

unsafe fn state_of<'a>(session: *mut Session) -> Result<&'a mut State> {
    // Shared until the thread is known to be its own, where no other call can be using it.
    if !unsafe { session.as_ref() }.ok_or_else(|| null("session"))?.0.valid() {
        return Err(Failure(WRONG_THREAD, "a session can be used only on the thread that opened it".into()));
    }
    Ok(unsafe { &mut (*session).0 })
}

pub(crate) unsafe fn with(session: *mut Session, call: impl FnOnce(&mut State) -> Result) -> Status {
    guarded(|| {
        let state = unsafe { state_of(session) }?;
        if std::mem::replace(&mut state.is_poisoned, true) {
            return Err(Failure(BUG, "this session has met a bug in foesmith; save its take and close it".into()));
        }
        let result = call(state);
        state.is_poisoned = false;
        result
    })
}

unsafe fn read_options(options: *const Options) -> Result<engine::Options> {
    let mut read = engine::Options::default();
    let Some(options) = (unsafe { options.as_ref() }) else { return Ok(read) };
    if let Some(map) = unsafe { optional_text("map", options.map) }? {
        read = read.map(map);
    }
    if let Some(&seed) = unsafe { options.seed.as_ref() } {
        read = read.seed(seed);
    }
    for (key, value) in unsafe { table("set", options.set) }? {
        read = read.set(&format!("{key}={value}")).map_err(bad_argument)?;
    }
    if let Some(rows) = unsafe { optional_text("tiles", options.tiles) }? {
        read = read.tiles(rows, unsafe { table("legend", options.legend) }?, options.gravity);
    }
    read = read.areas(unsafe { table("areas", options.areas) }?).routes(unsafe { table("routes", options.routes) }?);
    Ok(read.record(!options.no_recording))
}

unsafe fn open(session: *mut *mut Session, start: impl FnOnce() -> Result<engine::Session>) -> Status {
    guarded(|| {
        unsafe { Out::new("session", session) }?.set(ptr::null_mut())?;
        let state = State { game: start()?, arenas: Arenas::default(), is_poisoned: false };
        unsafe { Out::new("session", session) }?.set(Box::into_raw(Box::new(Session(SendWrapper::new(state)))))
    })
}

fn file_error(error: impl ToString) -> Failure {
    Failure(FILE_ERROR, error.to_string())
}

/// Starts the project in `folder`. Mistakes in its files are no failure: `foesmith_problems` lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_open(
    folder: *const c_char,
    options: *const Options,
    session: *mut *mut Session,
) -> Status {
    unsafe {
        open(session, || engine::Session::open(text("folder", folder)?, read_options(options)?).map_err(file_error))
    }
}

/// Starts a project from the texts of its files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_from_texts(
    files: *const File,
    count: usize,
    options: *const Options,
    session: *mut *mut Session,
) -> Status {
    unsafe {
        open(session, || {
            let read =
                |file: &File| Ok((text("path", file.path)?, array("bytes", file.bytes.cast::<u8>(), file.size)?));
            let texts = array("files", files, count)?.iter().map(read).collect::<Result<Vec<_>>>()?;
            Ok(engine::Session::from_texts(texts, read_options(options)?))
        })
    }
}

/// Frees the session and all that it has handed out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_close(session: *mut Session) -> Status {
    guarded(|| unsafe { state_of(session).map(drop).map(|()| drop(Box::from_raw(session))) })
}

fn hand_out_events(arena: &mut Arena, events: &[engine::Event]) -> (*const Event, usize) {
    arena.clear();
    let convert = |event: &engine::Event| Event {
        r#type: arena.text(event.name()),
        tick: event.tick,
        id: event.agent.as_ref().map_or(NOBODY, |(id, _)| id.0),
        fields: Value::table(arena, event.fields().iter().map(|(key, value)| (key, value.as_ref()))),
    };
    let events = events.iter().map(convert).collect();
    arena.array(events)
}

/// Runs one tick, and gives all that has happened since the last. The events last until the next step or advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_step(session: *mut Session, events: *mut *const Event, count: *mut usize) -> Status {
    unsafe {
        with(session, |it| {
            OutArray::new("events", events, count)?.set(hand_out_events(&mut it.arenas.events, &it.game.step()))
        })
    }
}

/// Runs as many ticks as fit in `seconds` and in what was left over before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_advance(
    session: *mut Session,
    seconds: f64,
    events: *mut *const Event,
    count: *mut usize,
) -> Status {
    unsafe {
        with(session, |it| {
            OutArray::new("events", events, count)?
                .set(hand_out_events(&mut it.arenas.events, &it.game.advance(seconds)?))
        })
    }
}

/// Reads the folder again, and applies what has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_reload(session: *mut Session) -> Status {
    unsafe {
        with(session, |it| {
            it.game.reload();
            Ok(())
        })
    }
}

/// From now on, each tick first applies the files that have been saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_watch(session: *mut Session) -> Status {
    unsafe { with(session, |it| it.game.watch().map_err(file_error)) }
}

/// Replaces or adds one file's text, as if it had been saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_set_text(
    session: *mut Session,
    path: *const c_char,
    new_text: *const c_char,
) -> Status {
    unsafe {
        with(session, |it| {
            it.game.set_text(text("path", path)?, text("new_text", new_text)?);
            Ok(())
        })
    }
}

/// Writes the run so far, with all that the host did, for `foesmith play --take`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn foesmith_save_take(session: *mut Session, file: *const c_char) -> Status {
    guarded(|| unsafe { state_of(session)?.game.save_take(text("file", file)?).map_err(file_error) })
}
