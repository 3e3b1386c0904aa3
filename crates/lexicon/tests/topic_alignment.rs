//! Topic alignment scores against hand calculations. Word `w` belongs to topic `w % 3`.

use crosstopic_lexicon::Link;
use crosstopic_lexicon::topic_alignment::{
    AlignmentSample, AlignmentScores, Evidence, LanguagePair, LanguageTopics,
};
use crosstopic_sparse::{CsrMatrix, RaggedArray};

const TOPIC_COUNT: usize = 3;
const WORD_COUNT: u32 = 30;

/// Returns the fraction of each document's tokens in each topic.
fn infer_proportions(documents: &RaggedArray) -> Vec<f64> {
    let compute_fraction = |tokens: &[u32], topic| {
        tokens.iter().filter(|&&word| word % 3 == topic).count() as f64 / tokens.len() as f64
    };
    documents.iter().flat_map(|tokens| [0, 1, 2].map(|topic| compute_fraction(tokens, topic))).collect()
}

/// Document `i` has all the words of topic `i % 3`.
fn create_documents(document_count: u32) -> RaggedArray {
    (0..document_count).map(|document| (document % 3..WORD_COUNT).step_by(3)).collect()
}

fn score_pair(documents: &RaggedArray, links: &[Link], translate: Option<fn(u32) -> u32>) -> AlignmentScores {
    let create_matrix = |get_column: fn(u32) -> u32, value| {
        let entries = (0..WORD_COUNT).map(move |word| (word as usize, get_column(word) as usize, value));
        CsrMatrix::from_entries(WORD_COUNT as usize, entries, f32::max)
    };
    let translations = translate.map(|translate| create_matrix(translate, 1.0));
    let pair = LanguagePair {
        languages: [0, 1],
        links,
        is_parallel: false,
        translations: translations.as_ref().map(CsrMatrix::view),
    };
    let sample = AlignmentSample::new(&[documents.view(); 2], &[pair], TOPIC_COUNT);
    let topics =
        [(); 2].map(|()| Some(LanguageTopics { counts: create_matrix(|word| word % 3, 20.0), beta: 1e-9 }));
    sample.score(&topics, &[0.0; TOPIC_COUNT], |_, documents| Some(infer_proportions(documents))).unwrap()
}

/// Keeps an index in topic 0, and exchanges topics 1 and 2.
fn swap_last_topics(index: u32) -> u32 {
    index - index % 3 + [0, 2, 1][index as usize % 3]
}

fn assert_scores(result: &AlignmentScores, expected_evidence: Evidence, expected_scores: [f64; TOPIC_COUNT]) {
    let pair = result.pairs[0].as_ref().unwrap();
    assert_eq!(pair.evidence, expected_evidence);
    assert!(
        pair.scores.iter().zip(expected_scores).all(|(score, expected)| (score - expected).abs() < 1e-5),
        "{pair:?}"
    );
}

#[test]
fn word_pairs_give_the_correlation_of_contexts() {
    let result = score_pair(&create_documents(12), &[], Some(swap_last_topics));
    assert_scores(&result, Evidence::Lexicon, [1.0, 0.0, 0.0]);
    assert!((result.pairs[0].as_ref().unwrap().null_deviation - 1.0 / 29f64.sqrt()).abs() < 1e-6);
    assert!(result.mean_proportions.iter().flatten().flatten().all(|share| (share - 1.0 / 3.0).abs() < 1e-9));
}

#[test]
fn a_word_is_not_part_of_its_own_context() {
    let documents: RaggedArray = (0..WORD_COUNT).map(|word| [word; 5]).collect();
    assert_scores(&score_pair(&documents, &[], Some(|word| word)), Evidence::Lexicon, [0.0; TOPIC_COUNT]);
}

#[test]
fn a_document_is_not_compared_with_the_one_that_it_is_linked_to() {
    // Each word is in one document, so only that document's link could confirm its translation.
    let documents: RaggedArray =
        (0..WORD_COUNT).filter(|word| word % 6 < 3).map(|word| [word, word + 3]).collect();
    let links = Vec::from_iter((0..15).map(|document| [document; 2]));
    assert_scores(&score_pair(&documents, &[], Some(|word| word)), Evidence::Lexicon, [1.0; TOPIC_COUNT]);
    assert_eq!(
        score_pair(&documents, &links, Some(|word| word)).pairs[0].as_ref().unwrap().evidence,
        Evidence::Links
    );
}

#[test]
fn without_word_pairs_ten_links_give_the_correlation_of_topic_proportions() {
    let links = Vec::from_iter((0..12).map(|document| [document, swap_last_topics(document)]));
    assert_scores(&score_pair(&create_documents(12), &links, None), Evidence::Links, [1.0, 0.0, 0.0]);
    assert_eq!(score_pair(&create_documents(12), &links[..9], None).pairs, [None]);
}
