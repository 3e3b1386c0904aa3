//! Dictionaries, pivot composition and translation tables against hand calculations.

use crosstopic_lexicon::TermCounts;
use crosstopic_lexicon::dictionary::{Dictionary, DictionaryLanguage, DictionarySet, EncodedDictionary};
use crosstopic_lexicon::pivot::compose_dictionaries;
use crosstopic_lexicon::word_pairs::prune_word_pairs;
use crosstopic_lexicon::word_pairs::{Coverage, WordPairSources, compute_coverage};
use crosstopic_sparse::{CsrMatrix, RaggedArray};

/// Terms 0 and 1 are in the vocabulary, term 2 is a rare corpus term, and term 3 is only in a dictionary.
const TERM_COUNTS: TermCounts = TermCounts { vocabulary: 2, corpus: 3, total: 4 };

fn build_matrix(row_count: usize, entries: &[(usize, usize, f32)]) -> CsrMatrix {
    CsrMatrix::from_entries(row_count, entries.iter().copied(), f32::max)
}

/// Encodes `dictionaries` among three languages. Phrases 0 to 3 are those terms, 4 has two terms, 5 has
/// three.
fn encode_pair(dictionaries: &[Dictionary], pair: [usize; 2]) -> Option<EncodedDictionary> {
    let phrases: RaggedArray =
        [vec![0], vec![1], vec![2], vec![3], vec![0, 1], vec![0, 1, 2]].into_iter().collect();
    let language = DictionaryLanguage { phrases: phrases.view(), term_counts: TERM_COUNTS };
    DictionarySet::new(&[language; 3], dictionaries).encode(pair)
}

#[test]
fn a_dictionary_keeps_words_and_two_word_phrases_with_a_positive_weight() {
    let entries = [[0, 1], [1, 4], [3, 2], [2, 5], [4, 4], [2, 2], [0, 1]];
    let dictionary =
        Dictionary { languages: [0, 1], entries: &entries, weights: &[1.0, 4.0, 2.0, 4.0, 4.0, 0.0, 3.0] };
    let pairs = build_matrix(4, &[(0, 1, 0.75), (1, 0, 0.25), (1, 1, 0.25), (3, 2, 0.5)]);
    assert_eq!(encode_pair(&[dictionary], [1, 0]).unwrap().pairs, pairs.transposed(4));
    let expected = EncodedDictionary { pairs, entry_count: 7, used_entry_count: 3, pivots: vec![] };
    assert_eq!(encode_pair(&[dictionary], [0, 1]), Some(expected));
    assert_eq!(encode_pair(&[dictionary], [0, 2]), None);
}

#[test]
fn dictionaries_are_composed_over_corpus_terms() {
    let dictionaries = [
        Dictionary { languages: [1, 0], entries: &[[3, 0], [3, 3]], weights: &[0.5, 1.0] },
        Dictionary { languages: [1, 2], entries: &[[3, 1], [3, 2], [3, 3]], weights: &[0.5, 1.0, 1.0] },
    ];
    let pairs = build_matrix(4, &[(0, 1, 0.25), (0, 2, 0.5)]);
    let expected = EncodedDictionary { pairs, entry_count: 2, used_entry_count: 1, pivots: vec![1] };
    assert_eq!(encode_pair(&dictionaries, [0, 2]), Some(expected));
}

#[test]
fn a_pivot_word_with_more_than_100_pairs_is_skipped() {
    let count_pairs = |source_count: usize| {
        let to_pivot =
            CsrMatrix::from_entries(source_count, (0..source_count).map(|row| (row, 0, 1.0)), f32::max);
        let from_pivot = CsrMatrix::from_entries(1, (0..10).map(|column| (0, column, 1.0)), f32::max);
        compose_dictionaries(to_pivot.view(), from_pivot.view()).values.len()
    };
    assert_eq!([count_pairs(10), count_pairs(11)], [100, 0]);
}

#[test]
fn a_pair_is_pruned_only_if_it_is_negligible_for_both_terms() {
    let pairs = build_matrix(2, &[(0, 0, 100.0), (0, 1, 1.0), (0, 2, 1.0), (1, 1, 100.0)]);
    let expected = build_matrix(2, &[(0, 0, 100.0), (0, 2, 1.0), (1, 1, 100.0)]);
    assert_eq!(prune_word_pairs(pairs.view(), 3), expected);
}

#[test]
fn the_translation_table_sums_the_normalized_dictionary_and_the_other_sources() {
    let dictionary = build_matrix(4, &[(0, 0, 1.0), (0, 1, 1.0), (3, 2, 1.0)]);
    let (identical, induced) =
        (build_matrix(3, &[(0, 0, 1.0)]), build_matrix(3, &[(0, 1, 2.0), (2, 2, 0.5)]));
    let sources = WordPairSources {
        term_counts: [TERM_COUNTS; 2],
        dictionary: Some(dictionary.view()),
        identical: Some(identical.view()),
        induced: Some(induced.view()),
    };
    let corpus_entries = [(0, 0, 0.75 + 1.0), (0, 1, 0.75 + 2.0), (2, 2, 0.5)];
    assert_eq!(sources.build_corpus_translation_table(), build_matrix(3, &corpus_entries));
    assert_eq!(
        sources.build_translation_table(),
        build_matrix(4, &[&corpus_entries[..], &[(3, 2, 0.2)]].concat())
    );
}

#[test]
fn an_induced_pair_is_confident_if_it_is_frequent_and_dominant() {
    let induced = build_matrix(3, &[(0, 0, 9.0), (0, 1, 2.0), (1, 1, 0.9), (2, 2, 5.0)]);
    let sources = WordPairSources {
        term_counts: [TERM_COUNTS; 2],
        dictionary: None,
        identical: None,
        induced: Some(induced.view()),
    };
    assert_eq!(sources.select_confident_pairs(), build_matrix(2, &[(0, 0, 1.0)]));
}

#[test]
fn coverage_counts_only_pairs_within_both_vocabularies() {
    let pairs = build_matrix(3, &[(0, 1, 1.0), (1, 2, 1.0), (2, 0, 1.0)]);
    let coverage = compute_coverage(pairs.view(), [2, 2], [&[0, 1, 1, 1], &[0, 1]]);
    assert_eq!(coverage, Coverage { pair_count: 1, token_fractions: [0.25, 0.5] });
}
