//! Groups each document with its copies and translations, by the similarity of their word features.

use std::cmp::Ordering;

use crosstopic_sparse::CsrMatrix;
use rayon::prelude::*;

use crate::accumulator::Accumulator;

/// Two documents are compared only if they share one of their largest features: this many for each language
/// of the features.
const SIGNATURE_LENGTH: usize = 32;
/// In the postings of a feature, a document is compared with at most this many on either side of it.
const WINDOW_RADIUS: usize = 24;
/// The full cosine is computed for this many of the best candidates, ...
const CANDIDATE_COUNT: usize = 4;
/// ... and for the best candidate of each of at most this many other languages.
const MAX_CANDIDATE_LANGUAGES: usize = 12;
/// Documents with at least this cosine are copies, such as a post and its repost.
const MIN_COPY_COSINE: f32 = 0.8;
/// Mutual nearest neighbours in different languages with at least this cosine are translations.
const MIN_TRANSLATION_COSINE: f32 = 0.2;

/// Rows of a feature matrix. The slices have an item for each document.
pub(super) struct Documents<'a> {
    pub features: &'a CsrMatrix,
    /// The columns that hold word features.
    pub word_columns: std::ops::Range<usize>,
    /// The number of languages whose terms are among `word_columns`.
    pub feature_language_count: usize,
    pub rows: &'a [u32],
    pub languages: &'a [u32],
}

struct Neighbor {
    document: usize,
    cosine: f32,
    /// Whether it is the best candidate in a language other than the document's.
    is_nearest: bool,
}

impl Documents<'_> {
    /// Returns the group of each document, as the index of one of its members. `links` has, for each document,
    /// the index of a document that is known to be in its group, or its own.
    pub fn group_duplicates(&self, links: &[u32]) -> Vec<u32> {
        let mut groups = DisjointSets::new(self.languages);
        links.iter().enumerate().for_each(|(document, &linked)| groups.merge(document, linked as usize));

        let neighbors = self.find_neighbors();
        let mut translations = Vec::new();
        for (first, candidates) in neighbors.iter().enumerate() {
            for &Neighbor { document: second, cosine, is_nearest } in candidates {
                let is_mutual =
                    || neighbors[second].iter().any(|other| other.document == first && other.is_nearest);
                if cosine >= MIN_COPY_COSINE {
                    groups.merge(first, second);
                } else if is_nearest && first < second && is_mutual() {
                    translations.push((first, second, cosine));
                }
            }
        }
        // A group gains no second document in a language, so chains of merely similar documents stay short.
        translations.sort_by(|(.., a), (.., b)| b.total_cmp(a));
        for (first, second, _) in translations {
            if !groups.have_common_language(first, second) {
                groups.merge(first, second);
            }
        }
        (0..self.rows.len()).map(|document| groups.find_root(document) as u32).collect()
    }

    /// Returns the candidates of each document that have at least `MIN_TRANSLATION_COSINE`.
    fn find_neighbors(&self) -> Vec<Vec<Neighbor>> {
        let mut distinct_languages = self.languages.to_vec();
        distinct_languages.sort_unstable();
        distinct_languages.dedup();
        let signature_length = SIGNATURE_LENGTH * self.feature_language_count;
        let documents = (0..self.rows.len()).into_par_iter().with_min_len(64);
        let (signature_rows, norms): (Vec<_>, Vec<_>) = documents
            .clone()
            .map(|document| {
                (
                    self.compute_signature(document, signature_length),
                    self.compute_dot_product(document, document).sqrt(),
                )
            })
            .unzip();
        let mut signatures = CsrMatrix::default();
        signature_rows.into_iter().for_each(|row| signatures.push_row(row));
        let postings = signatures.transposed(self.word_columns.end);

        let find_for_document = |sums: &mut Accumulator, document: usize| {
            sums.reset(self.rows.len());
            for (column, weight) in signatures.row(document) {
                let (others, weights) = postings.row_slices(column);
                let center = others.partition_point(|&other| (other as usize) < document);
                let window =
                    center.saturating_sub(WINDOW_RADIUS)..others.len().min(center + WINDOW_RADIUS + 1);
                sums.add(window.map(|index| (others[index], [weight * weights[index], 0.0])));
            }
            let mut candidates: Vec<_> = sums
                .iter()
                .map(|(other, [score, _])| (other as usize, score))
                .filter(|&(other, _)| other != document)
                .collect();
            let mut nearest: Vec<Option<(usize, f32)>> = vec![None; distinct_languages.len()];
            for candidate in
                candidates.iter().filter(|(other, _)| self.languages[*other] != self.languages[document])
            {
                let index =
                    distinct_languages.partition_point(|&language| language < self.languages[candidate.0]);
                if nearest[index].is_none_or(|(_, score)| candidate.1 > score) {
                    nearest[index] = Some(*candidate);
                }
            }
            keep_largest(&mut candidates, CANDIDATE_COUNT);

            let mut nearest: Vec<_> = nearest.into_iter().flatten().collect();
            keep_largest(&mut nearest, MAX_CANDIDATE_LANGUAGES);

            let flagged = nearest.into_iter().map(|(other, _)| (other, true));
            flagged
                .chain(candidates.into_iter().map(|(other, _)| (other, false)))
                .map(|(other, is_nearest)| {
                    let cosine = self.compute_dot_product(document, other) / (norms[document] * norms[other]);
                    Neighbor { document: other, cosine, is_nearest }
                })
                .filter(|neighbor| neighbor.cosine >= MIN_TRANSLATION_COSINE)
                .collect()
        };
        documents.map_init(Accumulator::default, find_for_document).collect()
    }

    fn get_word_features(&self, document: usize) -> (&[u32], &[f32]) {
        let (columns, values) = self.features.row_slices(self.rows[document] as usize);
        let start = columns.partition_point(|&column| (column as usize) < self.word_columns.start);
        (&columns[start..], &values[start..])
    }

    /// Returns the `length` largest word features, in column order.
    fn compute_signature(&self, document: usize, length: usize) -> Vec<(usize, f32)> {
        let (columns, values) = self.get_word_features(document);
        let mut entries: Vec<_> =
            columns.iter().map(|&column| column as usize).zip(values.iter().copied()).collect();
        keep_largest(&mut entries, length);
        entries.sort_unstable_by_key(|&(column, _)| column);
        entries
    }

    fn compute_dot_product(&self, first: usize, second: usize) -> f32 {
        let (first_columns, first_values) = self.get_word_features(first);
        let (second_columns, second_values) = self.get_word_features(second);
        let (mut i, mut j, mut sum) = (0, 0, 0.0);
        while i < first_columns.len() && j < second_columns.len() {
            let order = first_columns[i].cmp(&second_columns[j]);
            if order == Ordering::Equal {
                sum += first_values[i] * second_values[j];
            }
            i += usize::from(order.is_le());
            j += usize::from(order.is_ge());
        }
        sum
    }
}

