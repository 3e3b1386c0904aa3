//! Conversion of documents to term vectors and topic vectors.

use std::sync::Arc;

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use crosstopic_text::{Content, EncodedTerms, Interner, Rules, Vocabulary, find_symbols};
use rayon::prelude::*;

use crate::space::Space;
use crate::string_bags::StringBags;
use crate::vectors::{Bag, build_bag_matrix, compute_tf};

/// A topic with a smaller proportion of a document's tokens is omitted from the document's topic vector.
const MIN_TOPIC_PROPORTION: f64 = 0.002;

/// Vectorized documents of one language. Both matrices have a row for each document.
#[derive(Default)]
pub struct Batch {
    pub language: usize,
    /// The `tf` of each term. Column `term_count + i` is `unknown_terms[i]`.
    pub term_vectors: CsrMatrix,
    /// Each row has unit length, or is empty if the topics count no word of the document.
    pub topic_vectors: CsrMatrix,
    /// The terms of these documents that the model does not know.
    pub unknown_terms: Vec<String>,
    /// The surface form of each of `unknown_terms`.
    pub unknown_surface_forms: Vec<String>,
    /// The surface forms of each document, except those that the model has. Only a batch for an index has rows.
    pub surface_forms: StringBags,
    /// The symbols of each document, such as `c++`. Only a batch for an index has rows.
    pub symbols: StringBags,
    /// The text of each document that may be a typed query. Only a batch of queries has items.
    pub short_texts: Vec<Option<String>>,
}

impl Batch {
    pub fn document_count(&self) -> usize {
        self.term_vectors.row_count()
    }

    pub(crate) fn term_bag(&self, document: usize) -> Bag {
        copy_row(&self.term_vectors, document)
    }

    pub(crate) fn topic_bag(&self, document: usize) -> Bag {
        copy_row(&self.topic_vectors, document)
    }
}

fn copy_row(matrix: &CsrMatrix, row: usize) -> Bag {
    matrix.row(row).map(|(column, value)| (column as u32, value)).collect()
}

/// Vectorizes the documents of one language.
pub struct Vectorizer {
    pub space: Arc<Space>,
    pub language: usize,
    /// For each term, its id in the vocabulary of the topics, or -1 if the topics do not count it.
    pub topic_word_ids: Vec<i32>,
    /// The Dirichlet prior of each topic.
    pub alpha: Vec<f64>,
}

impl Vectorizer {
    /// Returns the vocabulary that converts documents to the `terms` of [`Self::vectorize`].
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.space.languages[self.language].vocabulary
    }

    /// Vectorizes the documents of `terms`. `infer_proportions` receives them as ids in the vocabulary of
    /// the topics, and returns their topic proportions as a row-major matrix.
    pub fn vectorize(
        &self,
        terms: EncodedTerms,
        infer_proportions: impl FnOnce(&RaggedArray) -> Vec<f64>,
    ) -> Batch {
        let term_vectors = build_bag_matrix(&terms.documents);
        self.create_batch(terms, term_vectors, infer_proportions)
    }

    /// Like [`Self::vectorize`], with the surface forms and symbols that an index needs. Each document is a run of
    /// `fields`, one for each of `weights`. An occurrence of a word counts as the weight of its field, except for
    /// the topics.
    pub fn vectorize_fields(
        &self,
        fields: Vec<Content>,
        weights: &[f32],
        infer_proportions: impl FnOnce(&RaggedArray) -> Vec<f64>,
    ) -> Batch {
        let (vocabulary, model_forms) =
            (self.vocabulary(), &self.space.languages[self.language].surface_forms);
        let (symbols, symbol_ids) = encode_symbols(&fields, &vocabulary.rules);
        let is_new_form =
            |term: u32, form: &str| model_forms.get(term as usize).is_none_or(|known| known != form);
        let (mut terms, forms) = vocabulary.encode_terms_and_forms(&vocabulary.tokenize(fields), is_new_form);
        let term_vectors = build_weighted_bags(&terms.documents, weights);
        terms.documents.offsets = terms.documents.offsets.into_iter().step_by(weights.len()).collect();
        Batch {
            surface_forms: StringBags {
                strings: forms.surface_forms,
                bags: build_weighted_bags(&forms.documents, weights),
            },
            symbols: StringBags { strings: symbols, bags: build_weighted_bags(&symbol_ids, weights) },
            ..self.create_batch(terms, term_vectors, infer_proportions)
        }
    }

    fn create_batch(
        &self,
        terms: EncodedTerms,
        term_vectors: CsrMatrix,
        infer_proportions: impl FnOnce(&RaggedArray) -> Vec<f64>,
    ) -> Batch {
        let encoded = terms.documents.view().remap_ids(&self.topic_word_ids);
        let token_counts = encoded.iter().map(<[u32]>::len);
        Batch {
            language: self.language,
            term_vectors,
            topic_vectors: compute_topic_vectors(&infer_proportions(&encoded), token_counts, &self.alpha),
            unknown_terms: terms.words,
            unknown_surface_forms: terms.surface_forms,
            ..Batch::default()
        }
    }
}

