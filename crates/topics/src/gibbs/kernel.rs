//! The choice of a sampling kernel. It depends on the input and never on the processor, because
//! different kernels make different draws.

use super::lanes::LANES;

/// The algorithm that resamples a block of tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    /// Computes a weight for every topic, for 16 tokens per step.
    Dense,
    /// Computes weights only for the topics in which a word occurs, for 16 tokens per step.
    Sparse,
    /// The sparse kernel with a single lane, which is exact Gibbs sampling within a block.
    Exact,
}

impl Kernel {
    /// Above this topic count, the sparse kernel is faster than the dense one.
    const MAX_DENSE_TOPICS: usize = 176;
    /// VOCLINK's transferred counts lengthen the sparse lists, which raises the break-even point.
    const MAX_DENSE_TOPICS_WITH_VOCLINK: usize = 256;
    /// Below this token count, the reassignments that the lanes of a step miss are a significant
    /// fraction of the counts.
    const MIN_MULTI_LANE_TOKENS: usize = 1_000;

    /// Returns the default kernel for a language of `token_count` tokens.
    pub(super) fn choose(token_count: usize, topic_count: usize, has_word_pairs: bool) -> Self {
        let max_dense_topics =
            if has_word_pairs { Self::MAX_DENSE_TOPICS_WITH_VOCLINK } else { Self::MAX_DENSE_TOPICS };
        if token_count < Self::MIN_MULTI_LANE_TOKENS {
            Self::Exact
        } else if topic_count <= max_dense_topics {
            Self::Dense
        } else {
            Self::Sparse
        }
    }

    pub(super) fn lane_count(self) -> usize {
        if self == Self::Exact { 1 } else { LANES }
    }
}
