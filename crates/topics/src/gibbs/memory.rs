//! An estimate of a sampler's peak memory, computed from the sizes of its tables before they exist.

use super::{Kernel, Token};
use crate::simd::{Chunk, WIDTH};

/// A token takes a record in its block, and a word id in the corpus that the sampler is built from.
const BYTES_PER_TOKEN: usize = size_of::<Token>() + size_of::<u32>();
/// An entry of a sparse word list, or of the averaged counts, is a topic and a count.
const BYTES_PER_ENTRY: usize = size_of::<u32>() + size_of::<f32>();
/// A sparse word list takes at least one cache line.
const MIN_LIST_BYTES: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct LanguageSize {
    pub vocabulary_size: usize,
    pub token_count: usize,
}

/// The properties of a training run that determine its memory.
#[derive(Clone, Debug)]
pub struct ProblemSize {
    pub languages: Vec<LanguageSize>,
    pub tuple_count: usize,
    pub topic_count: usize,
    /// `None` chooses a kernel for each language, as [`Settings::kernel`](super::Settings::kernel) does.
    pub kernel: Option<Kernel>,
    /// Whether C-BiLDA is used.
    pub has_selector: bool,
    pub has_soft_links: bool,
    pub has_word_pairs: bool,
    /// The number of dense rows of topics that the caller allocates in addition.
    pub extra_row_count: usize,
}

impl ProblemSize {
    /// Returns the estimated peak memory of a sampler, in bytes.
    pub fn estimate_bytes(&self) -> usize {
        // C-BiLDA adds a table of counts for each language, and one of cached factors.
        let selector_table_count = if self.has_selector { self.languages.len() + 1 } else { 0 };
        let table_count = 1 + usize::from(self.has_soft_links) + selector_table_count;
        let row_count = table_count * self.tuple_count + self.extra_row_count;
        let language_bytes = self.languages.iter().map(|&language| self.estimate_language_bytes(language));
        row_count * self.row_bytes() + language_bytes.sum::<usize>()
    }

    fn estimate_language_bytes(&self, LanguageSize { vocabulary_size, token_count }: LanguageSize) -> usize {
        let entry_bytes = token_count.min(vocabulary_size * self.topic_count) * BYTES_PER_ENTRY;
        let default_kernel = Kernel::choose(token_count, self.topic_count, self.has_word_pairs);
        let count_bytes = match self.kernel.unwrap_or(default_kernel) {
            Kernel::Dense => vocabulary_size * self.row_bytes(),
            Kernel::Sparse | Kernel::Exact => vocabulary_size * MIN_LIST_BYTES + entry_bytes,
        };
        // About a third of the possible entries are nonzero, and averaging holds three copies of them.
        token_count * BYTES_PER_TOKEN + count_bytes + entry_bytes
    }

    fn row_bytes(&self) -> usize {
        self.topic_count.div_ceil(WIDTH) * size_of::<Chunk>()
    }
}
