//! Word pairs and document links between two languages, from word vectors that share a space.

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use fearless_simd::Level;

use crate::chance::compute_chance_margin;
use crate::dense::DenseMatrix;
use crate::neighbors::{Neighbors, find_neighbors};
use crate::vectors::{DocumentVectors, center_rows};

/// A word is paired with its best match if it is among this many best matches of that word.
const MAX_REVERSE_RANK: usize = 3;
/// With a sentence encoder, a mutual best match that scores this is nearly always a translation.
const CONFIDENT_SCORE: f32 = 0.3;

const LINKS_PER_DOCUMENT: usize = 5;
/// Documents are compared with a sample of the other language's, so as to score about this many pairs, ...
const MAX_DOCUMENT_PAIRS: usize = 100_000_000;
/// ... but with at least this many.
const MIN_CANDIDATE_DOCUMENTS: usize = 2000;

pub struct EmbeddedLanguage {
    /// A row for each of the most frequent words, by id. The row of a word without a vector is zero.
    pub word_vectors: DenseMatrix,
    /// The word ids of each document. Without documents, no links are induced.
    pub documents: RaggedArray,
    pub document_frequencies: Vec<u32>,
}

#[derive(Debug, PartialEq)]
pub struct InducedSupervision {
    /// The pairs of words that are probably translations, each with weight 1.
    pub word_pairs: CsrMatrix,
    /// For each language, a row for each word with its nearest words in the other. A full row sums to 1.
    pub word_neighbors: [CsrMatrix; 2],
    /// The links from each document of either language to the most similar ones of the other.
    pub document_links: CsrMatrix,
    /// The mutual best matches whose CSLS is confident. They are few if the vectors do not align the languages.
    pub confident_matches: CsrMatrix,
    /// The z-score by which frequent words are nearer to the other language than random directions are.
    pub chance_margin: f64,
}

/// Returns `None` if `is_cancelled` returned true. The word vectors of both languages must have the same length.
pub fn induce_supervision(
    mut languages: [EmbeddedLanguage; 2],
    level: Level,
    is_cancelled: &dyn Fn() -> bool,
) -> Option<InducedSupervision> {
    languages.iter_mut().for_each(|language| center_rows(&mut language.word_vectors));
    let [first, second] = &languages;
    let words = find_neighbors([&first.word_vectors, &second.word_vectors], usize::MAX, level, is_cancelled)?;

    let [first_documents, second_documents] = languages.each_ref().map(|language| {
        DocumentVectors::new(&language.word_vectors, &language.documents, &language.document_frequencies)
    });
    let document_count = first.documents.row_count() + second.documents.row_count();
    let max_candidates = MIN_CANDIDATE_DOCUMENTS.max(MAX_DOCUMENT_PAIRS / document_count.max(1));
    let documents =
        find_neighbors([&first_documents, &second_documents], max_candidates, level, is_cancelled)?;

    let matches = find_mutual_matches(&words);
    Some(InducedSupervision {
        word_pairs: select_word_pairs(&words, compute_min_score(&matches)),
        word_neighbors: words.each_ref().map(|lists| to_matrix(lists)),
        document_links: collect_pairs(&documents, LINKS_PER_DOCUMENT, |_, _, _| true),
        chance_margin: compute_chance_margin(&first.word_vectors, &second.word_vectors, level),
        confident_matches: matches
            .view()
            .filter_map(|_, _, score| (score >= CONFIDENT_SCORE).then_some(score)),
    })
}

/// Returns the scores of the words that are each other's best match.
fn find_mutual_matches([forward, backward]: &[Vec<Neighbors>; 2]) -> CsrMatrix {
    let mut matches = CsrMatrix::default();
    for (word, [best, ..]) in forward.iter().enumerate() {
        let is_mutual = best.exists() && backward[best.index as usize][0].is(word);
        matches.push_row(is_mutual.then_some((best.index as usize, best.score)));
    }
    matches
}

/// The scale of CSLS depends on the source of the vectors, so the threshold keeps at least half of the mutual matches.
fn compute_min_score(mutual_matches: &CsrMatrix) -> f32 {
    let mut scores = mutual_matches.values.clone();
    scores.sort_by(f32::total_cmp);
    scores.get(scores.len() / 2).map_or(CONFIDENT_SCORE, |median| median.min(CONFIDENT_SCORE))
}

fn select_word_pairs(neighbors: &[Vec<Neighbors>; 2], min_score: f32) -> CsrMatrix {
    collect_pairs(neighbors, 1, |word, score, reverse| {
        score >= min_score && reverse[..MAX_REVERSE_RANK].iter().any(|neighbor| neighbor.is(word))
    })
}

fn to_matrix(lists: &[Neighbors]) -> CsrMatrix {
    let entries = lists.iter().enumerate().flat_map(|(item, list)| {
        let neighbors = list.iter().filter(|neighbor| neighbor.exists());
        neighbors.map(move |neighbor| (item, neighbor.index as usize, 1.0 / list.len() as f32))
    });
    CsrMatrix::from_entries(lists.len(), entries, f32::max)
}

/// Pairs each item of either language with those of its `count` best neighbors that `is_kept` accepts, with weight
/// `1 / count`. `is_kept` receives the item, the score, and the neighbor's own neighbors.
fn collect_pairs(
    neighbors: &[Vec<Neighbors>; 2],
    count: usize,
    is_kept: impl Fn(usize, f32, &Neighbors) -> bool,
) -> CsrMatrix {
    let mut entries = Vec::new();
    for language in [0, 1] {
        for (item, list) in neighbors[language].iter().enumerate() {
            for neighbor in list[..count].iter().filter(|neighbor| neighbor.exists()) {
                let other = neighbor.index as usize;
                if is_kept(item, neighbor.score, &neighbors[1 - language][other]) {
                    let (row, column) = if language == 0 { (item, other) } else { (other, item) };
                    entries.push((row, column, 1.0 / count as f32));
                }
            }
        }
    }
    CsrMatrix::from_entries(neighbors[0].len(), entries.iter().copied(), f32::max)
}
