//! Sentence scoring.

use std::ops::Range;

use crosstopic_text::SurfaceFormCorpus;
use rayon::prelude::*;

use crate::error::ReservedTokenError;
use crate::model::{END_MARKER, LOG_ZERO, Model, START_MARKER};
use crate::trie::NodeId;
use crate::words::{Word, split_words};

/// A task has enough lookups to overlap their cache misses, and few enough for its state to stay in cache.
const MAX_SENTENCES_PER_TASK: usize = 32;

/// A batch of tokenised sentences.
pub trait Sentences: Sync {
    fn sentence_count(&self) -> usize;
    fn iter_words(&self, sentence_index: usize) -> impl Iterator<Item = Word<'_>>;
}

impl Sentences for SurfaceFormCorpus {
    fn sentence_count(&self) -> usize {
        self.documents.row_count()
    }

    fn iter_words(&self, sentence_index: usize) -> impl Iterator<Item = Word<'_>> {
        self.documents.row(sentence_index).iter().map(|&id| self.surface_forms.get(id).into())
    }
}

/// Each string is a sentence whose tokens are delimited by ASCII white space.
impl Sentences for [String] {
    fn sentence_count(&self) -> usize {
        self.len()
    }

    fn iter_words(&self, sentence_index: usize) -> impl Iterator<Item = Word<'_>> {
        split_words(&self[sentence_index], 0..self[sentence_index].len())
    }
}

/// The score of one sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// The summed log probability of the in-vocabulary words and `</s>`.
    pub known_log_probability: f64,
    /// The summed log probability of the other words, each scored as `<unk>`. Zero if the model has no
    /// `<unk>`.
    pub unknown_log_probability: f64,
    /// The number of words, plus one for `</s>`.
    pub token_count: u32,
    pub unknown_count: u32,
}

impl Score {
    /// Returns the log probability of the whole sentence.
    pub fn log_probability(&self) -> f64 {
        self.known_log_probability + self.unknown_log_probability
    }
}

impl Model {
    /// Scores each of `sentences` between `<s>` and `</s>`, on all threads of the current pool.
    pub fn score(&self, sentences: &(impl Sentences + ?Sized)) -> Result<Vec<Score>, ReservedTokenError> {
        self.score_with_correction(sentences, |_, _| 0.0)
    }

    /// Scores `sentences`, adding `correction(longest listed history, word)` to each word's log probability.
    pub(crate) fn score_with_correction(
        &self,
        sentences: &(impl Sentences + ?Sized),
        correction: impl Fn(NodeId, u32) -> f64 + Sync,
    ) -> Result<Vec<Score>, ReservedTokenError> {
        let count = sentences.sentence_count();
        let chunk_size = (count / (4 * rayon::current_num_threads())).clamp(1, MAX_SENTENCES_PER_TASK);
        let score_from =
            |first: usize| self.score_chunk(sentences, first..count.min(first + chunk_size), &correction);
        let chunks: Vec<_> = (0..count).into_par_iter().step_by(chunk_size).map(score_from).collect();
        Ok(chunks.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn score_chunk(
        &self,
        sentences: &(impl Sentences + ?Sized),
        chunk: Range<usize>,
        correction: impl Fn(NodeId, u32) -> f64,
    ) -> Result<Vec<Score>, ReservedTokenError> {
        let (mut words, mut ranges) = (Vec::new(), Vec::new());
        for sentence_index in chunk {
            words.extend([None, Some(self.start_id)]);
            let first = words.len();
            for word in sentences.iter_words(sentence_index) {
                let id = self.find_word(word);
                // A model with upper-case markers has no ids for the lower-case ones.
                let may_be_marker = id.is_none_or(|id| id == self.start_id || id == self.end_id);
                if may_be_marker && [START_MARKER, END_MARKER].contains(&word.as_str()) {
                    return Err(ReservedTokenError { sentence_index, token: word.as_str().into() });
                }
                words.push(id.or(self.unknown_id));
            }
            words.push(Some(self.end_id));
            ranges.push(first..words.len());
        }
        let predictions = self.predict_sequence(&words);
        let score_sentence = |range: Range<usize>| {
            let mut score = Score { token_count: range.len() as u32, ..Score::default() };
            for (&word, &(history, log_probability)) in words[range.clone()].iter().zip(&predictions[range]) {
                let is_known = word != self.unknown_id;
                score.unknown_count += u32::from(!is_known);
                let Some(word) = word else { continue };
                let sum = if is_known {
                    &mut score.known_log_probability
                } else {
                    &mut score.unknown_log_probability
                };
                *sum += (correction(history, word) + log_probability).max(LOG_ZERO.into());
            }
            score
        };
        Ok(ranges.into_iter().map(score_sentence).collect())
    }
}
