//! A test of whether linked documents are translations of each other.
//!
//! If they are, two documents that are similar in one language are also similar in the other, long documents
//! are linked to long documents, and linked documents share names, numbers and translated words. A random
//! permutation is too easy to beat, because files are often sorted by subject, so the pairing must also beat
//! itself shifted by one or two positions.

use std::collections::BTreeMap;

use crosstopic_retrieval::vectors::build_bag;
use crosstopic_sparse::{CsrMatrix, CsrView, RaggedArray, RaggedView};
use rayon::prelude::*;

use super::similarity::{GramMatrix, MIN_ITEMS, Similarities, normalize_vector, standardize_vector};
use crate::Link;

/// The sample consists of runs of consecutive links, so that a shift within it is a shift in the files.
const RUN_COUNT: usize = 16;
const LINKS_PER_RUN: usize = 25;
const MAX_DOCUMENT_TOKENS: usize = 1000;
const SHIFTS: [isize; 4] = [-2, -1, 1, 2];
/// A word in more sampled documents says little about which of them are translations.
const MAX_SHARED_WORD_DOCUMENTS: usize = 50;
/// In a sorted corpus every pairing scores high, and the scores vary by about this fraction.
const SORTED_SCORE_DEVIATION: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub struct LinkStatistics {
    /// The correlation between the document similarities of the two languages, under the given pairing.
    pub correlation: f64,
    /// The z-score by which the given pairing beats both a random pairing and the best shifted pairing.
    pub margin: f64,
    /// The best shift, which pairs the first document of link `i` with the second of link `i + offset`.
    pub offset: isize,
    /// The z-score by which the given pairing beats the pairing with one language in reverse order.
    pub reversal_margin: f64,
}

/// The documents of a sample of links. Row `i` of each array belongs to link `i` of the sample.
pub struct LinkSample {
    documents: [RaggedArray; 2],
    word_pairs: CsrMatrix,
}

impl LinkSample {
    /// `links` must be in file order. `word_pairs` are translations that were not derived from the links.
    pub fn new(documents: [RaggedView; 2], links: &[Link], word_pairs: CsrMatrix) -> Self {
        let sample: Vec<Link> = match links.len().checked_sub(RUN_COUNT * LINKS_PER_RUN) {
            Some(excess) => {
                // The runs are symmetric about the middle, so that reversing the sample reverses the files.
                let run_start = |run| run * LINKS_PER_RUN + run * excess / (RUN_COUNT - 1);
                let head = (0..RUN_COUNT / 2).flat_map(|run| run_start(run)..run_start(run) + LINKS_PER_RUN);
                let tail = head.clone().rev().map(|index| links.len() - 1 - index);
                head.chain(tail).map(|index| links[index]).collect()
            }
            None => links.to_vec(),
        };
        let copy_documents = |language: usize| {
            sample
                .iter()
                .map(|link| documents[language].row(link[language] as usize).iter().copied())
                .collect()
        };
        Self { documents: [0, 1].map(copy_documents), word_pairs }
    }

    /// Returns the statistics of the whole sample, of its first half and of its second half.
    pub fn compute_statistics(&self) -> Vec<LinkStatistics> {
        let [first, second]: [Vec<_>; 2] =
            self.documents.each_ref().map(|documents| documents.iter().collect());
        let (count, middle) = (first.len(), first.len() / 2);
        let ranges = [0..count, 0..middle, middle..count].into_par_iter();
        ranges
            .map(|range| compare_pairings(&first[range.clone()], &second[range], self.word_pairs.view()))
            .collect()
    }
}

fn compare_pairings(first: &[&[u32]], second: &[&[u32]], word_pairs: CsrView) -> LinkStatistics {
    let n = first.len();
    if n < MIN_ITEMS {
        return LinkStatistics::default();
    }
    let (first, second) = rayon::join(|| Features::new(first), || Features::new(second));
    let overlaps = compute_overlaps(&first, &second, word_pairs);
    let score_pairing = |partners: Vec<usize>| compute_agreement([&first, &second], &overlaps, &partners);
    let score_shift =
        |offset: isize| score_pairing((0..n).map(|i| (i + n).strict_add_signed(offset) % n).collect());

    let given = score_shift(0);
    let shifted = SHIFTS.map(|offset| (offset, score_shift(offset).score));
    let (offset, shifted_score) =
        shifted.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("SHIFTS is not empty");
    let compute_margin = |rival_score: f64| {
        let deviation = SORTED_SCORE_DEVIATION * given.score.min(rival_score).max(0.0);
        (given.score - rival_score.max(0.0)) / (1.0 + deviation * deviation).sqrt()
    };
    LinkStatistics {
        correlation: given.correlation,
        margin: compute_margin(shifted_score),
        offset,
        reversal_margin: compute_margin(score_pairing((0..n).rev().collect()).score),
    }
}

