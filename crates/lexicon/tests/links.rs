//! Link mining on a corpus whose translations are known.

use std::cell::Cell;

use crosstopic_lexicon::TermCounts;
use crosstopic_lexicon::anchors::sample_anchors;
use crosstopic_lexicon::induction::{Cancelled, InductionInput, induce_lexicon};
use crosstopic_sparse::{CsrMatrix, RaggedArray};
use fastrand::Rng;

const VOCABULARY_SIZE: usize = 400;
const DOCUMENT_COUNT: u32 = 300;

fn generate_documents(seed: u64) -> RaggedArray {
    let mut random = Rng::with_seed(seed);
    let mut generate =
        |_| (0..random.usize(15..30)).map(|_| random.u32(..VOCABULARY_SIZE as u32)).collect::<Vec<_>>();
    (0..DOCUMENT_COUNT).map(&mut generate).collect()
}

/// Every word translates to the word with the same id, but the dictionary has only the even ids.
fn create_input(documents: [RaggedArray; 2]) -> InductionInput {
    let known_pairs = (0..VOCABULARY_SIZE).step_by(2).map(|word| (word, word, 1.0));
    InductionInput {
        init_lexicon: None,
        documents,
        term_counts: [TermCounts {
            vocabulary: VOCABULARY_SIZE,
            corpus: VOCABULARY_SIZE,
            total: VOCABULARY_SIZE,
        }; 2],
        id_links: Vec::new(),
        document_links: None,
        dictionary: Some(CsrMatrix::from_entries(VOCABULARY_SIZE, known_pairs, f32::max)),
        identical_pairs: None,
        mines_links: true,
        budget: usize::MAX,
    }
}

#[test]
fn mining_finds_the_translations_and_induces_the_rest_of_the_lexicon() {
    let input = create_input([generate_documents(1), generate_documents(1)]);
    let lexicon = induce_lexicon(&input, || false).unwrap().unwrap();
    assert!(lexicon.links.iter().all(|[first, second]| first == second));
    assert_eq!(lexicon.mined_link_count, DOCUMENT_COUNT as usize);
    let find_best = |word| lexicon.pairs.row(word).max_by(|a, b| a.1.total_cmp(&b.1)).map(|entry| entry.0);
    assert!((0..VOCABULARY_SIZE).all(|word| find_best(word) == Some(word)));
}

#[test]
fn mining_finds_nothing_in_unrelated_documents() {
    assert_eq!(
        induce_lexicon(&create_input([generate_documents(1), generate_documents(2)]), || false),
        Ok(None)
    );
}

#[test]
fn supplied_links_are_the_id_links_and_the_strong_document_links() {
    let input = InductionInput {
        id_links: vec![[7, 7]],
        document_links: Some(CsrMatrix::from_entries(3, [(1, 1, 0.4), (2, 2, 0.5)].into_iter(), f32::max)),
        mines_links: false,
        ..create_input([generate_documents(1), generate_documents(1)])
    };
    assert_eq!(induce_lexicon(&input, || false).unwrap().unwrap().links, [[7, 7], [2, 2]]);
}

#[test]
fn induction_stops_at_the_first_check_that_reports_cancellation() {
    let input = create_input([generate_documents(1), generate_documents(1)]);
    for limit in 1..=6 {
        let check_count = Cell::new(0);
        let is_cancelled = || check_count.replace(check_count.get() + 1) + 1 >= limit;
        assert_eq!(induce_lexicon(&input, is_cancelled), Err(Cancelled));
        assert_eq!(check_count.get(), limit);
    }
}

#[test]
fn anchors_have_no_word_order_and_no_unique_terms() {
    let documents: RaggedArray = [vec![2, 1, 0, 2], vec![0, 2]].into_iter().collect();
    assert_eq!(
        sample_anchors(documents.view(), &[2, 1, 2]),
        [vec![0, 2, 2], vec![0, 2]].into_iter().collect()
    );
}
