//! The documents that have a word in one surface form, and not merely with the same stem.
//!
//! An index stores no postings for a term's usual form, [`Index::surface_form`]. They are the postings of the term
//! less those of its other forms.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Index;
use super::term_counts::TERM_COUNTS;
use crate::postings::Posting;
use crate::vectors::compute_tf;

/// A smaller difference of counts, relative to the term's count, is a rounding error of [`TERM_COUNTS`].
const COUNT_TOLERANCE: f32 = 0.005;

#[derive(Default)]
pub(super) struct FormPostings {
    /// The postings of each stored surface form. They include removed documents, which the term's postings lack.
    lists: Vec<Vec<Posting>>,
    forms_by_term: HashMap<u32, Vec<u32>>,
}

impl Index {
    /// Indexes the stored surface forms of the documents of `language` from `first_document` on.
    pub(super) fn add_form_postings(&mut self, language: usize, first_document: usize) {
        let mut postings = std::mem::take(&mut self.languages[language].form_postings);
        let forms = &self.languages[language].surface_forms;
        let rules = &self.space.languages[language].vocabulary.rules;
        for form in postings.lists.len() as u32..forms.strings.len() as u32 {
            if let Some(term) = self.find_term(language, &rules.to_word(forms.strings.get(form))) {
                postings.forms_by_term.entry(term).or_default().push(form);
            }
        }
        postings.lists.resize_with(forms.strings.len(), Vec::new);
        for document in first_document..forms.bags.row_count() {
            forms.bags.row(document).for_each(|(form, tf)| postings.lists[form].push((document as u32, tf)));
        }
        self.languages[language].form_postings = postings;
    }

    /// Returns the postings of the occurrences of `term` that are written as `surface_form`.
    pub(super) fn find_form_postings(
        &self,
        language: usize,
        term: u32,
        surface_form: &str,
    ) -> Cow<'_, [Posting]> {
        let index = &self.languages[language];
        let FormPostings { lists, forms_by_term } = &index.form_postings;
        let (term_list, form) = (index.words.get_list(term), index.surface_forms.strings.find(surface_form));
        if surface_form != self.surface_form(language, term) {
            return intersect_postings(form.map_or(&[], |form| &lists[form as usize]), term_list).into();
        }
        let other_forms =
            forms_by_term.get(&term).into_iter().flatten().filter(|&&other| Some(other) != form);
        let mut others: Vec<_> = other_forms.flat_map(|&other| &lists[other as usize]).copied().collect();
        others.sort_by_key(|&(document, tf)| (document, tf.to_bits()));
        if others.is_empty() { term_list.into() } else { subtract_postings(term_list, &others).into() }
    }
}

/// Returns the postings of `list` whose documents are also in `other`.
fn intersect_postings(list: &[Posting], other: &[Posting]) -> Vec<Posting> {
    let mut rest = other;
    let is_shared = |&(document, _): &Posting| {
        skip_before(&mut rest, document);
        rest.first().is_some_and(|&(id, _)| id == document)
    };
    list.iter().copied().filter(is_shared).collect()
}

/// Returns `list` without the occurrences in `others`, which may have several postings for a document.
fn subtract_postings(list: &[Posting], mut others: &[Posting]) -> Vec<Posting> {
    let subtract = |&(document, tf): &Posting| {
        skip_before(&mut others, document);
        let same_document = others.iter().take_while(|&&(id, _)| id == document);
        let other_count: f32 = same_document.map(|&(_, tf)| TERM_COUNTS.get(tf)).sum();
        if other_count == 0.0 {
            return Some((document, tf));
        }
        let count = TERM_COUNTS.get(tf);
        (count - other_count > COUNT_TOLERANCE * count).then(|| (document, compute_tf(count - other_count)))
    };
    list.iter().filter_map(subtract).collect()
}

fn skip_before(list: &mut &[Posting], document: u32) {
    *list = &list[list.iter().take_while(|&&(id, _)| id < document).count()..];
}
