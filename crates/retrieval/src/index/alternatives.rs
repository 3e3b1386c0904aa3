//! The weighted terms that each word of a short query stands for.

use crosstopic_text::find_query_symbols;

use super::query::{Query, TypingOptions};
use super::typed_word::{Relation, TypedWord, split_words};

/// Multiplies the weight of an alternative if the word has a closer one.
const FALLBACK_FACTOR: f32 = 0.4;
/// The weight of a term of another language that has the stem of the word, but not its spelling.
const FOREIGN_STEM_WEIGHT: f32 = 0.7;
/// A word of the index is taken for a typo of one that is in this many times as many documents.
const MIN_CORRECTION_RATIO: usize = 50;
/// A word is no typo if it, or its completion, is in more documents than this.
const MAX_TYPO_FREQUENCY: usize = 3;
/// The most terms that match for one word, relation and language.
const MAX_LITERAL_COUNT: usize = 50;
/// The most terms that are translated for one word, relation and language.
const MAX_TRANSLATABLE_COUNT: usize = 5;
/// A query without a language is translated from at most this many, so its cost is linear in the number of languages.
const MAX_READING_COUNT: usize = 3;
/// The smallest odds, against the most probable language, of a language that a query is also read in.
const MIN_READING_ODDS: f32 = 0.1;

/// A term that a query word may stand for.
#[derive(Clone, Copy)]
pub(super) struct Alternative {
    pub language: usize,
    pub term: u32,
    /// 1 for the word as it was typed, and less for any other reading.
    pub weight: f32,
}

/// A word of a short query, with its weighted alternatives.
pub(super) struct QueryWord {
    pub surface_form: String,
    /// The terms whose translations match in every other language.
    pub translatable: Vec<Alternative>,
    /// The terms that match without translation, each in its own language.
    pub literal: Vec<Alternative>,
}

/// A language that a query is read in, and its weight.
type Reading = (usize, f32);

