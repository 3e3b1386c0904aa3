//! Lookup of the terms that contain a Chinese or Japanese word. These scripts have no spaces, so a user cannot know
//! that the segmenter kept `文化遗产` as one term, and expects `遗产` to find it.

use std::collections::HashMap;

use super::Index;

#[derive(Default)]
pub(super) struct Compounds {
    /// The terms that have each pair of adjacent ideographs in their surface form, and a further character.
    terms_by_bigram: HashMap<[char; 2], Vec<u32>>,
    /// The terms below this id have been added.
    term_count: u32,
}

impl Index {
    /// Adds the terms of `language` that are new since the last call.
    pub(super) fn update_compounds(&mut self, language: usize) {
        let mut compounds = std::mem::take(&mut self.languages[language].compounds);
        let term_count =
            self.space.languages[language].term_count() + self.languages[language].unknown_terms.len();
        for term in compounds.term_count..term_count as u32 {
            let form = self.surface_form(language, term);
            if form.chars().nth(2).is_some() {
                list_bigrams(form)
                    .for_each(|bigram| compounds.terms_by_bigram.entry(bigram).or_default().push(term));
            }
        }
        compounds.term_count = term_count as u32;
        self.languages[language].compounds = compounds;
    }

    /// Returns the terms of `language` that contain `word` and are longer, in order of surface form. A word without
    /// two adjacent ideographs has none.
    pub(super) fn find_compounds(&self, language: usize, word: &str) -> Vec<u32> {
        let terms_by_bigram = &self.languages[language].compounds.terms_by_bigram;
        let candidates = list_bigrams(word).next().and_then(|bigram| terms_by_bigram.get(&bigram));
        let mut compounds: Vec<_> = (candidates.into_iter().flatten())
            .map(|&term| (self.surface_form(language, term), term))
            .filter(|(form, _)| form.len() > word.len() && form.contains(word))
            .collect();
        compounds.sort_unstable();
        compounds.dedup();
        compounds.into_iter().map(|(_, term)| term).collect()
    }
}

/// Iterates over the pairs of adjacent CJK Unified Ideographs of `text`.
fn list_bigrams(text: &str) -> impl Iterator<Item = [char; 2]> {
    let pairs = text.chars().zip(text.chars().skip(1)).map(<[char; 2]>::from);
    pairs.filter(|pair| pair.iter().all(|character| ('\u{4E00}'..='\u{9FFF}').contains(character)))
}
