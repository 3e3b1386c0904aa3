//! Terms and their surface forms, in an order that does not depend on the text that they came from.

use crate::interner::Interner;
use crate::rules::Analysis;

/// Distinct terms in order of insertion. That order is the word order of the text, so a list that is saved
/// must come from [`Self::into_sorted`].
#[derive(Default)]
pub struct TermList {
    terms: Interner,
    /// The shortest surface form of each term. Ties go to the first in byte order.
    surface_forms: Vec<String>,
}

/// The contents of a [`TermList`], in byte order of the terms.
pub struct SortedTerms {
    pub terms: Vec<String>,
    pub surface_forms: Vec<String>,
    /// For each id of the [`TermList`], the index of its term in `terms`.
    pub new_ids: Vec<u32>,
}

impl TermList {
    /// Returns the id of `term`, after inserting it if it is new.
    pub fn intern(&mut self, term: &str, surface_form: &str) -> u32 {
        let id = self.terms.intern(term);
        match self.surface_forms.get_mut(id as usize) {
            None => self.surface_forms.push(surface_form.into()),
            Some(current) if rank_surface_form(surface_form) < rank_surface_form(current) => {
                *current = surface_form.into();
            }
            Some(_) => {}
        }
        id
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn find(&self, term: &str) -> Option<u32> {
        self.terms.find(term)
    }

    pub fn term(&self, id: u32) -> &str {
        self.terms.get(id)
    }

    pub fn surface_form(&self, id: u32) -> &str {
        &self.surface_forms[id as usize]
    }

    pub fn into_sorted(mut self) -> SortedTerms {
        let mut entries: Vec<_> = self.terms.iter().map(to_sort_key).zip(0..).collect();
        entries.sort_unstable();
        let mut new_ids = vec![0; entries.len()];
        (0..).zip(&entries).for_each(|(new_id, &(_, id))| new_ids[id] = new_id);
        SortedTerms {
            terms: entries.iter().map(|&((_, term), _)| term.into()).collect(),
            surface_forms: entries
                .iter()
                .map(|&(_, id)| std::mem::take(&mut self.surface_forms[id]))
                .collect(),
            new_ids,
        }
    }
}

/// Returns the term id for each of `analyses`, and the terms that `words` lacks, whose ids follow its last id.
pub(crate) fn assign_term_ids<'a>(
    words: &Interner,
    analyses: impl Iterator<Item = Option<&'a Analysis>>,
) -> (Vec<Option<u32>>, SortedTerms) {
    let (first_new_id, mut new_terms) = (words.len() as u32, TermList::default());
    let assign_id = |analysis: Option<&Analysis>| {
        let Analysis { surface_form, word } = analysis?;
        words.find(word).or_else(|| Some(first_new_id + new_terms.intern(word, surface_form)))
    };
    let mut term_ids: Vec<_> = analyses.map(assign_id).collect();
    let sorted = new_terms.into_sorted();
    for id in term_ids.iter_mut().flatten().filter(|id| **id >= first_new_id) {
        *id = first_new_id + sorted.new_ids[(*id - first_new_id) as usize];
    }
    (term_ids, sorted)
}

/// Returns a key in the byte order of `term`. Its integer prefix decides most comparisons.
pub(crate) fn to_sort_key(term: &str) -> (u64, &str) {
    let mut prefix = [0; 8];
    prefix.iter_mut().zip(term.bytes()).for_each(|(target, byte)| *target = byte);
    (u64::from_be_bytes(prefix), term)
}

/// Returns the key by which one of a word's surface forms is selected for display: the lowest wins.
pub(crate) fn rank_surface_form(surface_form: &str) -> (usize, &str) {
    (surface_form.len(), surface_form)
}