/// Keeps the `count` entries with the largest values, in no particular order. Ties go to the smaller index.
fn keep_largest(entries: &mut Vec<(usize, f32)>, count: usize) {
    if entries.len() > count {
        entries.select_nth_unstable_by(count, |(a, x), (b, y)| y.total_cmp(x).then(a.cmp(b)));
        entries.truncate(count);
        entries.shrink_to_fit();
    }
}

/// Union-find over documents, which also tracks the languages of each set.
struct DisjointSets {
    parents: Vec<usize>,
    /// The distinct languages of each root's set.
    languages: Vec<Vec<u32>>,
}

impl DisjointSets {
    fn new(languages: &[u32]) -> Self {
        Self {
            parents: (0..languages.len()).collect(),
            languages: languages.iter().map(|&language| vec![language]).collect(),
        }
    }

    fn find_root(&mut self, mut document: usize) -> usize {
        while self.parents[document] != document {
            self.parents[document] = self.parents[self.parents[document]];
            document = self.parents[document];
        }
        document
    }

    fn have_common_language(&mut self, first: usize, second: usize) -> bool {
        let [first, second] = [first, second].map(|document| self.find_root(document));
        self.languages[first].iter().any(|language| self.languages[second].contains(language))
    }

    fn merge(&mut self, first: usize, second: usize) {
        let [first, second] = [first, second].map(|document| self.find_root(document));
        let (root, child) = (first.min(second), first.max(second));
        self.parents[child] = root;
        for language in std::mem::take(&mut self.languages[child]) {
            if !self.languages[root].contains(&language) {
                self.languages[root].push(language);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each document has a weight of 1 in its `columns`, and column 0 is a topic.
    fn group_documents(columns: &[&[usize]], languages: &[u32], links: &[u32]) -> Vec<u32> {
        let mut features = CsrMatrix::default();
        columns.iter().for_each(|row| features.push_row(row.iter().map(|&column| (column, 1.0))));
        let rows: Vec<u32> = (0..columns.len() as u32).collect();
        Documents {
            features: &features,
            word_columns: 1..20,
            feature_language_count: 1,
            rows: &rows,
            languages,
        }
        .group_duplicates(links)
    }

    #[test]
    fn copies_and_linked_documents_share_a_group() {
        let columns: [&[usize]; 6] = [&[1, 2, 3, 4], &[1, 2, 3, 4, 5], &[1, 2, 8, 9], &[0], &[0], &[10]];
        assert_eq!(group_documents(&columns, &[0; 6], &[0, 1, 2, 3, 4, 2]), [0, 0, 2, 3, 4, 2]);
    }

    #[test]
    fn a_document_has_one_translation_in_a_language() {
        let columns: [&[usize]; 3] = [&[1, 2, 3, 4], &[1, 5, 6, 7], &[1, 2, 8, 9]];
        assert_eq!(group_documents(&columns, &[0, 1, 1], &[0, 1, 2]), [0, 1, 0]);
        assert_eq!(group_documents(&columns, &[0, 1, 1], &[0, 0, 2]), [0, 0, 2]);
    }
}
