//! Counts and likelihood of topic assignments without a sampler, as for a state in MALLET's format.

use crosstopic_sparse::CsrMatrix;

use super::dirichlet::{DirichletMultinomial, Histogram};
use crate::corpus::{Language, count_tuples};

/// The sufficient statistics of one assignment of topics to the tokens of a corpus.
#[derive(Clone, Debug)]
pub struct AssignmentCounts {
    /// `m_gk`, a tuples x topics matrix.
    pub tuple_topic_counts: CsrMatrix,
    /// `n_lwk`, a words x topics matrix for each language.
    pub word_topic_counts: Vec<CsrMatrix>,
}

impl AssignmentCounts {
    /// `assignments` has, for each language of `corpus`, the topic of each token in text order.
    pub fn new(corpus: &[Language], assignments: &[Vec<u16>]) -> Self {
        let languages = corpus.iter().zip(assignments);
        let tuple_topics = languages.clone().flat_map(|(language, topics)| {
            let tuples = language.iter().flat_map(|(tuple, words)| std::iter::repeat_n(tuple, words.len()));
            tuples.zip(topics.iter().copied())
        });
        let count_word_topics = |(language, topics): (&Language, &Vec<u16>)| {
            let words = language.documents.values.iter().map(|&word| word as usize);
            count_pairs(language.vocabulary_size, words.zip(topics.iter().copied()))
        };
        Self {
            tuple_topic_counts: count_pairs(count_tuples(corpus), tuple_topics),
            word_topic_counts: languages.map(count_word_topics).collect(),
        }
    }

    /// Returns `log p(words, topics | alpha, beta)`, as [`Sampler`](super::Sampler::log_likelihood) defines
    /// it. `alpha` has a value for each topic and `beta` one for each language.
    pub fn log_likelihood(&self, alpha: &[f64], beta: &[f64]) -> f64 {
        let mut tuple_lengths = vec![0; self.tuple_topic_counts.row_count()];
        let mut cells = vec![Histogram::default(); alpha.len()];
        for (tuple, topic, count) in self.tuple_topic_counts.entries() {
            tuple_lengths[tuple] += count as u32;
            cells[topic].add(count as u32);
        }
        let topic_term = DirichletMultinomial::asymmetric(tuple_lengths.into_iter().collect(), cells);

        let word_terms = self.word_topic_counts.iter().zip(beta).map(|(counts, &beta)| {
            let mut topic_totals = vec![0; alpha.len()];
            counts.entries().for_each(|(_, topic, count)| topic_totals[topic] += count as u32);
            let cells = counts.values.iter().map(|&count| count as u32).collect();
            DirichletMultinomial::symmetric(topic_totals.into_iter().collect(), cells, counts.row_count())
                .log_likelihood(&[beta])
        });
        topic_term.log_likelihood(alpha) + word_terms.sum::<f64>()
    }
}

/// Returns a matrix with the number of occurrences of each (row, topic) pair.
fn count_pairs(row_count: usize, pairs: impl Iterator<Item = (usize, u16)> + Clone) -> CsrMatrix {
    // A counting sort by row needs only two bytes per pair.
    let mut offsets = vec![0; row_count + 1];
    pairs.clone().for_each(|(row, _)| offsets[row + 1] += 1);
    (0..row_count).for_each(|row| offsets[row + 1] += offsets[row]);
    let (mut topics, mut cursors) = (vec![0; offsets[row_count]], offsets.clone());
    for (row, topic) in pairs {
        topics[cursors[row]] = topic;
        cursors[row] += 1;
    }

    let mut counts = CsrMatrix::default();
    for &[start, end] in offsets.array_windows() {
        let row = &mut topics[start..end];
        row.sort_unstable();
        row.chunk_by(u16::eq).for_each(|run| counts.push(run[0].into(), run.len() as f32));
        counts.end_row();
    }
    counts
}
