//! Cross-language search. A short query is scored by `bm25`, and a whole document by `cosine` with the
//! correction of `hubness`. `ranker` blends the two by the length of the query, and adds topic similarity.
//!
//! `query` resolves the terms of a query, `search` merges the matches of all languages into a page, and
//! `explanation` lists the words and topics that contributed most to a match. `export` copies documents out.
//!
//! For a typed query, `alternatives` lists the terms that each `typed_word` stands for, from `spellings` and
//! `symbols`, and `query_language` infers its language. `clauses` resolves the alternatives to postings, with
//! `form_postings` for the word as it was typed and `compounds` for the terms that contain it.

mod alternatives;
mod bm25;
mod clauses;
mod compounds;
mod cosine;
mod explanation;
mod export;
mod form_postings;
mod hubness;
mod query;
mod query_language;
mod ranker;
mod search;
mod spellings;
mod symbols;
mod term_counts;
mod typed_word;

use std::sync::{Arc, Mutex, OnceLock};

use crosstopic_text::TermList;

use self::compounds::Compounds;
use self::form_postings::FormPostings;
use self::hubness::ScaleCache;
pub use self::query::TypingOptions;
use self::search::SearchScratch;
pub use self::search::{DocumentFilter, Match, SearchOptions, SearchResult};
use self::spellings::Spellings;
use self::term_counts::TERM_COUNTS;
use crate::postings::Postings;
use crate::space::Space;
use crate::string_bags::StringBags;
use crate::vectorizer::Batch;
use crate::vectors::compute_inverse_norm;

/// An index of documents in all languages of a [`Space`]. Each language has its own document ids, which count
/// from 0 in order of insertion and are never reused.
pub struct Index {
    space: Arc<Space>,
    languages: Vec<LanguageIndex>,
    /// One more than the largest group id.
    group_count: usize,
    /// The buffers of finished queries. They are as large as the index, so allocating them would dominate a query.
    scratch_pool: Mutex<Vec<SearchScratch>>,
}

#[derive(Default)]
struct LanguageIndex {
    words: Postings,
    topics: Postings,
    /// The terms that the model does not know.
    unknown_terms: TermList,
    /// The surface forms of each document, except those that the model has.
    surface_forms: StringBags,
    form_postings: FormPostings,
    compounds: Compounds,
    symbols: StringBags,
    spellings: Spellings,
    /// The group id of each document.
    groups: Vec<u32>,
    /// The inverse norm of each document's tf-idf vector.
    inverse_norms: Vec<f32>,
    /// The number of tokens of each document.
    lengths: Vec<u32>,
    /// The number of documents that have not been removed.
    live_count: usize,
    /// The sum of `lengths` over the live documents.
    length_sum: u64,
    /// The model's anchors in this language.
    anchors: OnceLock<Postings>,
    /// A cache for each query language.
    scale_caches: Vec<OnceLock<ScaleCache>>,
}

impl Index {
    pub fn new(space: Arc<Space>) -> Self {
        let language_count = space.languages.len();
        let create_empty = |_| LanguageIndex {
            scale_caches: (0..language_count).map(|_| OnceLock::new()).collect(),
            ..Default::default()
        };
        let languages = (0..language_count).map(create_empty).collect();
        Self { space, languages, group_count: 0, scratch_pool: Mutex::default() }
    }

    /// Appends the documents of `batch` to those of its language. `groups` has a small group id for each. A group,
    /// such as the translations of one text, has at most one live document in each language.
    pub fn add(&mut self, batch: &Batch, groups: &[u32]) {
        let index = &mut self.languages[batch.language];
        let language = &self.space.languages[batch.language];
        let term_count = language.term_count() as u32;
        let unknown_term_ids: Vec<u32> = (batch.unknown_terms.iter().zip(&batch.unknown_surface_forms))
            .map(|(term, surface_form)| term_count + index.unknown_terms.intern(term, surface_form))
            .collect();

        let first_document = index.lengths.len();
        for (document, &group) in (0..batch.document_count()).zip(groups) {
            let mut bag = batch.term_bag(document);
            for (term, _) in &mut bag {
                if let Some(unknown) = term.checked_sub(term_count) {
                    *term = unknown_term_ids[unknown as usize];
                }
            }
            let length = bag.iter().map(|&(_, tf)| TERM_COUNTS.get(tf)).sum::<f32>().round() as u32;
            index.lengths.push(length);
            index.length_sum += u64::from(length);
            index.live_count += 1;
            index
                .inverse_norms
                .push(compute_inverse_norm(bag.iter().map(|&(term, tf)| tf * language.idf.get(term))));
            index.groups.push(group);
            self.group_count = self.group_count.max(group as usize + 1);
            index.words.add(bag);
            index.topics.add(batch.topic_bag(document));
        }
        index.add_forms_and_symbols(batch, term_count);
        for cache in index.scale_caches.iter_mut().filter_map(OnceLock::get_mut) {
            cache.resize(index.lengths.len());
        }
        self.add_form_postings(batch.language, first_document);
        self.update_compounds(batch.language);
    }

    /// Removes `documents` of `language`, which must be live and distinct. Searches then give the results of an
    /// index that never had them.
    pub fn remove(&mut self, language: usize, documents: &[u32]) {
        let index = &mut self.languages[language];
        index.words.remove(documents);
        index.topics.remove(documents);
        index.live_count -= documents.len();
        index.length_sum -=
            documents.iter().map(|&document| u64::from(index.lengths[document as usize])).sum::<u64>();
    }

    /// Returns the id of a term that the model knows or that an indexed document contains.
    fn find_term(&self, language: usize, term: &str) -> Option<u32> {
        let known_terms = &self.space.languages[language].vocabulary.words;
        let index = &self.languages[language];
        known_terms.find(term).or_else(|| {
            let id = known_terms.len() as u32 + index.unknown_terms.find(term)?;
            (index.words.document_frequency(id) > 0).then_some(id)
        })
    }

    fn surface_form(&self, language: usize, term: u32) -> &str {
        let known_forms = &self.space.languages[language].surface_forms;
        match (term as usize).checked_sub(known_forms.len()) {
            Some(unknown) => self.languages[language].unknown_terms.surface_form(unknown as u32),
            None => &known_forms[term as usize],
        }
    }
}
