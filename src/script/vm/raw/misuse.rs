//! Misuse that must not compile. Only a documentation test can check that, and it sees nothing private, so each one
//! includes the source. Each comes with a twin that does compile, so that it cannot fail for another reason.

macro_rules! case {
    ($name:ident, refused: $refused:literal, accepted: $accepted:literal) => {
        #[doc = case!("compile_fail", $refused)]
        #[doc = case!("no_run", $accepted)]
        mod $name {}
    };
    ($expected:literal, $body:literal) => {
        concat!(
            "```",
            $expected,
            "\n#[path = r\"",
            env!("CARGO_MANIFEST_DIR"),
            "/src/script/vm/raw\"] mod raw { pub mod anchor; pub mod scratch; pub mod stack; }\n",
            "use raw::{anchor::*, stack::*};\n",
            "fn native<'a>(stack: Stack<'a>, table: Slot<'a>, anchor: Anchor) { ",
            $body,
            " }\nfn main() {}\n```\n",
        )
    };
}

case!(
    a_value_from_a_captured_slot_leaves_scratch,
    refused: "stack.scratch((), |_, ()| table.get(Val::Nil));",
    accepted: "stack.scratch(table, |_, table| matches!(table.get(Val::Nil), Val::Nil));"
);

case!(
    a_value_from_a_passed_slot_leaves_scratch,
    refused: "stack.scratch(table, |_, table| table.get(Val::Nil));",
    accepted: "stack.scratch(table, |_, table| { table.get(Val::Nil); });"
);

case!(
    text_from_the_captured_stack_leaves_a_visit,
    refused: "table.each(|_, _| if let Val::Text(text) = stack.get(3) { Err(text) } else { Ok(()) });",
    accepted: "table.each(|key, _| if let Val::Text(text) = key { Err(text.to_vec()) } else { Ok(()) });"
);

case!(
    an_anchor_is_released_twice,
    refused: "stack.release(anchor.clone()); stack.release(anchor);",
    accepted: "stack.release(anchor);"
);
