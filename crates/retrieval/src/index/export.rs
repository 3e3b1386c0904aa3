//! Copies of indexed documents, for saving, compaction and queries by document.

use crosstopic_sparse::CsrMatrix;
use crosstopic_text::{SortedTerms, TermList};

use super::Index;
use crate::vectorizer::Batch;

impl Index {
    /// Like [`Self::export`], with the surface forms and symbols that are in at least `min_term_documents` of
    /// `documents`. The batch can be saved or added to an index.
    pub fn export_with_forms(&self, language: usize, documents: &[u32], min_term_documents: u32) -> Batch {
        let index = &self.languages[language];
        let mut batch = Batch {
            surface_forms: index.surface_forms.export(documents, min_term_documents),
            symbols: index.symbols.export(documents, min_term_documents),
            ..self.export(language, documents, min_term_documents)
        };

        // The surface form that the index displays for a term may be rare, or come from a removed document.
        let rules = &self.space.languages[language].vocabulary.rules;
        let mut exported = TermList::default();
        for form in batch.surface_forms.strings.iter() {
            exported.intern(&rules.to_word(form), form);
        }
        for (term, form) in batch.unknown_terms.iter().zip(&mut batch.unknown_surface_forms) {
            match exported.find(term) {
                Some(id) => *form = exported.surface_form(id).into(),
                None if min_term_documents > 1 => form.clone_from(term),
                // A document from a file of version 1 has no surface forms of its own.
                None => {}
            }
        }
        batch
    }

    /// Copies the vectors of `documents` of `language` into a batch, which can be used as queries.
    ///
    /// The batch lists only the unknown terms of these documents, in byte order, so it reveals neither word
    /// order nor the terms of other documents. A term is dropped if it occurs in fewer than
    /// `min_term_documents` of `documents`, and in fewer than that many training documents.
    pub fn export(&self, language: usize, documents: &[u32], min_term_documents: u32) -> Batch {
        let index = &self.languages[language];
        let term_count = self.space.languages[language].term_count() as u32;
        let is_kept = self.create_term_filter(language, documents, min_term_documents);
        let get_terms = |&document: &u32| {
            index.words.bags[document as usize].iter().copied().filter(|&(term, _)| is_kept(term))
        };

        let mut unknown_terms = TermList::default();
        let unknown_ids: Vec<u32> = (documents.iter().flat_map(get_terms))
            .filter_map(|(term, _)| term.checked_sub(term_count))
            .map(|id| {
                unknown_terms.intern(index.unknown_terms.term(id), index.unknown_terms.surface_form(id))
            })
            .collect();
        let SortedTerms { terms, surface_forms, new_ids } = unknown_terms.into_sorted();
        let mut unknown_columns = unknown_ids.into_iter().map(|id| term_count + new_ids[id as usize]);

        let (mut term_vectors, mut topic_vectors) = (CsrMatrix::default(), CsrMatrix::default());
        let mut row = Vec::new();
        for document in documents {
            row.extend(get_terms(document).filter_map(|(term, tf)| {
                let column = if term < term_count { term } else { unknown_columns.next()? };
                Some((column as usize, tf))
            }));
            // Only a row from a version 1 file is not yet sorted.
            row.sort_unstable_by_key(|&(column, _)| column);
            term_vectors.push_row(row.drain(..));
            let topics = &index.topics.bags[*document as usize];
            topic_vectors.push_row(topics.iter().map(|&(topic, weight)| (topic as usize, weight)));
        }
        Batch {
            language,
            term_vectors,
            topic_vectors,
            unknown_terms: terms,
            unknown_surface_forms: surface_forms,
            ..Batch::default()
        }
    }

    /// Returns whether a term occurs in at least `min_documents` of `documents` or of the training documents.
    fn create_term_filter(
        &self,
        language: usize,
        documents: &[u32],
        min_documents: u32,
    ) -> impl Fn(u32) -> bool {
        let mut frequencies: Vec<u32> = Vec::new();
        if min_documents > 1 {
            let bags = &self.languages[language].words.bags;
            for &(term, _) in documents.iter().flat_map(|&document| &bags[document as usize]) {
                frequencies.resize(frequencies.len().max(term as usize + 1), 0);
                frequencies[term as usize] += 1;
            }
        }
        let idf = &self.space.languages[language].idf;
        move |term| {
            min_documents <= 1
                || frequencies[term as usize].max(idf.document_frequency(term)) >= min_documents
        }
    }
}