/// The features of the sampled documents of one language.
struct Features {
    /// The documents that contain each word, in ascending order.
    postings: BTreeMap<u32, Vec<u32>>,
    /// The cosines of binary idf vectors, over the words that occur in at least two documents.
    similarities: Similarities,
    length_ranks: Vec<f32>,
}

impl Features {
    fn new(documents: &[&[u32]]) -> Self {
        let mut postings = BTreeMap::<u32, Vec<u32>>::new();
        for (document, tokens) in (0..).zip(documents) {
            let bag = build_bag(&tokens[..tokens.len().min(MAX_DOCUMENT_TOKENS)]);
            bag.into_iter().for_each(|(word, _)| postings.entry(word).or_default().push(document));
        }
        let mut matrix = GramMatrix::new(documents.len());
        for list in postings.values().filter(|list| list.len() > 1) {
            let idf = libm::logf(documents.len() as f32 / list.len() as f32);
            matrix.add_feature(list, idf * idf);
        }

        let mut lengths: Vec<usize> = documents.iter().map(|tokens| tokens.len()).collect();
        lengths.sort_unstable();
        let compute_rank = |tokens: &&[u32]| {
            let shorter_count = lengths.partition_point(|&length| length < tokens.len());
            (shorter_count + lengths.partition_point(|&length| length <= tokens.len())) as f32
        };
        let length_ranks = standardize_vector(documents.iter().map(compute_rank).collect());
        Self { postings, similarities: matrix.into(), length_ranks }
    }
}

/// Returns how much each document of `first` (row) shares with each of `second` (column) through `word_pairs`.
/// The rows and the columns have mean zero, and the matrix has unit norm or is zero.
fn compute_overlaps(first: &Features, second: &Features, word_pairs: CsrView) -> Vec<f32> {
    let n = first.length_ranks.len();
    let mut matrix = vec![0.0f32; n * n];
    for (&word, rows) in &first.postings {
        let translations = word_pairs.row_or_empty(word as usize);
        for columns in translations.filter_map(|(translation, _)| second.postings.get(&(translation as u32)))
        {
            let document_count = rows.len().max(columns.len());
            if document_count <= MAX_SHARED_WORD_DOCUMENTS {
                let cells =
                    rows.iter().flat_map(|&i| columns.iter().map(move |&j| i as usize * n + j as usize));
                cells.for_each(|cell| matrix[cell] += 1.0 / document_count as f32);
            }
        }
    }
    // The root keeps one pair of near duplicates from dominating.
    matrix.iter_mut().for_each(|cell| *cell = cell.sqrt());
    for row in matrix.chunks_mut(n) {
        let mean = row.iter().sum::<f32>() / n as f32;
        row.iter_mut().for_each(|cell| *cell -= mean);
    }
    for column in 0..n {
        let mean = matrix[column..].iter().step_by(n).sum::<f32>() / n as f32;
        matrix[column..].iter_mut().step_by(n).for_each(|cell| *cell -= mean);
    }
    normalize_vector(matrix)
}

struct Agreement {
    /// The correlation of the similarities.
    correlation: f64,
    /// Stouffer's combination of the z-scores of similarities, lengths and overlaps.
    score: f64,
}

/// Scores the pairing of document `i` of the first language with document `partners[i]` of the second.
fn compute_agreement([first, second]: [&Features; 2], overlaps: &[f32], partners: &[usize]) -> Agreement {
    let n = partners.len();
    // Over all pairings, a sum of one centered cell from each row and column has variance `1 / (n-1)`.
    let compute_z_score = |get_cell: &dyn Fn(usize, usize) -> f32| {
        let total: f64 = partners.iter().enumerate().map(|(i, &j)| f64::from(get_cell(i, j))).sum();
        total * ((n - 1) as f64).sqrt()
    };
    let correlation = first.similarities.correlate_permuted(&second.similarities, partners);
    let z_scores = [
        first.similarities.to_z_score(correlation),
        compute_z_score(&|i, j| first.length_ranks[i] * second.length_ranks[j]),
        compute_z_score(&|i, j| overlaps[i * n + j]),
    ];
    // A feature that is constant has a z-score of exactly zero, and adds no variance.
    let feature_count = z_scores.iter().filter(|&&z_score| z_score != 0.0).count().max(1);
    Agreement { correlation, score: z_scores.iter().sum::<f64>() / (feature_count as f64).sqrt() }
}
