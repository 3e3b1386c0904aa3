//! Selection of the phrases of a training corpus: collocations, dictionary entries and seed phrases.

use std::cmp::Reverse;

use crosstopic_sparse::RaggedArray;
use foldhash::{HashMap, HashSet};

use super::collocations::{Frequency, Role, TokenPart, find_collocations};
use super::{
    APOSTROPHE, PART_SEPARATOR, PhraseMatch, PhraseMatcher, to_part, tokenize_texts, trim_punctuation,
};
use crate::interner::Interner;
use crate::prepare::FrequencyCutoffs;
use crate::rules::{Analysis, Rules, SkipReason};
use crate::script::{is_punctuation, join_tokens};
use crate::term_list::rank_surface_form;
use crate::tokens::TokenizedCorpus;

/// A collocation occurs in at least this many documents, so it reveals the word order of none of them.
const MIN_COLLOCATION_DOCUMENTS: usize = 5;
/// A dictionary entry is known to be a phrase, so it needs less evidence.
const MIN_DICTIONARY_DOCUMENTS: usize = 2;

/// The sources of the phrases of one language. The default gives no phrases.
#[derive(Clone, Debug, Default)]
pub struct PhraseOptions {
    /// Whether to learn collocations from the corpus.
    pub learns_collocations: bool,
    /// Dictionary entries. One of several words is a phrase if it recurs in the corpus.
    pub dictionary_entries: Vec<String>,
    /// Seed words. One of several tokens is a phrase whatever the cutoffs. A final `*` matches any suffix.
    pub seeds: Vec<String>,
    /// The number of documents that a seed phrase must occur in.
    pub min_seed_documents: usize,
}

pub(crate) struct Phrase {
    /// The parts, joined by [`PART_SEPARATOR`].
    pub word: String,
    /// The most frequent surface form.
    pub surface_form: String,
    pub frequency: Frequency,
    pub is_seed: bool,
    parts: Vec<u32>,
}

/// The selected phrases of a corpus.
#[derive(Default)]
pub(crate) struct Phrases {
    pub list: Vec<Phrase>,
    part_by_token: Vec<Option<u32>>,
}

impl Phrases {
    /// Returns a function that finds, in documents of token ids, the phrases to which `get_id` assigns an id.
    /// `get_id` receives indices into `list`.
    pub fn create_finder(
        &self,
        get_id: impl Fn(usize) -> Option<u32>,
    ) -> impl Fn(&RaggedArray) -> RaggedArray<PhraseMatch> {
        let mut matcher = PhraseMatcher::default();
        for (index, phrase) in self.list.iter().enumerate() {
            if let Some(id) = get_id(index) {
                matcher.insert(&phrase.parts, id);
            }
        }
        move |documents| matcher.find_matches(documents, &self.part_by_token)
    }
}

/// Selects the phrases of `corpus`. `analyses` and `token_counts` have an item for each distinct token.
/// `word_forms` are the surface forms of its single words. `is_function_word` tells which of the words that the
/// rules keep substitute for a stop list.
pub(crate) fn select_phrases(
    corpus: &TokenizedCorpus,
    rules: &Rules,
    (analyses, token_counts): (&[Result<Analysis, SkipReason>], &[usize]),
    word_forms: &Interner,
    is_function_word: impl Fn(&str) -> bool,
    options: &PhraseOptions,
    cutoffs: FrequencyCutoffs,
) -> Phrases {
    if !options.learns_collocations && options.dictionary_entries.is_empty() && options.seeds.is_empty() {
        return Phrases::default();
    }
    let mut parts = Interner::default();
    let to_token_part = |(token, analysis)| {
        let part = to_part(rules, token, analysis);
        let role = assign_role(rules, token, &part, analysis, &is_function_word);
        TokenPart { part: parts.intern(&part), role }
    };
    let token_parts: Vec<_> = corpus.distinct_tokens.iter().zip(analyses).map(to_token_part).collect();
    let part_by_token = token_parts.iter().map(|token| Some(token.part)).collect();
    let selector = Selector { corpus, rules, analyses, parts, token_parts, part_by_token };

    // Each candidate has the number of documents that it must occur in.
    let mut candidates = HashMap::default();
    let mut min_documents = cutoffs.min_documents.max(MIN_COLLOCATION_DOCUMENTS);
    if options.learns_collocations {
        let collocations = find_collocations(
            &corpus.documents,
            &selector.token_parts,
            token_counts,
            selector.parts.len(),
            min_documents,
        );
        candidates.extend(collocations.into_iter().map(|parts| (parts, min_documents)));
    }
    min_documents = cutoffs.min_documents.max(MIN_DICTIONARY_DOCUMENTS);
    let entries = selector.encode_dictionary_entries(&options.dictionary_entries, &is_function_word);
    candidates.extend(entries.into_iter().map(|parts| (parts, min_documents)));

    let seeds = selector.encode_seeds(&options.seeds);
    candidates.retain(|parts, _| !seeds.iter().any(|seed| can_preempt(parts, seed)));
    let to_candidate = |(parts, min_documents)| Candidate {
        parts,
        is_seed: false,
        document_range: min_documents..=cutoffs.max_documents,
    };
    let to_seed_candidate = |parts| Candidate {
        parts,
        is_seed: true,
        document_range: options.min_seed_documents.max(1)..=usize::MAX,
    };
    let mut candidates: Vec<_> =
        candidates.into_iter().map(to_candidate).chain(seeds.into_iter().map(to_seed_candidate)).collect();
    candidates.sort_unstable_by(|a, b| a.parts.cmp(&b.parts));
    selector.keep_frequent(candidates, word_forms)
}

