//! The words of a query as they were typed, and the terms of one language that each may stand for.

use std::cell::OnceCell;
use std::cmp::Reverse;

use crosstopic_text::{
    Analysis, Content, Rules, SkipReason, Vocabulary, list_plain_spellings, remove_accents,
};

use super::Index;
use super::query::TypingOptions;
use super::spellings::Pattern;

/// Shorter words are within one edit of too many others.
const MIN_TYPO_LENGTH: usize = 4;
/// The size of a Levenshtein automaton grows with the length of its word.
const MAX_TYPO_LENGTH: usize = 40;

/// How a term differs from a typed word, from the closest relation to the most distant.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Relation {
    Exact,
    Accents,
    Completion,
    Typo,
}

impl Relation {
    pub const ALL: [Self; 4] = [Self::Exact, Self::Accents, Self::Completion, Self::Typo];

    pub fn weight(self) -> f32 {
        match self {
            Self::Exact => 1.0,
            Self::Accents => 0.9,
            Self::Completion => 0.7,
            Self::Typo => 0.6,
        }
    }
}

pub(super) struct TypedWord {
    pub surface_form: String,
    /// The stem in the language that the word was read in. A stop word has none.
    pub stem: Option<String>,
    is_prefix: bool,
    allows_typo: bool,
    near_spellings: OnceCell<Pattern<'static>>,
}

impl TypedWord {
    fn to_spelling(&self, rules: &Rules) -> String {
        remove_accents(&rules.to_caseless(&self.surface_form))
    }
}

/// Returns the words of `text` in order, including stop words.
pub(super) fn split_words(text: &str, vocabulary: &Vocabulary, options: TypingOptions) -> Vec<TypedWord> {
    let corpus = vocabulary.tokenize(vec![Content::Text(text.into())]);
    let (rules, tokens) = (&vocabulary.rules, corpus.documents.row(0));
    let read_token = |(position, &token): (usize, &u32)| {
        let token = corpus.distinct_tokens.get(token);
        let (surface_form, stem) = match rules.analyze(token) {
            Ok(Analysis { surface_form, word }) => (surface_form, Some(word)),
            Err(SkipReason::Stopword) => (rules.to_surface_form(token), None),
            Err(_) => return None,
        };
        // The `NET` of `.NET` is not the start of `network`.
        let is_last = position + 1 == tokens.len()
            && !text.ends_with(char::is_whitespace)
            && !text.strip_suffix(token).is_some_and(|rest| rest.ends_with('.'));
        // One letter begins too many words, unlike one ideograph or syllable, which has three bytes in UTF-8.
        let has_prefix_length = surface_form.chars().count() >= 2 || surface_form.len() >= 3;
        let has_typo_length = (MIN_TYPO_LENGTH..=MAX_TYPO_LENGTH).contains(&surface_form.chars().count());
        Some(TypedWord {
            is_prefix: options.prefix
                && is_last
                && has_prefix_length
                && !surface_form.chars().all(char::is_numeric),
            allows_typo: options.typos
                && has_typo_length
                && stem.is_some()
                && !surface_form.contains(char::is_numeric),
            near_spellings: OnceCell::new(),
            surface_form,
            stem,
        })
    };
    tokens.iter().enumerate().filter_map(read_token).collect()
}

impl Index {
    /// Returns the terms of `language` that have `relation` to `word`, the most frequent first. They may include
    /// those of a closer relation.
    pub(super) fn find_related_terms(
        &self,
        word: &TypedWord,
        language: usize,
        relation: Relation,
    ) -> Vec<u32> {
        let rules = &self.space.languages[language].vocabulary.rules;
        let find_form = |form: &str| self.find_term(language, &rules.to_word(form));
        let mut terms = match relation {
            Relation::Exact => Vec::from_iter(find_form(&word.surface_form)),
            Relation::Accents => self.find_accent_variants(word, language),
            Relation::Completion if word.is_prefix => {
                self.find_spellings(language, &Pattern::Prefix(&word.to_spelling(rules)))
            }
            Relation::Typo if word.allows_typo => {
                let build = || Pattern::within_one_edit(&remove_accents(&word.surface_form.to_lowercase()));
                self.find_spellings(language, word.near_spellings.get_or_init(build))
            }
            Relation::Completion | Relation::Typo => Vec::new(),
        };
        terms.sort_by_cached_key(|&term| {
            (Reverse(self.count_all_documents(language, term)), self.surface_form(language, term))
        });
        terms
    }

    /// Returns the terms that differ from `word` in their accents only. A known word that was typed with accents
    /// matches only its spellings without them: `má` is not `mà`.
    fn find_accent_variants(&self, word: &TypedWord, language: usize) -> Vec<u32> {
        let rules = &self.space.languages[language].vocabulary.rules;
        let find_form = |form: &str| self.find_term(language, &rules.to_word(form));
        let caseless = rules.to_caseless(&word.surface_form);
        let spelling = remove_accents(&caseless);
        let is_known = find_form(&word.surface_form).is_some();
        if is_known && spelling != caseless {
            return list_plain_spellings(&caseless).filter_map(|spelling| find_form(&spelling)).collect();
        }
        let terms = self.find_spellings(language, &Pattern::Equal(&spelling));
        if is_known || !terms.is_empty() {
            return terms;
        }
        // No document has this inflection, as with `forets` when there is only `forêt`.
        self.find_spellings(language, &Pattern::Equal(&rules.to_word(&spelling)))
    }

    /// Returns whether `word` is a surface form of the model or the index in `language`, regardless of accents.
    pub(super) fn has_spelling(&self, word: &TypedWord, language: usize) -> bool {
        let spelling = word.to_spelling(&self.space.languages[language].vocabulary.rules);
        !self.find_spellings(language, &Pattern::Equal(&spelling)).is_empty()
    }

    /// Returns the number of training documents and indexed documents of `language` that contain `term`.
    pub(super) fn count_all_documents(&self, language: usize, term: u32) -> usize {
        self.count_documents(language, term)
            + self.space.languages[language].idf.document_frequency(term) as usize
    }

    /// Returns the number of indexed documents of `language` that contain `term`.
    pub(super) fn count_documents(&self, language: usize, term: u32) -> usize {
        self.languages[language].words.document_frequency(term)
    }
}