impl Query<'_> {
    /// Returns the distinct words of the query, with their alternatives for the languages `targets`.
    pub fn read_words(&self, targets: &[usize], options: TypingOptions) -> Vec<QueryWord> {
        let (text, vocabulary) = (self.text.unwrap_or_default(), &self.source().vocabulary);
        let typed_words = split_words(text, vocabulary, options);
        let readings = self.list_readings(text, options);
        let mut words = Vec::new();
        for &(term, _) in &self.terms {
            let mut word = self.read_term(term, targets);
            // A phrase has no typed word.
            if let Some(typed) =
                typed_words.iter().rfind(|typed| typed.stem.as_deref() == Some(self.stem(term)))
            {
                word.surface_form.clone_from(&typed.surface_form);
                self.add_alternatives(&mut word, typed, &readings, targets);
            }
            words.push(word);
        }

        let mut symbols = find_query_symbols(text, &vocabulary.rules);
        symbols.sort_unstable();
        symbols.dedup();
        words.extend(symbols.into_iter().map(|symbol| self.read_symbol(symbol, targets)));

        // A stop word may be the start of a word, or lack its accents. Vietnamese without tones has many such words.
        if words.is_empty() || vocabulary.rules.lang() == "vi" && text.is_ascii() {
            for typed in typed_words.iter().filter(|typed| typed.stem.is_none()) {
                let mut word = QueryWord::new(&typed.surface_form);
                self.add_alternatives(&mut word, typed, &readings, targets);
                words.extend(word.has_alternatives().then_some(word));
            }
        }
        words
    }

    fn list_readings(&self, text: &str, options: TypingOptions) -> Vec<Reading> {
        let mut readings = vec![(self.language(), 1.0)];
        if options.is_language_inferred {
            let others = (self.index.rank_languages(text, options).into_iter())
                .filter(|&(language, odds)| language != self.language() && odds >= MIN_READING_ODDS);
            readings.extend(others.map(|(language, odds)| (language, odds.sqrt())));
        }
        readings
    }

    fn read_term(&self, term: u32, targets: &[usize]) -> QueryWord {
        let mut word = QueryWord::new(self.surface_form(term));
        let create_exact = |language, term| Alternative { language, term, weight: 1.0 };
        word.translatable
            .extend(self.unknown_index(term).is_none().then(|| create_exact(self.language(), term)));
        for &language in targets {
            word.literal
                .extend(self.find_identical_term(term, language).map(|term| create_exact(language, term)));
        }
        word
    }

    fn read_symbol(&self, symbol: String, targets: &[usize]) -> QueryWord {
        let find_literal = |&language: &usize| {
            Some(Alternative { language, term: self.index.find_symbol(language, &symbol)?, weight: 1.0 })
        };
        let literal = targets.iter().filter_map(find_literal).collect();
        QueryWord { surface_form: symbol, translatable: Vec::new(), literal }
    }

    /// Adds to `word` the terms that are related to `typed`: in each of `readings`, and as a name in other `targets`.
    /// The alternatives in one language do not depend on which other languages are among `targets`.
    fn add_alternatives(
        &self,
        word: &mut QueryWord,
        typed: &TypedWord,
        readings: &[Reading],
        targets: &[usize],
    ) {
        let languages = &self.index.space.languages;
        let is_trained_word = word.translatable.iter().any(|exact| self.source().idf.contains(exact.term));
        let related = self.find_related(typed, readings, Relation::Typo);
        let stem_matches = std::mem::take(&mut word.literal);
        if !related.is_empty() {
            word.translatable.clear();
        }
        for group in &related {
            if readings.iter().take(MAX_READING_COUNT).any(|&(language, _)| language == group.language) {
                let is_in_model = |term| (term as usize) < languages[group.language].term_count();
                group.append_to(&mut word.translatable, is_in_model, MAX_TRANSLATABLE_COUNT);
            }
            if targets.contains(&group.language) {
                let is_indexed = |term| self.index.count_documents(group.language, term) > 0;
                group.append_to(&mut word.literal, is_indexed, MAX_LITERAL_COUNT);
            }
        }

        // A stop word is no name: the `the` of a Chinese document is a quotation of English.
        if typed.stem.is_none() {
            return;
        }
        // Other languages are searched no further than was necessary in `readings`.
        let max_relation =
            related.first().map_or(Relation::Typo, |group| group.relation.max(Relation::Accents));
        for &target in targets.iter().filter(|&&target| readings.iter().all(|reading| reading.0 != target)) {
            // The translation table decides whether two words of the training corpus correspond.
            let is_name = |term| {
                !(is_trained_word && languages[target].idf.contains(term))
                    && self.index.count_documents(target, term) > 0
            };
            for group in self.find_related(typed, &[(target, 1.0)], max_relation) {
                group.append_to(&mut word.literal, is_name, MAX_LITERAL_COUNT);
            }
        }
        for stem_match in stem_matches {
            let weight = if stem_match.language == self.language() { 1.0 } else { FOREIGN_STEM_WEIGHT };
            push_distinct(&mut word.literal, Alternative { weight, ..stem_match });
        }
    }

    /// Returns the terms of `readings` that are related to `typed`, from the closest relation to `max_relation`.
    fn find_related(
        &self,
        typed: &TypedWord,
        readings: &[Reading],
        max_relation: Relation,
    ) -> Vec<RelatedTerms> {
        let find_groups = |relation: Relation| -> Vec<_> {
            let find_group = |&(language, weight): &Reading| {
                let terms = self.index.find_related_terms(typed, language, relation);
                RelatedTerms { language, relation, weight, terms }
            };
            let groups = readings.iter().filter(|_| relation <= max_relation).map(find_group);
            groups.filter(|group| !group.terms.is_empty()).collect()
        };
        let mut groups: Vec<_> = [Relation::Exact, Relation::Accents, Relation::Completion]
            .into_iter()
            .flat_map(find_groups)
            .collect();
        // `libr` has the stem of `libre`, but is as much the start of `library`.
        let is_unfinished = groups.last().is_some_and(|group| group.relation == Relation::Completion)
            && !readings.iter().any(|&(language, _)| self.index.has_spelling(typed, language));
        if is_unfinished {
            groups.iter_mut().for_each(|group| group.relation = Relation::Completion);
        }
        if let Some(min_frequency) = self.compute_min_correction_frequency(&groups) {
            for mut group in find_groups(Relation::Typo) {
                group
                    .terms
                    .retain(|&term| self.index.count_all_documents(group.language, term) >= min_frequency);
                groups.extend((!group.terms.is_empty()).then_some(group));
            }
        }

        let closest = groups.first().map(|group| group.relation);
        for group in &mut groups {
            let factor = if Some(group.relation) == closest { 1.0 } else { FALLBACK_FACTOR };
            group.weight *= factor * group.relation.weight();
        }
        groups
    }

    /// Returns the number of documents that the correction of a word needs, or `None` if the word is no typo.
    /// `groups` are its other related terms. A large index has the common typos too.
    fn compute_min_correction_frequency(&self, groups: &[RelatedTerms]) -> Option<usize> {
        let mut max_frequency = 0;
        for &RelatedTerms { language, relation, ref terms, .. } in groups {
            let is_in_model = (terms[0] as usize) < self.index.space.languages[language].term_count();
            let frequency = self.index.count_all_documents(language, terms[0]);
            if frequency > MAX_TYPO_FREQUENCY || is_in_model && relation <= Relation::Accents {
                return None;
            }
            if relation <= Relation::Accents {
                max_frequency = max_frequency.max(frequency);
            }
        }
        Some(MIN_CORRECTION_RATIO * max_frequency)
    }
}

/// The terms of one language that have one relation to a typed word, the most frequent first.
struct RelatedTerms {
    language: usize,
    relation: Relation,
    weight: f32,
    terms: Vec<u32>,
}

impl RelatedTerms {
    /// Appends the first `max_count` terms that satisfy `is_eligible`, except those that `alternatives` has.
    fn append_to(
        &self,
        alternatives: &mut Vec<Alternative>,
        is_eligible: impl Fn(u32) -> bool,
        max_count: usize,
    ) {
        let &Self { language, weight, .. } = self;
        for &term in self.terms.iter().filter(|&&term| is_eligible(term)).take(max_count) {
            push_distinct(alternatives, Alternative { language, term, weight });
        }
    }
}

fn push_distinct(alternatives: &mut Vec<Alternative>, new: Alternative) {
    if !alternatives.iter().any(|other| (other.language, other.term) == (new.language, new.term)) {
        alternatives.push(new);
    }
}

impl QueryWord {
    fn new(surface_form: &str) -> Self {
        Self { surface_form: surface_form.into(), translatable: Vec::new(), literal: Vec::new() }
    }

    pub fn has_alternatives(&self) -> bool {
        !(self.translatable.is_empty() && self.literal.is_empty())
    }
}