fn assign_role(
    rules: &Rules,
    token: &str,
    part: &str,
    analysis: &Result<Analysis, SkipReason>,
    is_function_word: impl Fn(&str) -> bool,
) -> Role {
    // Vietnamese puts spaces between syllables, and a function word such as `chính` is one of `chính phủ`.
    let function_role = if rules.lang() == "vi" { Role::Syllable } else { Role::Connector };
    match analysis {
        Ok(_) if is_punctuation(token) || part.contains(PART_SEPARATOR) => Role::Boundary,
        Ok(_) if is_function_word(part) => function_role,
        Ok(_) => Role::Word,
        Err(SkipReason::Stopword) if is_private(rules, token) => Role::Boundary,
        Err(SkipReason::Stopword | SkipReason::Fragment) => function_role,
        Err(_) if part == APOSTROPHE && matches!(rules.lang(), "fr" | "it" | "ca") => Role::Elision,
        Err(_) => Role::Boundary,
    }
}

/// Returns whether `token` is one of the user's stop words, which no saved file may contain.
fn is_private(rules: &Rules, token: &str) -> bool {
    rules.is_inflected_stopword(&rules.to_surface_form(token))
}

/// Returns whether leftmost-longest matching can prefer `phrase` to an overlapping occurrence of `seed`.
fn can_preempt(phrase: &[u32], seed: &[u32]) -> bool {
    let overlaps_at = |start: usize| phrase[start..].iter().zip(seed).all(|(a, b)| a == b);
    phrase.starts_with(seed) || (1..phrase.len()).any(overlaps_at)
}

struct Candidate {
    parts: Vec<u32>,
    is_seed: bool,
    /// The document frequencies with which the candidate is kept.
    document_range: std::ops::RangeInclusive<usize>,
}

struct Selector<'a> {
    corpus: &'a TokenizedCorpus,
    rules: &'a Rules,
    analyses: &'a [Result<Analysis, SkipReason>],
    parts: Interner,
    token_parts: Vec<TokenPart>,
    part_by_token: Vec<Option<u32>>,
}

