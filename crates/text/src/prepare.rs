//! Vocabulary selection: which words of a training corpus a model counts.

use std::cmp::Reverse;

use crosstopic_sparse::RaggedArray;

use crate::interner::Interner;
use crate::phrases::{PhraseMode, PhraseOptions, Phrases, encode_documents, select_phrases};
use crate::rules::{Analysis, Rules, SkipReason};
use crate::term_list::{SortedTerms, assign_term_ids, rank_surface_form, to_sort_key};
use crate::tokens::{TokenizedCorpus, count_documents, count_tokens, find_rare_tokens};
use crate::vocabulary::EncodedTerms;

/// A surface form is a variant of its word if it recurs, and has at least one in this many of the word's tokens.
const MAX_TOKENS_PER_VARIANT: usize = 10;

/// The thresholds at which a word is too common or too rare for the vocabulary.
#[derive(Clone, Copy, Debug)]
pub struct FrequencyCutoffs {
    /// The number of most frequent words, by token count, that are too common.
    pub drop_commonest: usize,
    /// A word with a higher document frequency is too common.
    pub max_documents: usize,
    /// A word with a lower document frequency is too rare.
    pub min_documents: usize,
    /// Once the vocabulary has this size, all less frequent words are too rare.
    pub max_vocabulary: usize,
    /// A word with a lower document frequency is not even a term.
    pub min_term_documents: usize,
}

/// The number of tokens that were dropped for each reason. Punctuation is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DroppedTokenCounts {
    pub stop: usize,
    pub number: usize,
    pub fragment: usize,
    pub url: usize,
    pub mention: usize,
    pub hashtag: usize,
    pub common: usize,
    pub rare: usize,
}

/// The training documents of one language, encoded with the vocabulary selected from them.
pub struct PreparedCorpus {
    /// The vocabulary, in descending order of token count. Ties are in byte order, because the order of first
    /// occurrence would reveal the word order of the documents.
    pub words: Vec<String>,
    /// The most frequent surface form of each word.
    pub surface_forms: Vec<String>,
    /// The other usual surface forms of the words, each with the id of its word.
    pub variants: Vec<(String, u32)>,
    /// The most frequent surface form of each word that was dropped as too common.
    pub common_surface_forms: Vec<String>,
    /// The documents, as indices into `words`. A phrase is followed by its words.
    pub documents: RaggedArray,
    pub dropped: DroppedTokenCounts,
    /// The number of tokens of `documents` that come from hashtags.
    pub hashtag_token_count: usize,
    /// The documents with their repeated lines, their numbers and the words outside the vocabulary.
    pub terms: EncodedTerms,
    /// The documents that [`TokenizedCorpus::remove_repeats`] removed or shortened, encoded like `documents`.
    pub changed_documents: RaggedArray,
}

