//! Dynamic scheduling of per-word work. Word ids are in order of frequency, so their costs are very unequal.

use std::ops::Range;

use rayon::prelude::*;

const WORDS_PER_BLOCK: usize = 32;

/// Splits `0..vocabulary_size` into blocks, and returns the result of `process` for each block, in order.
/// Each thread takes the next block when it is idle, and calls `create_scratch` once.
pub fn map_word_blocks<Scratch, Output: Send>(
    vocabulary_size: usize,
    create_scratch: impl Fn() -> Scratch + Sync + Send,
    process: impl Fn(&mut Scratch, Range<usize>) -> Output + Sync + Send,
) -> Vec<Output> {
    let process_block = |scratch: &mut Scratch, start: usize| {
        (start, process(scratch, start..vocabulary_size.min(start + WORDS_PER_BLOCK)))
    };
    let starts = (0..vocabulary_size).step_by(WORDS_PER_BLOCK);
    let mut outputs: Vec<_> = starts.par_bridge().map_init(create_scratch, process_block).collect();
    outputs.sort_unstable_by_key(|&(start, _)| start);
    outputs.into_iter().map(|(_, output)| output).collect()
}
