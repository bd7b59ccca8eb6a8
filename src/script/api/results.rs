//! The types of results.

use glam::Vec2;

use crate::script::host::Cx;
use crate::script::vm::raw::Val;
use crate::sim::AgentId;

pub(super) trait Give {
    /// In LuaLS's notation, separated by commas.
    fn lua_types() -> String;

    /// Leaves its values on top of the stack, and returns how many they are.
    fn give(self, cx: &Cx<'_>) -> usize;
}

macro_rules! give {
    ($type:ty, $lua_type:literal, |$value:ident| $val:expr) => {
        impl Give for $type {
            fn lua_types() -> String {
                $lua_type.into()
            }

            #[inline]
            fn give(self, cx: &Cx<'_>) -> usize {
                let $value = self;
                cx.stack.push($val);
                1
            }
        }
    };
}

give!(bool, "boolean", |flag| Val::Bool(flag));
give!(f32, "number", |number| Val::Number(number.into()));
give!(f64, "number", |number| Val::Number(number));
give!(i32, "integer", |number| Val::Number(number.into()));
give!(u32, "integer", |number| Val::Number(number.into()));
give!(Vec2, "Vec", |vector| Val::Vector(vector));
give!(&str, "string", |text| Val::text(text));
give!(String, "string", |text| Val::text(&text));

impl Give for () {
    fn lua_types() -> String {
        String::new()
    }

    #[inline]
    fn give(self, _: &Cx<'_>) -> usize {
        0
    }
}

impl Give for AgentId {
    fn lua_types() -> String {
        "Agent".into()
    }

    fn give(self, cx: &Cx<'_>) -> usize {
        cx.push_handle(self);
        1
    }
}

impl<T: Give> Give for Option<T> {
    fn lua_types() -> String {
        T::lua_types() + "?"
    }

    #[inline]
    fn give(self, cx: &Cx<'_>) -> usize {
        match self {
            Some(value) => value.give(cx),
            None => {
                cx.stack.push(Val::Nil);
                1
            }
        }
    }
}

impl<T: Give + Send> Give for Vec<T> {
    fn lua_types() -> String {
        T::lua_types() + "[]"
    }

    fn give(self, cx: &Cx<'_>) -> usize {
        let list = cx.stack.new_table(self.len());
        for (index, item) in (1_u32..).zip(self) {
            cx.stack.scratch((cx, list), |stack, (cx, list)| {
                item.give(cx);
                list.set(Val::Number(index.into()), stack.get(stack.len()));
            });
        }
        1
    }
}

impl<A: Give, B: Give> Give for (A, B) {
    fn lua_types() -> String {
        format!("{}, {}", A::lua_types(), B::lua_types())
    }

    #[inline]
    fn give(self, cx: &Cx<'_>) -> usize {
        self.0.give(cx);
        let first = cx.stack.len();
        self.1.give(cx);
        // Fetching a handle leaves its table between the two.
        let second = cx.stack.len();
        if second != first + 1 {
            cx.stack.push(cx.stack.get(first));
            cx.stack.push(cx.stack.get(second));
        }
        2
    }
}

/// A result that is one thing on success and a reason on failure.
pub(super) enum OrReason<T> {
    Value(T),
    Reason(String),
}

impl<T: Give> Give for OrReason<T> {
    fn lua_types() -> String {
        T::lua_types() + "|string"
    }

    fn give(self, cx: &Cx<'_>) -> usize {
        match self {
            Self::Value(value) => value.give(cx),
            Self::Reason(reason) => reason.give(cx),
        }
    }
}
