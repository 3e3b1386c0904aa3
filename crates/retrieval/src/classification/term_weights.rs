//! Weights of word features for a transfer between languages, estimated without target labels.
//!
//! A translation table overproduces some terms, such as the rare senses of frequent words, and never produces
//! others. An SVM that relies on either kind scores translated documents with a bias. So each term is weighted by
//! the agreement of its relative frequencies in the source and the target languages, after translation:
//!
//! ```text
//! weight = sqrt((min(source, target) + smoothing) / (max(source, target) + smoothing))
//! ```
//!
//! The frequencies are those of the model's corpus. Saved classifiers recompute the weights, so the formulas and
//! constants of this module are part of their format.

use crate::accumulator::Accumulator;
use crate::space::Space;
use crate::vectors::{Direction, Idf, Translations, compute_inverse_norm};

/// The smoothing, as a document frequency in the smallest of the corpora that are compared.
const SMOOTHING_FREQUENCY: f64 = 2.0;
/// The factor for a translation that is in a dictionary but in no document of the model's corpus.
const UNATTESTED_TRANSLATION_FACTOR: f32 = 0.05;

/// The number of documents that are in one language.
#[derive(Clone, Copy, Debug)]
pub struct LanguageCount {
    pub language: usize,
    pub count: u32,
}

/// The languages of a classifier's examples, and those of the documents that it is fitted for.
#[derive(Clone, Debug)]
pub struct Transfer {
    pub source: Vec<LanguageCount>,
    pub target: Vec<LanguageCount>,
    /// Whether the word features have the norm that the weights retain, instead of their full norm. It shifts
    /// the mix of features towards the topics.
    pub reduces_norm: bool,
}

/// The weights of the terms of one language.
pub(super) struct TermWeights {
    by_term: Vec<f32>,
    /// The fraction of a typical `tf*idf` vector's norm that the weights retain, or 1 without `reduces_norm`.
    pub retained_norm: f64,
}

impl TermWeights {
    pub fn new(space: &Space, transfer: &Transfer, language: usize) -> Self {
        let [source, target] =
            [&transfer.source, &transfer.target].map(|counts| compute_frequencies(space, counts, language));
        let languages = transfer.source.iter().chain(&transfer.target);
        let totals = languages.map(|item| sum_document_frequencies(space, item.language));
        let smoothing = SMOOTHING_FREQUENCY / totals.fold(f64::INFINITY, f64::min);
        let compute_weight =
            |(&a, &b): (&f64, &f64)| ((a.min(b) + smoothing) / (a.max(b) + smoothing)).sqrt() as f32;
        let by_term: Vec<f32> = source.iter().zip(&target).map(compute_weight).collect();

        let idf = &space.languages[language].idf;
        let (mut retained, mut total) = (0.0, 0.0);
        for (term, &weight) in (0..).zip(&by_term) {
            let square_sum = f64::from(idf.document_frequency(term)) * f64::from(idf.get(term)).powi(2);
            retained += square_sum * f64::from(weight).powi(2);
            total += square_sum;
        }
        let retained_norm =
            if transfer.reduces_norm && total > 0.0 { (retained / total).sqrt() } else { 1.0 };
        Self { by_term, retained_norm }
    }

    /// Returns the weighted unit `tf*idf` vector of `bag` in the target language of `direction`, which must be the
    /// language of these weights, in ascending order of term.
    pub fn compute_vector(
        &self,
        direction: &Direction,
        bag: &[(u32, f32)],
        sums: &mut Accumulator,
    ) -> Vec<(usize, f32)> {
        sums.reset(self.by_term.len());
        for &(term, tf) in bag {
            visit_translations(direction, self.by_term.len(), term, |translation, probability| {
                sums.add([(translation as u32, [tf * probability, 0.0])]);
            });
        }
        let idf = direction.target;
        let mut vector: Vec<_> = sums
            .iter()
            .map(|(term, [tf, _])| (term as usize, tf * idf.get(term) * self.by_term[term as usize]))
            .collect();
        vector.sort_unstable_by_key(|&(term, _)| term);
        let inverse_norm = compute_inverse_norm(vector.iter().map(|&(_, value)| value));
        vector.iter_mut().for_each(|(_, value)| *value *= inverse_norm);
        vector
    }
}

/// Returns the sum of the document frequencies of `language`, or 1 if it has none.
fn sum_document_frequencies(space: &Space, language: usize) -> f64 {
    let language = &space.languages[language];
    let terms = 0..language.term_count() as u32;
    terms.map(|term| f64::from(language.idf.document_frequency(term))).sum::<f64>().max(1.0)
}

