//! Agents' behaviours in Lua. It is the only user of mlua, and it knows no files.
//!
//! Each folder imports only from those after it: `runtime`, `load`, `api`, `inspect`, `host`, `vm`.

mod api;
mod host;
mod inspect;
mod load;
mod runtime;
mod vm;

pub use self::host::Input;
pub(crate) use self::host::LARGEST;
pub(crate) use self::host::{Cause, Chart, Drawing, Excerpt, List, Note, Scenario, Shape, Status, StoredInput};
pub(crate) use self::host::{Ending, Outcome, Read, Reason, SCORE_TICKS, Verdict};
pub(crate) use self::inspect::inspection::{EntryStatus, Inspection, Node};
pub(crate) use self::runtime::{Coverage, Evaluation, Reading, Scripts, Snippet, SnippetError};
pub(crate) use self::vm::failure::is_built_in;
pub(crate) use self::vm::raw::on_deep_stack;
pub(crate) use self::vm::value::{check as check_value, is_in_name, lua_string};