impl DroppedTokenCounts {
    fn add_skipped(&mut self, reason: SkipReason, count: usize) {
        match reason {
            SkipReason::Punctuation => {}
            SkipReason::Stopword => self.stop += count,
            SkipReason::Number => self.number += count,
            SkipReason::Fragment => self.fragment += count,
            SkipReason::Url => self.url += count,
            SkipReason::Mention => self.mention += count,
            SkipReason::Hashtag => self.hashtag += count,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct WordStats {
    token_count: usize,
    document_count: usize,
    /// The id of the most frequent surface form so far, and its token count.
    top_form_id: u32,
    top_form_count: usize,
}

/// The single words of a corpus.
#[derive(Default)]
struct WordTable {
    words: Interner,
    stats: Vec<WordStats>,
    word_by_token: Vec<Option<u32>>,
    forms: Interner,
    form_counts: Vec<usize>,
    word_by_form: Vec<u32>,
}

impl WordTable {
    /// `analyses` and `token_counts` have an item for each distinct token of `corpus`.
    fn new(
        corpus: &TokenizedCorpus,
        analyses: &[Result<Analysis, SkipReason>],
        token_counts: &[usize],
    ) -> Self {
        let mut table = Self::default();
        for (analysis, &count) in analyses.iter().zip(token_counts) {
            let word_id = analysis
                .as_ref()
                .ok()
                .filter(|_| count > 0)
                .map(|analysis| table.add_tokens(analysis, count));
            table.word_by_token.push(word_id);
        }
        let document_counts =
            count_documents(corpus.documents.iter(), &table.word_by_token, table.words.len());
        table.stats.iter_mut().zip(document_counts).for_each(|(stats, count)| stats.document_count = count);
        table
    }

    /// Adds `count` tokens that have `analysis`, and returns the id of their word.
    fn add_tokens(&mut self, analysis: &Analysis, count: usize) -> u32 {
        let (form_id, word_id) =
            (self.forms.intern(&analysis.surface_form), self.words.intern(&analysis.word));
        self.form_counts.resize(self.forms.len(), 0);
        self.word_by_form.resize(self.forms.len(), word_id);
        self.stats.resize(self.words.len(), WordStats::default());
        let form_count = &mut self.form_counts[form_id as usize];
        let stats = &mut self.stats[word_id as usize];
        *form_count += count;
        stats.token_count += count;
        let rank = |id, count| (Reverse(count), rank_surface_form(self.forms.get(id)));
        if rank(form_id, *form_count) < rank(stats.top_form_id, stats.top_form_count) {
            (stats.top_form_id, stats.top_form_count) = (form_id, *form_count);
        }
        word_id
    }

    /// Returns the ids of the words that are too common, in descending order of token count. The first are those
    /// that `drop_commonest` selects.
    fn list_common_words(&self, cutoffs: FrequencyCutoffs) -> Vec<u32> {
        let get_rank = |&word: &u32| (Reverse(self.stats[word as usize].token_count), self.words.get(word));
        let mut words: Vec<u32> = (0..self.words.len() as u32).collect();
        if cutoffs.drop_commonest < words.len() {
            words.select_nth_unstable_by_key(cutoffs.drop_commonest, get_rank);
            let rest = words.split_off(cutoffs.drop_commonest).into_iter();
            words.extend(
                rest.filter(|&word| self.stats[word as usize].document_count > cutoffs.max_documents),
            );
        }
        words.sort_unstable_by_key(get_rank);
        words
    }

    fn get_top_form(&self, word: u32) -> &str {
        self.forms.get(self.stats[word as usize].top_form_id)
    }

    /// Returns the usual surface forms other than the most frequent, for the words that have a final id.
    fn list_variants(&self, final_ids: &[Option<u32>]) -> Vec<(String, u32)> {
        let get_variant = |(form_id, &word): (u32, &u32)| {
            let (final_id, stats) = (final_ids[word as usize]?, &self.stats[word as usize]);
            let count = self.form_counts[form_id as usize];
            let is_usual = count > 1 && MAX_TOKENS_PER_VARIANT * count >= stats.token_count;
            (is_usual && form_id != stats.top_form_id).then(|| (self.forms.get(form_id).to_owned(), final_id))
        };
        (0..).zip(&self.word_by_form).filter_map(get_variant).collect()
    }
}

/// A word or a phrase that may enter the vocabulary.
struct Candidate<'a> {
    word: &'a str,
    surface_form: &'a str,
    /// The id of the word, or the number of words plus the index of the phrase.
    id: usize,
    token_count: usize,
    document_count: usize,
    is_seed: bool,
}

impl PreparedCorpus {
    /// Selects a vocabulary of single words.
    pub fn new(corpus: &TokenizedCorpus, rules: &Rules, cutoffs: FrequencyCutoffs) -> Self {
        Self::with_phrases(corpus, rules, cutoffs, &PhraseOptions::default())
    }

    /// Selects a vocabulary of words and phrases. Phrases do not change the counts of words.
    pub fn with_phrases(
        corpus: &TokenizedCorpus,
        rules: &Rules,
        cutoffs: FrequencyCutoffs,
        phrase_options: &PhraseOptions,
    ) -> Self {
        let token_counts = count_tokens(&corpus.documents, corpus.distinct_tokens.len());
        let analyses = corpus.map_distinct_tokens(|token| rules.analyze(token));
        let table = WordTable::new(corpus, &analyses, &token_counts);
        let word_count = table.words.len();

        let common = table.list_common_words(cutoffs);
        let commonest = &common[..cutoffs.drop_commonest.min(word_count)];
        let mut is_common = vec![false; word_count];
        common.iter().for_each(|&word| is_common[word as usize] = true);

        let function_words: Interner = commonest.iter().map(|&word| table.words.get(word)).collect();
        let is_function_word = |word: &str| function_words.find(word).is_some();
        let phrases = select_phrases(
            corpus,
            rules,
            (&analyses, &token_counts),
            &table.forms,
            is_function_word,
            phrase_options,
            cutoffs,
        );

        let mut candidates = list_candidates(&table, &phrases);
        candidates.retain(|candidate| is_common.get(candidate.id) != Some(&true));
        let kept = cutoffs.select_candidates(candidates);
        let mut final_ids = vec![None; word_count + phrases.list.len()];
        (0..).zip(&kept).for_each(|(final_id, candidate)| final_ids[candidate.id] = Some(final_id));

        let mut dropped = DroppedTokenCounts::default();
        for ((analysis, word), count) in
            analyses.iter().zip(&table.word_by_token).zip(token_counts.iter().copied())
        {
            match (analysis, word.map(|word| word as usize)) {
                (Err(reason), _) => dropped.add_skipped(*reason, count),
                (_, Some(word)) if is_common[word] => dropped.common += count,
                (_, Some(word)) if final_ids[word].is_none() => dropped.rare += count,
                _ => {}
            }
        }

        let words = Interner::from_list(kept.iter().map(|candidate| candidate.word));
        let get_id = |(word, analysis): (&Option<u32>, &Result<Analysis, _>)| match word {
            Some(word) => final_ids[*word as usize],
            None => words.find(&analysis.as_ref().ok()?.word),
        };
        let ids: Vec<_> = table.word_by_token.iter().zip(&analyses).map(get_id).collect();
        // Only the phrases of the vocabulary compete for tokens, as they will in new text.
        let find_phrases = phrases.create_finder(|phrase| final_ids[word_count + phrase]);
        let is_kept_hashtag =
            |&(id, token): &(usize, &str)| ids[id].is_some() && rules.strip_hashtag_suffix(token).is_some();
        let hashtag_token_count = corpus
            .distinct_tokens
            .iter()
            .enumerate()
            .filter(is_kept_hashtag)
            .map(|(id, _)| token_counts[id])
            .sum();
        let encode = |documents: &RaggedArray, matches: &RaggedArray<_>| {
            encode_documents(documents.iter().zip(matches.iter()), &ids, PhraseMode::KeepWords)
        };
        let matches = find_phrases(&corpus.documents);
        let changed_matches = find_phrases(&corpus.changed_documents);
        let term_matches = corpus.select_term_rows(&matches, &changed_matches);
        let (term_ids, new_terms) = select_terms(corpus, rules, analyses, &words, cutoffs.min_term_documents);
        Self {
            variants: table.list_variants(&final_ids),
            words: kept.iter().map(|candidate| candidate.word.into()).collect(),
            surface_forms: kept.iter().map(|candidate| candidate.surface_form.into()).collect(),
            common_surface_forms: common.iter().map(|&word| table.get_top_form(word).into()).collect(),
            documents: encode(&corpus.documents, &matches),
            dropped,
            hashtag_token_count,
            terms: EncodedTerms {
                documents: encode_documents(
                    corpus.term_documents().zip(term_matches),
                    &term_ids,
                    PhraseMode::KeepWords,
                ),
                words: new_terms.terms,
                surface_forms: new_terms.surface_forms,
            },
            changed_documents: encode(&corpus.changed_documents, &changed_matches),
        }
    }
}

/// Returns the term id of each distinct token of `corpus`, and the terms that are not among `words`. `analyses`
/// has the result of [`Rules::analyze`] for each distinct token.
fn select_terms(
    corpus: &TokenizedCorpus,
    rules: &Rules,
    analyses: Vec<Result<Analysis, SkipReason>>,
    words: &Interner,
    min_documents: usize,
) -> (Vec<Option<u32>>, SortedTerms) {
    let documents = corpus.term_documents();
    let tokens = corpus.distinct_tokens.iter().zip(corpus.mark_occurring_tokens(documents.clone()));
    let to_term = |(analysis, (token, occurs)): (Result<_, _>, _)| match (analysis, occurs) {
        (_, false) => None,
        (Err(SkipReason::Number), _) => rules.analyze_term(token).ok(),
        (analysis, _) => analysis.ok(),
    };
    let terms: Vec<_> = analyses.into_iter().zip(tokens).map(to_term).collect();
    let keys = terms.iter().map(|term| Some(term.as_ref()?.word.as_str()));
    let is_rare = find_rare_tokens(documents, keys, min_documents);
    assign_term_ids(
        words,
        terms.iter().zip(is_rare).map(|(term, is_rare)| term.as_ref().filter(|_| !is_rare)),
    )
}

/// Returns the words of `table`, and then `phrases`.
fn list_candidates<'a>(table: &'a WordTable, phrases: &'a Phrases) -> Vec<Candidate<'a>> {
    let words = table.stats.iter().enumerate().map(|(id, stats)| Candidate {
        word: table.words.get(id as u32),
        surface_form: table.get_top_form(id as u32),
        id,
        token_count: stats.token_count,
        document_count: stats.document_count,
        is_seed: false,
    });
    let phrases = (table.words.len()..).zip(&phrases.list).map(|(id, phrase)| Candidate {
        word: &phrase.word,
        surface_form: &phrase.surface_form,
        id,
        token_count: phrase.frequency.token_count,
        document_count: phrase.frequency.document_count,
        is_seed: phrase.is_seed,
    });
    words.chain(phrases).collect()
}

impl FrequencyCutoffs {
    /// Returns the seed phrases and the `candidates` that are not too rare, in descending order of token count.
    fn select_candidates<'a>(&self, mut candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        candidates.retain(|candidate| candidate.is_seed || candidate.document_count >= self.min_documents);
        candidates
            .sort_by_cached_key(|candidate| (Reverse(candidate.token_count), to_sort_key(candidate.word)));
        let is_kept =
            |(rank, candidate): &(usize, Candidate)| *rank < self.max_vocabulary || candidate.is_seed;
        candidates.into_iter().enumerate().filter(is_kept).map(|(_, candidate)| candidate).collect()
    }
}
