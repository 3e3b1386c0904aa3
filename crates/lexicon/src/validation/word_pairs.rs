//! A test of whether paired words are used alike: whether two words that occur in the same documents have
//! translations that occur in the same documents. It needs no linked documents.

use std::cmp::Reverse;
use std::collections::HashSet;

use crosstopic_retrieval::vectors::count_document_frequencies;
use crosstopic_sparse::{CsrMatrix, RaggedArray, RaggedView};

use super::similarity::{GramMatrix, MIN_ITEMS, Similarities, compute_dot_product, standardize_vector};
use crate::sample_documents;

const MAX_SAMPLE_TOKENS: usize = 500_000;
const MAX_DOCUMENT_TOKENS: usize = 1000;
/// The similarity matrices have a row for each of this many frequent pairs.
const MAX_TESTED_PAIRS: usize = 600;
/// A word in one document is equally similar to all of that document's words, whatever it means.
const MIN_TESTED_DOCUMENTS: u32 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct WordPairStatistics {
    /// The number of pairs whose words both occur in the sample.
    pub pair_count: usize,
    /// The z-score of the correlation between the word similarities of the two languages.
    pub context_score: f64,
    /// The same z-score between two halves of one language's documents, as a geometric mean over the
    /// languages. It shows how high the corpus would let correct pairs score.
    pub attainable_score: f64,
    /// The z-score of the correlation between the log document frequencies of paired words.
    pub frequency_score: f64,
}

/// The evidence that the two words of one pair are used alike.
#[derive(Clone, Copy, Debug)]
pub struct PairAgreement {
    pub words: [u32; 2],
    /// The number of sampled documents that contain the rarer word.
    pub document_count: u32,
    /// The z-score of the correlation between the two words' similarities to the other pairs.
    pub context_score: f64,
    /// The smaller of the two words' fractions of their language's tokens.
    pub token_fraction: f64,
}

/// Word pairs, and a sample of the documents of each language.
pub struct WordPairSample {
    documents: [RaggedArray; 2],
    term_counts: [usize; 2],
    pairs: CsrMatrix,
}

impl WordPairSample {
    /// The ids in `documents` must be less than `term_counts`. Pairs with larger ids are ignored.
    pub fn new(documents: [RaggedView; 2], term_counts: [usize; 2], pairs: CsrMatrix) -> Self {
        let copy_sample = |documents: RaggedView| {
            let indices = sample_documents(documents, MAX_SAMPLE_TOKENS, MAX_DOCUMENT_TOKENS);
            indices.map(|index| documents.row(index).iter().copied().take(MAX_DOCUMENT_TOKENS)).collect()
        };
        Self { documents: documents.map(copy_sample), term_counts, pairs }
    }

    /// Tests the pairs as a whole.
    pub fn compute_statistics(&self) -> WordPairStatistics {
        let pairs = self.list_observed_pairs();
        let [first_logs, second_logs] = [0, 1].map(|language| {
            standardize_vector(
                pairs.iter().map(|pair| libm::logf(pair.document_counts[language] as f32)).collect(),
            )
        });
        let frequency_score = compute_dot_product(&first_logs, &second_logs) * (pairs.len() as f64).sqrt();
        let mut statistics =
            WordPairStatistics { pair_count: pairs.len(), frequency_score, ..Default::default() };

        let tested = self.select_tested_pairs(pairs);
        if tested.len() >= MIN_ITEMS {
            let measure_language = |language| {
                let [even, odd] = self.count_cooccurrences(language, &tested);
                let whole = Similarities::from(even.plus(&odd));
                (whole, Similarities::from(even).compute_z_score(&odd.into()).max(0.0))
            };
            let (first, second) = rayon::join(|| measure_language(0), || measure_language(1));
            statistics.context_score = first.0.compute_z_score(&second.0);
            statistics.attainable_score = (first.1 * second.1).sqrt();
        }
        statistics
    }

