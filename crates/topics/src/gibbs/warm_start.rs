//! A start from the topics of an earlier model.
//!
//! For the first sweeps, a multiple of that model's counts is added to the word-topic counts. These anchor
//! counts hold the topics still while every document, new word and new language settles around them, through
//! the same transfers as in any sweep. Then they are removed, and the topics are free to move.

use crosstopic_sparse::CsrMatrix;

use crate::random::Random;

/// What an earlier model adds to a sampler. Each list has a words x topics matrix of integers for each language.
#[derive(Clone, Debug)]
pub struct WarmStart {
    /// The initial prior of each topic in a document.
    pub alpha: Vec<f64>,
    /// The initial word prior of each language.
    pub beta: Vec<f64>,
    pub anchor_counts: Vec<CsrMatrix>,
    /// The number of sweeps after which the anchor counts are removed. It must be positive.
    pub anchor_sweep_count: usize,
    /// The tokens of the earlier model's documents that the corpus lacks. They are never resampled, and
    /// every estimate includes them.
    pub carried_counts: Vec<CsrMatrix>,
}

impl WarmStart {
    /// Samples a topic in proportion to the anchor counts of `word`. Returns `None` if it has none.
    pub(super) fn sample_initial_topic(
        &self,
        language: usize,
        word: usize,
        random: &mut Random,
    ) -> Option<usize> {
        let mut counts = self.anchor_counts[language].row(word);
        let total: f32 = counts.clone().map(|(_, count)| count).sum();
        let mut remainder = total * random.next_uniforms()[0];
        counts.find_map(|(topic, count)| {
            remainder -= count;
            (remainder < 0.0).then_some(topic)
        })
    }

    /// Returns the number of anchor tokens and carried tokens of each word of `language`.
    pub(super) fn count_words(&self, language: usize) -> impl Iterator<Item = usize> {
        let [anchored, carried] =
            [&self.anchor_counts, &self.carried_counts].map(|counts| counts[language].view().row_sums());
        anchored.into_iter().zip(carried).map(|(anchored, carried)| (anchored + carried) as usize)
    }
}