/// Returns the relative frequency of each term of `language` in the translation of a corpus that has `counts`.
fn compute_frequencies(space: &Space, counts: &[LanguageCount], language: usize) -> Vec<f64> {
    let mut frequencies = vec![0.0; space.languages[language].term_count()];
    let document_count: f64 = counts.iter().map(|item| f64::from(item.count)).sum();
    for &LanguageCount { language: source, count } in counts {
        let Some(direction) = space.direction(source, language) else { continue };
        let scale = f64::from(count) / document_count / sum_document_frequencies(space, source);
        let source_terms = &space.languages[source];
        for term in (0..source_terms.term_count() as u32).filter(|&term| source_terms.idf.contains(term)) {
            let frequency = scale * f64::from(source_terms.idf.document_frequency(term));
            visit_translations(&direction, frequencies.len(), term, |translation, probability| {
                frequencies[translation] += frequency * f64::from(probability);
            });
        }
    }
    frequencies
}

/// Calls `visit` with each translation of `term` and its probability. Within a language, a known term is its own.
fn visit_translations(
    direction: &Direction,
    target_term_count: usize,
    term: u32,
    mut visit: impl FnMut(usize, f32),
) {
    match &direction.translations {
        Some(translations) => {
            let iterate_weights = || iterate_translation_weights(translations, direction.target, term);
            let total: f32 = iterate_weights().map(|(_, weight)| weight).sum();
            iterate_weights().for_each(|(translation, weight)| visit(translation, weight / total));
        }
        None if (term as usize) < target_term_count => visit(term as usize, 1.0),
        None => {}
    }
}

fn iterate_translation_weights(
    translations: &Translations,
    target_idf: &Idf,
    term: u32,
) -> impl Iterator<Item = (usize, f32)> {
    translations.row(term).map(|(translation, weight)| {
        let is_attested = target_idf.document_frequency(translation as u32) > 0;
        (translation, if is_attested { weight } else { UNATTESTED_TRANSLATION_FACTOR * weight })
    })
}

#[cfg(test)]
mod tests {
    use crosstopic_sparse::CsrMatrix;

    use super::*;
    use crate::classification::features::tests::create_language;

    /// Creates a space in which term `i` of language 0 translates to term `i` of language 1, if `i < pair_count`.
    fn create_space(frequencies: [&[u32]; 2], pair_count: usize) -> Space {
        let mut table = CsrMatrix::default();
        (0..frequencies[0].len()).for_each(|term| table.push_row((term < pair_count).then_some((term, 1.0))));
        Space::new(
            frequencies.map(|frequencies| create_language(frequencies, 100)).into(),
            vec![([0, 1], table)],
        )
    }

    fn create_transfer(source: usize, target: usize) -> Transfer {
        let [source, target] = [source, target].map(|language| vec![LanguageCount { language, count: 1 }]);
        Transfer { source, target, reduces_norm: true }
    }

    #[test]
    fn weights_fall_for_overproduced_and_untranslatable_terms() {
        let space = create_space([&[30, 8, 62], &[30, 38, 32]], 2);
        let weights = TermWeights::new(&space, &create_transfer(0, 1), 0);
        let expected = [1.0, 10.0 / 40.0, 2.0 / 64.0].map(f32::sqrt);
        assert!(
            weights.by_term.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 1e-6)
        );
    }

    #[test]
    fn weights_are_1_if_and_only_if_the_frequencies_agree() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let frequencies: Vec<u32> = (0..random.usize(2..20)).map(|_| random.u32(1..=50)).collect();
            let doubled: Vec<u32> = frequencies.iter().map(|frequency| 2 * frequency).collect();
            let compute_retained_norm = |pair_count, target| {
                let space = create_space([&frequencies, &doubled], pair_count);
                TermWeights::new(&space, &create_transfer(0, target), 0).retained_norm
            };
            assert!((compute_retained_norm(frequencies.len(), 1) - 1.0).abs() < 1e-6);
            assert!((compute_retained_norm(1, 0) - 1.0).abs() < 1e-6);
            assert!(compute_retained_norm(frequencies.len() - 1, 1) < 0.9999);
        }
    }

    #[test]
    fn a_vector_has_unit_norm_and_prefers_attested_translations() {
        // Term 0 of language 0 translates to both terms of language 1, whose corpus has only the first.
        let table = CsrMatrix { offsets: vec![0, 2], columns: vec![0, 1], values: vec![1.0, 1.0] };
        let space =
            Space::new(vec![create_language(&[9], 9), create_language(&[9, 0], 9)], vec![([0, 1], table)]);
        let weights = TermWeights::new(&space, &create_transfer(1, 0), 1);
        let vector = weights.compute_vector(
            &space.direction(0, 1).unwrap(),
            &[(0, 1.0), (7, 1.0)],
            &mut Accumulator::default(),
        );
        let [(0, attested), (1, unattested)] = vector[..] else { panic!("unexpected vector {vector:?}") };
        assert!((attested.hypot(unattested) - 1.0).abs() < 1e-6);
        assert!(attested > 5.0 * unattested);
    }
}