    /// Tests each of the most frequent pairs against the others.
    pub fn compare_pairs(&self) -> Vec<PairAgreement> {
        let tested = self.select_tested_pairs(self.list_observed_pairs());
        if tested.len() < MIN_ITEMS {
            return Vec::new();
        }
        let measure_language = |language: usize| {
            let [even, odd] = self.count_cooccurrences(language, &tested);
            let tokens = &self.documents[language].values;
            let mut fractions = vec![0.0; self.term_counts[language]];
            tokens.iter().for_each(|&word| fractions[word as usize] += 1.0 / tokens.len() as f64);
            (Similarities::from(even.plus(&odd)), fractions)
        };
        let ((first, first_fractions), (second, second_fractions)) =
            rayon::join(|| measure_language(0), || measure_language(1));
        let compare =
            |(index, &ObservedPair { words, document_counts }): (usize, &ObservedPair)| PairAgreement {
                words,
                document_count: document_counts[0].min(document_counts[1]),
                context_score: first.compute_item_z_score(&second, index),
                token_fraction: f64::min(
                    first_fractions[words[0] as usize],
                    second_fractions[words[1] as usize],
                ),
            };
        tested.iter().enumerate().map(compare).collect()
    }

    fn list_observed_pairs(&self) -> Vec<ObservedPair> {
        let [first, second] = [0, 1].map(|language| {
            count_document_frequencies(self.documents[language].view(), self.term_counts[language])
        });
        let observe = |(a, b, _): (usize, usize, f32)| {
            let document_counts = [*first.get(a)?, *second.get(b)?];
            (!document_counts.contains(&0))
                .then_some(ObservedPair { words: [a as u32, b as u32], document_counts })
        };
        self.pairs.entries().filter_map(observe).collect()
    }

    /// Returns the most frequent pairs that have no word in common, so that they can be permuted.
    fn select_tested_pairs(&self, mut pairs: Vec<ObservedPair>) -> Vec<ObservedPair> {
        pairs.retain(|pair| pair.document_counts.iter().all(|&count| count >= MIN_TESTED_DOCUMENTS));
        // This is the smaller fraction of the documents, times the product of the sample sizes.
        let [first_size, second_size] =
            self.documents.each_ref().map(|documents| documents.row_count() as u64);
        pairs.sort_by_key(|&ObservedPair { document_counts: [first, second], .. }| {
            Reverse((u64::from(first) * second_size).min(u64::from(second) * first_size))
        });
        let [mut first_words, mut second_words] = [HashSet::new(), HashSet::new()];
        let is_disjoint = |&ObservedPair { words: [first, second], .. }: &ObservedPair| {
            !first_words.contains(&first) && second_words.insert(second) && first_words.insert(first)
        };
        pairs.into_iter().filter(is_disjoint).take(MAX_TESTED_PAIRS).collect()
    }

    /// Counts the documents that each two `tested` words share, in two random halves of the sample.
    fn count_cooccurrences(&self, language: usize, tested: &[ObservedPair]) -> [GramMatrix; 2] {
        let mut pair_indices = vec![None; self.term_counts[language]];
        for (index, pair) in (0..).zip(tested) {
            pair_indices[pair.words[language] as usize] = Some(index);
        }
        let mut halves = [(); 2].map(|()| GramMatrix::new(tested.len()));
        let mut random = fastrand::Rng::with_seed(0);
        for tokens in self.documents[language].iter() {
            let mut items: Vec<u32> = tokens.iter().filter_map(|&word| pair_indices[word as usize]).collect();
            items.sort_unstable();
            items.dedup();
            halves[usize::from(random.bool())].add_feature(&items, 1.0);
        }
        halves
    }
}

/// A pair whose words both occur in the sample.
#[derive(Clone, Copy)]
struct ObservedPair {
    words: [u32; 2],
    document_counts: [u32; 2],
}
