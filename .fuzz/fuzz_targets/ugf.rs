#![no_main]

#[path = "../../crates/formats/tests/invariants/mod.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &[u8]| invariants::check(
    moveweave_formats::parse::RecordFormat::Ugf,
    text
));
