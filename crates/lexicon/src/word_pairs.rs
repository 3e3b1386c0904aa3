//! Translation tables that combine every source of word pairs for two languages.

use crosstopic_sparse::{CsrMatrix, CsrView};

use crate::TermCounts;

/// The factor on a dictionary pair for each of its words that is not in the corpus, and so is rarely the
/// intended translation.
const UNSEEN_TERM_DISCOUNT: f64 = 0.2;
/// An induced pair is as reliable as a dictionary pair if it has at least this weight, ...
const MIN_CONFIDENT_WEIGHT: f64 = 1.0;
/// ... and at least this fraction of the total weight of each of its two terms.
const MIN_CONFIDENT_FRACTION: f64 = 0.25;
/// A pair is negligible if it has less than this fraction of the total weight of each of its two terms.
const MIN_STORED_FRACTION: f64 = 0.05;

/// The word pairs of two languages, by origin.
#[derive(Clone, Copy)]
pub struct WordPairSources<'a> {
    pub term_counts: [TermCounts; 2],
    /// The pairs in the user's dictionaries, with weights in (0, 1].
    pub dictionary: Option<CsrView<'a>>,
    /// The pairs with the same stem or surface form in both languages, with weight 1.
    pub identical: Option<CsrView<'a>>,
    /// The pairs estimated from linked documents, weighted by expected count.
    pub induced: Option<CsrView<'a>>,
}

impl WordPairSources<'_> {
    /// Returns the sum of all sources, over all terms. A weight is roughly a number of observations.
    pub fn build_translation_table(self) -> CsrMatrix {
        let dictionary = self.dictionary.map(|pairs| normalize_dictionary(pairs, self.term_counts));
        let sources = [dictionary.as_ref().map(CsrMatrix::view), self.identical, self.induced];
        CsrMatrix::merge_all(self.term_counts[0].total, sources.into_iter().flatten(), |a, b| a + b)
    }

    /// Returns the block of [`Self::build_translation_table`] whose terms both occur in the corpus.
    pub fn build_corpus_translation_table(self) -> CsrMatrix {
        let [first, second] = self.term_counts;
        self.build_translation_table().view().cropped(first.corpus, second.corpus)
    }

    /// Returns the reliable pairs between the two vocabularies, with weights in (0, 1].
    pub fn select_confident_pairs(self) -> CsrMatrix {
        let [first, second] = self.term_counts;
        let induced = self.induced.map(|pairs| {
            let (row_sums, column_sums) = (pairs.row_sums(), pairs.column_sums(second.total));
            pairs.filter_map(|row, column, weight| {
                let threshold = MIN_CONFIDENT_FRACTION * row_sums[row].max(column_sums[column]);
                (f64::from(weight) >= threshold.max(MIN_CONFIDENT_WEIGHT)).then_some(1.0)
            })
        });
        let sources = [self.dictionary, self.identical, induced.as_ref().map(CsrMatrix::view)];
        let union = CsrMatrix::merge_all(first.total, sources.into_iter().flatten(), f32::max);
        union.view().cropped(first.vocabulary, second.vocabulary)
    }
}

/// Returns the `pairs` that are not negligible. A pair that is important to either term stays.
pub fn prune_word_pairs(pairs: CsrView, column_count: usize) -> CsrMatrix {
    let (row_sums, column_sums) = (pairs.row_sums(), pairs.column_sums(column_count));
    pairs.filter_map(|row, column, weight| {
        (f64::from(weight) >= MIN_STORED_FRACTION * row_sums[row].min(column_sums[column])).then_some(weight)
    })
}

/// Discounts the terms that are not in the corpus, then multiplies the weight of each pair `(a, b)` by
/// `0.5 / degree(a) + 0.5 / degree(b)`. A term's degree is the sum of its weights, and at least 1.
fn normalize_dictionary(pairs: CsrView, [first, second]: [TermCounts; 2]) -> CsrMatrix {
    let discount = |term, counts: TermCounts| if term < counts.corpus { 1.0 } else { UNSEEN_TERM_DISCOUNT };
    let discounted = pairs.filter_map(|a, b, weight| {
        Some((f64::from(weight) * discount(a, first) * discount(b, second)) as f32)
    });
    let discounted = discounted.view();
    let (row_sums, column_sums) = (discounted.row_sums(), discounted.column_sums(second.total));
    discounted.filter_map(|a, b, weight| {
        Some((f64::from(weight) * (0.5 / row_sums[a].max(1.0) + 0.5 / column_sums[b].max(1.0))) as f32)
    })
}

/// How much of a corpus a set of word pairs covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coverage {
    /// The number of pairs whose terms are both in the vocabulary.
    pub pair_count: usize,
    /// For each language, the fraction of its tokens whose word is in one of those pairs.
    pub token_fractions: [f64; 2],
}

/// `tokens` holds the word id of every token of each language.
pub fn compute_coverage(pairs: CsrView, vocabulary_sizes: [usize; 2], tokens: [&[u32]; 2]) -> Coverage {
    let pairs = pairs.cropped(vocabulary_sizes[0], vocabulary_sizes[1]);
    let mut is_covered = vocabulary_sizes.map(|size| vec![false; size]);
    for (first, second, _) in pairs.entries() {
        is_covered[0][first] = true;
        is_covered[1][second] = true;
    }
    let token_fractions = [0, 1].map(|language| {
        let covered = tokens[language].iter().filter(|&&word| is_covered[language][word as usize]);
        covered.count() as f64 / tokens[language].len() as f64
    });
    Coverage { pair_count: pairs.values.len(), token_fractions }
}