/// Returns the distinct symbols of `contents`, and a row of symbol ids for each content.
fn encode_symbols(contents: &[Content], rules: &Rules) -> (Interner, RaggedArray) {
    let list_symbols = |content: &Content| match content {
        Content::Text(text) => find_symbols(text, rules),
        Content::Tokens(_) | Content::Delimited(_) => Vec::new(),
    };
    let rows: Vec<_> = contents.par_iter().map(list_symbols).collect();
    let (mut symbols, mut ids) = (Interner::default(), RaggedArray::default());
    rows.iter().for_each(|row| ids.push_row(row.iter().map(|symbol| symbols.intern(symbol))));
    (symbols, ids)
}

/// Builds a bag from each run of `fields` that has a row for each of `weights`.
fn build_weighted_bags(fields: &RaggedArray, weights: &[f32]) -> CsrMatrix {
    if weights == [1.0] {
        return build_bag_matrix(fields);
    }
    let build_bag = |document: usize| -> Vec<_> {
        let mut occurrences = Vec::new();
        for (field, &weight) in weights.iter().enumerate() {
            occurrences.extend(fields.row(document * weights.len() + field).iter().map(|&id| (id, weight)));
        }
        occurrences.sort_by_key(|&(id, _)| id);
        let to_entry =
            |run: &[(u32, f32)]| (run[0].0 as usize, compute_tf(run.iter().map(|&(_, weight)| weight).sum()));
        occurrences.chunk_by(|a, b| a.0 == b.0).map(to_entry).collect()
    };
    let bags: Vec<_> = (0..fields.row_count() / weights.len()).into_par_iter().map(build_bag).collect();
    let mut matrix = CsrMatrix::default();
    bags.into_iter().for_each(|bag| matrix.push_row(bag));
    matrix
}

/// Returns `sqrt(n_k / N)` for each document, given its proportions `(n_k + alpha_k) / (N + sum of alpha)`.
/// The prior is subtracted because it would make all short documents similar.
fn compute_topic_vectors(
    proportions: &[f64],
    token_counts: impl Iterator<Item = usize>,
    alpha: &[f64],
) -> CsrMatrix {
    let concentration: f64 = alpha.iter().sum();
    let (mut vectors, mut entries) = (CsrMatrix::default(), Vec::new());
    for (proportions, token_count) in proportions.chunks(alpha.len()).zip(token_counts) {
        if token_count > 0 {
            let length = token_count as f64;
            let remove_prior = |(proportion, alpha)| (proportion * (length + concentration) - alpha) / length;
            let fractions = proportions.iter().copied().zip(alpha.iter().copied()).map(remove_prior);
            entries.extend(fractions.enumerate().filter(|&(_, fraction)| fraction >= MIN_TOPIC_PROPORTION));
            let total: f64 = entries.iter().map(|&(_, fraction)| fraction).sum();
            for (topic, fraction) in entries.drain(..) {
                vectors.push(topic, (fraction / total).sqrt() as f32);
            }
        }
        vectors.end_row();
    }
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn topic_vectors_are_square_roots_of_token_fractions() {
        let alpha = [0.5, 1.0, 0.5];
        // The first document has 9, 0 and 16 tokens in the three topics. The second has no token.
        let proportions = [9.5 / 27.0, 1.0 / 27.0, 16.5 / 27.0, 0.25, 0.5, 0.25];
        let vectors = compute_topic_vectors(&proportions, [25, 0].into_iter(), &alpha);
        assert_eq!(
            vectors,
            CsrMatrix { offsets: vec![0, 2, 2], columns: vec![0, 2], values: vec![0.6, 0.8] }
        );
    }
}
