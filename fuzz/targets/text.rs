#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| crosstopic_fuzz::check_text_invariants(bytes));
