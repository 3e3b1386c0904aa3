//! Evaluation metrics of trained topics: coherence, held-out likelihood, cross-language retrieval,
//! corpus entropy, word relevance and exclusivity.
//!
//! Every sum runs in a fixed order, so a score does not depend on the thread count.

mod coherence;
mod entropy;
mod frex;
mod perplexity;
mod relevance;
mod retrieval;

pub use coherence::{WordOccurrences, compute_cnpmi, compute_coverage, compute_npmi, estimate_npmi};
pub use entropy::compute_corpus_entropy;
pub use frex::{TopicFrex, compute_frex};
pub use perplexity::{HeldOutLikelihood, compute_completion_likelihood};
pub use relevance::compute_relevance_scores;
pub use retrieval::compute_hellinger_precision;

/// Returns the arithmetic mean of `values`, or 0 if there are none.
fn compute_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0_usize), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f64
}
