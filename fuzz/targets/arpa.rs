#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| crosstopic_fuzz::check_arpa_invariants(bytes));
