#![no_main]

#[path = "../../crates/records/tests/invariants/mod.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &[u8]| invariants::check(
    moveweave_records::Format::Json(Default::default()),
    text
));
