//! Recovers the number of occurrences of a term from the sublinear `tf = 1 + 0.3 * ln n` that postings store.

use std::sync::LazyLock;

/// The resolution of the table. The relative error of a count is below 0.2%.
const STEPS_PER_TF: usize = 1024;
/// A larger `tf`, which is more than 22,000 occurrences, counts as this one.
const MAX_TF: usize = 4;

/// A lookup table, because an exponential for each posting would dominate a query.
pub(super) struct TermCounts(Vec<f32>);

pub(super) static TERM_COUNTS: LazyLock<TermCounts> = LazyLock::new(|| {
    let compute_count = |step| libm::expf((step as f32 / STEPS_PER_TF as f32 - 1.0) / 0.3);
    TermCounts((0..=MAX_TF * STEPS_PER_TF).map(compute_count).collect())
});

impl TermCounts {
    #[inline]
    pub fn get(&self, tf: f32) -> f32 {
        self.0[((tf * STEPS_PER_TF as f32 + 0.5) as usize).min(MAX_TF * STEPS_PER_TF)]
    }
}