impl Selector<'_> {
    /// Returns the part ids of the entries that have several words, without the function words at their ends.
    fn encode_dictionary_entries(
        &self,
        entries: &[String],
        is_function_word: impl Fn(&str) -> bool + Copy,
    ) -> Vec<Vec<u32>> {
        let entries = tokenize_texts(self.rules, entries.iter().cloned());
        // Most entries are one token, which is not worth stemming.
        let mut cache = vec![None; entries.distinct_tokens.len()];
        let mut analyze_token = |id: u32| {
            *cache[id as usize].get_or_insert_with(|| {
                let token = entries.distinct_tokens.get(id);
                let analysis = self.rules.analyze(token);
                let part = to_part(self.rules, token, &analysis);
                (self.parts.find(&part), assign_role(self.rules, token, &part, &analysis, is_function_word))
            })
        };
        let encode_entry = |tokens: &[u32]| {
            let tokens: Vec<_> = tokens.iter().map(|&id| analyze_token(id)).collect();
            let is_word = |&(_, role): &(_, Role)| matches!(role, Role::Word | Role::Syllable);
            let tokens = &tokens[tokens.iter().position(is_word)?..=tokens.iter().rposition(is_word)?];
            let has_role = |expected| tokens.iter().any(|&(_, role)| role == expected);
            let is_phrase = tokens.len() > 1 && has_role(Role::Word) && !has_role(Role::Boundary);
            is_phrase.then(|| tokens.iter().map(|&(part, _)| part).collect())?
        };
        entries.documents.iter().filter(|tokens| tokens.len() > 1).filter_map(encode_entry).collect()
    }

    /// Returns the part ids of the seeds that have several tokens. A pattern gives a phrase for each match.
    fn encode_seeds(&self, seeds: &[String]) -> HashSet<Vec<u32>> {
        let texts = seeds.iter().map(|seed| seed.trim_end_matches('*').to_owned());
        let tokenized = tokenize_texts(self.rules, texts);
        let find_part =
            |token: &&str| self.parts.find(&to_part(self.rules, token, &self.rules.analyze(token)));
        let mut phrases = HashSet::default();
        for (seed, ids) in seeds.iter().zip(tokenized.documents.iter()) {
            let tokens: Vec<_> = ids.iter().map(|&id| tokenized.distinct_tokens.get(id)).collect();
            let tokens = trim_punctuation(&tokens);
            if let [head @ .., last] = tokens
                && !head.is_empty()
                && !tokens.iter().any(|token| is_private(self.rules, token))
                && let Some(head) = head.iter().map(find_part).collect::<Option<Vec<_>>>()
            {
                let last_parts = if seed.ends_with('*') {
                    self.find_prefixed_parts(last)
                } else {
                    Vec::from_iter(find_part(last))
                };
                phrases.extend(last_parts.into_iter().map(|part| [&head[..], &[part]].concat()));
            }
        }
        phrases
    }

    /// Returns the part id of each word that has a surface form that starts with `prefix`.
    fn find_prefixed_parts(&self, prefix: &str) -> Vec<u32> {
        let prefix = self.rules.to_surface_form(prefix);
        let has_prefix = |analysis: &Analysis| analysis.surface_form.starts_with(&prefix);
        let tokens = self.analyses.iter().zip(&self.token_parts);
        tokens
            .filter(|(analysis, _)| analysis.as_ref().is_ok_and(has_prefix))
            .map(|(_, token)| token.part)
            .collect()
    }

    /// Keeps the candidates whose document frequency is in range once overlaps have been resolved.
    fn keep_frequent(self, candidates: Vec<Candidate>, word_forms: &Interner) -> Phrases {
        let mut matcher = PhraseMatcher::default();
        (0..).zip(&candidates).for_each(|(id, candidate)| matcher.insert(&candidate.parts, id));
        let documents = &self.corpus.documents;
        let mut frequencies = vec![Frequency::default(); candidates.len()];
        let mut token_sequences = HashMap::<(u32, &[u32]), usize>::default();
        for (document, matches) in matcher.find_matches(documents, &self.part_by_token).iter().enumerate() {
            for found in matches {
                frequencies[found.phrase_id as usize].add_occurrence(document);
                *token_sequences
                    .entry((found.phrase_id, found.get_tokens(documents.row(document))))
                    .or_default() += 1;
            }
        }
        let is_in_range = |id: usize| candidates[id].document_range.contains(&frequencies[id].document_count);
        let mut form_counts = vec![HashMap::<String, usize>::default(); candidates.len()];
        for ((id, tokens), count) in
            token_sequences.into_iter().filter(|&((id, _), _)| is_in_range(id as usize))
        {
            *form_counts[id as usize].entry(self.join_surface_forms(tokens)).or_default() += count;
        }

        let to_phrase = |(id, Candidate { parts, is_seed, .. }): (usize, _)| {
            let forms = form_counts[id].iter();
            let (form, _) = forms.min_by_key(|&(form, &count)| (Reverse(count), rank_surface_form(form)))?;
            let word =
                parts.iter().map(|&part| self.parts.get(part)).collect::<Vec<_>>().join(PART_SEPARATOR);
            // Without spaces, a phrase can look like a word that the segmenter did not split elsewhere.
            (is_seed || word_forms.find(form).is_none()).then(|| Phrase {
                word,
                surface_form: form.clone(),
                frequency: frequencies[id],
                is_seed,
                parts,
            })
        };
        let list = candidates.into_iter().enumerate().filter_map(to_phrase).collect();
        Phrases { list, part_by_token: self.part_by_token }
    }

    fn join_surface_forms(&self, tokens: &[u32]) -> String {
        join_tokens(
            tokens.iter().map(|&token| self.rules.to_surface_form(self.corpus.distinct_tokens.get(token))),
        )
    }
}
