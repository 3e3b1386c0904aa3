//! Runs the fuzz targets on their seed files, and on deterministic mutations of them.

use std::fs;
use std::path::Path;

use fastrand::Rng;

/// Each mutation replaces a short range of a seed with another short range of it.
fn run_on_mutated_seeds(target_name: &str, target: fn(&[u8])) {
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(target_name)).unwrap() {
        let seed = fs::read(file.unwrap().path()).unwrap();
        target(&seed);
        let mut rng = Rng::with_seed(1);
        for _ in 0..500 {
            let mut draw_range = || {
                let start = rng.usize(..seed.len());
                start..seed.len().min(start + rng.usize(..12))
            };
            let mut mutated = seed.clone();
            mutated.splice(draw_range(), seed[draw_range()].iter().copied());
            target(&mutated);
        }
    }
}

#[test]
fn arpa_invariants_hold() {
    run_on_mutated_seeds("arpa", crosstopic_fuzz::check_arpa_invariants);
}

#[test]
fn text_invariants_hold() {
    run_on_mutated_seeds("text", crosstopic_fuzz::check_text_invariants);
}
