//! Tests of the sampler against results computed independently from its topic assignments.

mod enumeration;
mod invariants;
mod seeds;
mod weights;

use super::*;
use crate::corpus::{Language, count_tuples};
use crate::supported_levels;
use crate::table::Row;

/// The vocabulary size of each language of [`generate_corpus`].
const VOCABULARY_SIZE: usize = 530;

/// Each document is a tuple id and its word ids.
fn build_language(vocabulary_size: usize, documents: &[(u32, &[u32])]) -> Language {
    Language {
        vocabulary_size,
        documents: documents.iter().map(|(_, words)| words.iter().copied()).collect(),
        tuples: documents.iter().map(|&(tuple, _)| tuple).collect(),
    }
}

fn build_settings(topic_count: usize, kernel: Kernel, partition_count: usize) -> Settings {
    let (kernel, partition_count) = (Some(kernel), Some(partition_count));
    Settings { topic_count, alpha: 0.1, beta: 0.01, seed: 1, kernel, partition_count, level: Level::new() }
}

fn run_sweeps(sampler: &mut Sampler, sweep_count: usize) {
    for _ in 0..sweep_count {
        sampler.sweep();
    }
}

/// Generates two languages of linked documents. Each tuple mixes two of ten themes, and every fifth has
/// no document in the second language.
fn generate_corpus(seed: u64, tuple_count: u32, mean_length: usize) -> Vec<Language> {
    let mut random = Random::keyed(seed, []);
    let themes: Vec<_> = (0..tuple_count).map(|_| [random.next_below(10), random.next_below(10)]).collect();
    let mut generate_language = |index: u32| {
        let tuples: Vec<u32> = (0..tuple_count).filter(|tuple| index == 0 || tuple % 5 != 0).collect();
        let generate_document = |&tuple: &u32| -> Vec<u32> {
            let length = random.next_below(2 * mean_length);
            let generate_word = |_| {
                let limit = 1 + random.next_below(80);
                (50 * themes[tuple as usize][random.next_below(2)] + random.next_below(limit)) as u32
            };
            (0..length).map(generate_word).collect()
        };
        let documents = tuples.iter().map(generate_document).collect();
        Language { vocabulary_size: VOCABULARY_SIZE, documents, tuples }
    };
    vec![generate_language(0), generate_language(1)]
}

fn build_matrix(rows: impl IntoIterator<Item = Vec<(usize, f32)>>) -> CsrMatrix {
    let mut matrix = CsrMatrix::default();
    for row in rows {
        row.into_iter().for_each(|(column, value)| matrix.push(column, value));
        matrix.end_row();
    }
    matrix
}

/// Builds transfers for a generated corpus: C-BiLDA, up to two soft links per document, and up to three
/// translations per word. Every fourth word has no translation.
fn build_all_transfers(corpus: &[Language]) -> Transfers {
    let tuple_count = count_tuples(corpus);
    let list_links =
        |document: usize| (0..document % 3).map(|i| ((document * 7 + i) % tuple_count, 0.4)).collect();
    let list_translations = |word: usize| {
        (word..VOCABULARY_SIZE).take(word % 4).map(|target| (target, [1.0, 0.3][target % 2])).collect()
    };
    let pairs = build_matrix((0..VOCABULARY_SIZE).map(list_translations));
    Transfers {
        chi: Some(2.0),
        soft_links: corpus
            .iter()
            .map(|language| build_matrix((0..language.tuples.len()).map(list_links)))
            .collect(),
        word_pairs: vec![WordPairs { languages: [0, 1], pairs }],
        ..Transfers::default()
    }
}

/// All counts of the model, recomputed naively from the topic assignments.
struct ReferenceCounts {
    /// Indexed by tuple and topic.
    tuples: Vec<Vec<f64>>,
    /// Indexed by language, topic and word.
    words: Vec<Vec<Vec<f64>>>,
}

impl ReferenceCounts {
    fn new(corpus: &[Language], topic_count: usize, assignments: &[Vec<u16>]) -> Self {
        let mut tuples = vec![vec![0.0; topic_count]; count_tuples(corpus)];
        let mut words: Vec<_> =
            corpus.iter().map(|language| vec![vec![0.0; language.vocabulary_size]; topic_count]).collect();
        for (index, language) in corpus.iter().enumerate() {
            let tokens =
                language.iter().flat_map(|(tuple, words)| words.iter().map(move |&word| (tuple, word)));
            for ((tuple, word), &topic) in tokens.zip(&assignments[index]) {
                tuples[tuple][usize::from(topic)] += 1.0;
                words[index][usize::from(topic)][word as usize] += 1.0;
            }
        }
        Self { tuples, words }
    }

    fn from_sampler(sampler: &Sampler, corpus: &[Language]) -> Self {
        Self::new(corpus, sampler.alpha.len(), &sampler.assignments(corpus))
    }

    fn log_joint(&self, alpha: &[f64], beta: &[f64]) -> f64 {
        let topic_term: f64 = self.tuples.iter().map(|counts| log_dirichlet_multinomial(counts, alpha)).sum();
        let compute_word_term = |(topics, &beta): (&Vec<Vec<f64>>, &f64)| -> f64 {
            topics.iter().map(|counts| log_dirichlet_multinomial(counts, &vec![beta; counts.len()])).sum()
        };
        topic_term + self.words.iter().zip(beta).map(compute_word_term).sum::<f64>()
    }
}

fn log_dirichlet_multinomial(counts: &[f64], prior: &[f64]) -> f64 {
    let (total, concentration): (f64, f64) = (counts.iter().sum(), prior.iter().sum());
    let cells: f64 = counts.iter().zip(prior).map(|(n, a)| libm::lgamma(n + a) - libm::lgamma(*a)).sum();
    libm::lgamma(concentration) - libm::lgamma(concentration + total) + cells
}
