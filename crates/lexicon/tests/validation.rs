//! The tests of supervision, on corpora whose translations are known. Word `w` translates to word `w`.

use crosstopic_lexicon::Link;
use crosstopic_lexicon::validation::links::LinkSample;
use crosstopic_lexicon::validation::word_pairs::WordPairSample;
use crosstopic_sparse::{CsrMatrix, RaggedArray};
use fastrand::Rng;

const THEME_COUNT: u32 = 10;
const VOCABULARY_SIZE: u32 = 200;

/// Word `w` belongs to theme `w % THEME_COUNT`, and each document has one theme.
fn generate_documents(document_count: usize, seed: u64) -> RaggedArray {
    let mut random = Rng::with_seed(seed);
    let mut generate = |_| {
        let (theme, length) = (random.u32(..THEME_COUNT), random.usize(5..20));
        Vec::from_iter((0..length).map(|_| theme + THEME_COUNT * random.u32(..VOCABULARY_SIZE / THEME_COUNT)))
    };
    (0..document_count).map(&mut generate).collect()
}

fn create_pairs(translations: impl Iterator<Item = u32> + Clone) -> CsrMatrix {
    let entries = translations.enumerate().map(|(word, translation)| (word, translation as usize, 1.0));
    CsrMatrix::from_entries(VOCABULARY_SIZE as usize, entries, f32::max)
}

fn create_word_sample(translations: &[u32]) -> WordPairSample {
    let documents = [1, 2].map(|seed| generate_documents(300, seed));
    let pairs = create_pairs(translations.iter().copied());
    WordPairSample::new(documents.each_ref().map(RaggedArray::view), [VOCABULARY_SIZE as usize; 2], pairs)
}

#[test]
fn correct_links_are_distinguished_from_shifted_and_reversed_links() {
    let documents = generate_documents(1000, 1);
    let compute_statistics = |get_partner: fn(u32) -> u32| {
        let links: Vec<Link> = (2..998).map(|document| [document, get_partner(document)]).collect();
        LinkSample::new([documents.view(); 2], &links, CsrMatrix::default()).compute_statistics()[0]
    };
    let correct = compute_statistics(|document| document);
    assert!((correct.correlation - 1.0).abs() < 1e-4, "{correct:?}");
    assert!(correct.margin > 100.0 && correct.reversal_margin > 100.0, "{correct:?}");
    let shifted = compute_statistics(|document| document - 2);
    assert!(shifted.offset == 2 && shifted.margin < -100.0, "{shifted:?}");
    let reversed = compute_statistics(|document| 999 - document);
    assert!(reversed.reversal_margin < -100.0 && reversed.margin < 3.0, "{reversed:?}");
}

#[test]
fn shared_words_confirm_links_between_documents_that_have_nothing_else_in_common() {
    let documents: RaggedArray = (0..50).map(|word| [word]).collect();
    let links: Vec<Link> = (0..50).map(|document| [document; 2]).collect();
    let compute_margin =
        |pairs| LinkSample::new([documents.view(); 2], &links, pairs).compute_statistics()[0].margin;
    assert_eq!(compute_margin(CsrMatrix::default()), 0.0);
    // The centered identity matrix has a trace of `n - 1` and a norm of `sqrt(n - 1)`.
    assert!((compute_margin(create_pairs(0..50)) - 49.0).abs() < 1e-3);
}

#[test]
fn shuffled_word_pairs_score_like_a_standard_normal_variable() {
    let mut translations = Vec::from_iter(0..VOCABULARY_SIZE);
    let correct = create_word_sample(&translations).compute_statistics();
    assert!(correct.context_score > 100.0 && correct.attainable_score > 100.0, "{correct:?}");

    let mut random = Rng::with_seed(3);
    let scores = Vec::from_iter((0..100).map(|_| {
        random.shuffle(&mut translations);
        create_word_sample(&translations).compute_statistics().context_score
    }));
    let (mean, mean_square) =
        (scores.iter().sum::<f64>() / 100.0, scores.iter().map(|z| z * z).sum::<f64>() / 100.0);
    assert!(mean.abs() < 0.3 && (0.6..1.5).contains(&mean_square), "{mean} {mean_square}");
}

#[test]
fn only_the_pairs_that_join_different_themes_disagree() {
    let mut translations = Vec::from_iter(0..VOCABULARY_SIZE);
    translations.swap(3, 4);
    let agreements = create_word_sample(&translations).compare_pairs();
    let mut false_friends =
        Vec::from_iter(agreements.iter().filter(|pair| pair.context_score < 1.0).map(|pair| pair.words));
    false_friends.sort_unstable();
    assert_eq!((agreements.len(), false_friends), (200, vec![[3, 4], [4, 3]]));
}
