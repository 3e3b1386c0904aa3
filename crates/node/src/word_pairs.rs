//! Translation tables: dictionaries, and the combination of all sources of word pairs.

use crosstopic_lexicon::{self as lexicon, dictionary, word_pairs};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};

/// The sizes of the three nested term sets of a language. Each set is a prefix of the term ids.
#[napi(object, object_to_js = false)]
#[derive(Clone, Copy)]
pub struct TermCounts {
    /// The terms that the topic model counts.
    pub vocabulary: u32,
    /// All terms of the corpus.
    pub corpus: u32,
    /// The corpus terms and the terms that occur only in dictionaries.
    pub total: u32,
}

impl From<TermCounts> for lexicon::TermCounts {
    fn from(TermCounts { vocabulary, corpus, total }: TermCounts) -> Self {
        Self { vocabulary: vocabulary as usize, corpus: corpus as usize, total: total as usize }
    }
}

/// The word pairs of two languages, by origin. Each matrix has a row for each term of the first language.
#[napi(object, object_to_js = false)]
pub struct WordPairSources {
    #[napi(ts_type = "[TermCounts, TermCounts]")]
    pub term_counts: (TermCounts, TermCounts),
    pub dictionary: Option<CsrMatrix>,
    pub identical: Option<CsrMatrix>,
    pub induced: Option<CsrMatrix>,
}

impl WordPairSources {
    pub fn view(&self) -> word_pairs::WordPairSources<'_> {
        let [dictionary, identical, induced] = [&self.dictionary, &self.identical, &self.induced]
            .map(|pairs| pairs.as_ref().map(CsrMatrix::view));
        let term_counts = [self.term_counts.0.into(), self.term_counts.1.into()];
        word_pairs::WordPairSources { term_counts, dictionary, identical, induced }
    }
}

/// Returns the sum of all sources, over all terms.
#[napi(catch_unwind)]
pub fn build_translation_table(sources: WordPairSources) -> CsrMatrix {
    sources.view().build_translation_table().into()
}

/// Returns the sum of all sources, over the terms of the corpus.
#[napi(catch_unwind)]
pub fn build_corpus_translation_table(sources: WordPairSources) -> CsrMatrix {
    sources.view().build_corpus_translation_table().into()
}

/// Returns the reliable pairs between the two vocabularies, with weights in (0, 1].
#[napi(catch_unwind)]
pub fn select_confident_pairs(sources: WordPairSources) -> CsrMatrix {
    sources.view().select_confident_pairs().into()
}

/// Returns the `pairs` that are not negligible for both their terms.
#[napi(catch_unwind)]
pub fn prune_word_pairs(pairs: CsrMatrix, column_count: u32) -> CsrMatrix {
    word_pairs::prune_word_pairs(pairs.view(), column_count as usize).into()
}

/// The word id of every token of a language.
#[napi(object, object_to_js = false)]
pub struct CorpusTokens {
    pub tokens: Uint32Array,
    pub vocabulary_size: u32,
}

#[napi(object, object_from_js = false)]
pub struct WordPairCoverage {
    /// The number of pairs whose terms are both in the vocabulary.
    pub pair_count: u32,
    /// For each language, the fraction of its tokens whose word is in one of those pairs.
    #[napi(ts_type = "[number, number]")]
    pub token_fractions: Vec<f64>,
}

#[napi(catch_unwind)]
pub fn compute_coverage(pairs: CsrMatrix, first: CorpusTokens, second: CorpusTokens) -> WordPairCoverage {
    let vocabulary_sizes = [first.vocabulary_size as usize, second.vocabulary_size as usize];
    let coverage =
        word_pairs::compute_coverage(pairs.view(), vocabulary_sizes, [&first.tokens, &second.tokens]);
    WordPairCoverage {
        pair_count: coverage.pair_count as u32,
        token_fractions: coverage.token_fractions.into(),
    }
}

/// A language that occurs in a dictionary.
#[napi(object, object_to_js = false)]
pub struct DictionaryLanguage {
    /// The term ids of each distinct phrase.
    pub phrases: RaggedArray,
    pub term_counts: TermCounts,
}

/// A dictionary whose languages and phrases have been replaced by indices.
#[napi(object, object_to_js = false)]
pub struct IndexedDictionary {
    /// The index of each column's `DictionaryLanguage`.
    pub first: u32,
    pub second: u32,
    /// The indices of the two phrases of each entry, interleaved.
    pub entries: Uint32Array,
    pub weights: Float64Array,
}

/// The dictionary pairs of two languages.
#[napi(object, object_from_js = false)]
pub struct DictionaryMatrix {
    pub pairs: CsrMatrix,
    pub entry_count: u32,
    pub used_entry_count: u32,
    /// The indices of the languages through which the dictionary was composed.
    pub pivots: Vec<u32>,
}

/// Returns the direct or composed dictionary, if any, of each of `languagePairs`, which index `languages`.
#[napi(catch_unwind)]
pub fn encode_dictionaries(
    languages: Vec<DictionaryLanguage>,
    dictionaries: Vec<IndexedDictionary>,
    language_pairs: Vec<(u32, u32)>,
) -> Vec<Option<DictionaryMatrix>> {
    let languages = languages.iter().map(|language| dictionary::DictionaryLanguage {
        phrases: language.phrases.view(),
        term_counts: language.term_counts.into(),
    });
    let dictionaries = dictionaries.iter().map(|dictionary| dictionary::Dictionary {
        languages: [dictionary.first as usize, dictionary.second as usize],
        entries: dictionary.entries.as_chunks().0,
        weights: &dictionary.weights,
    });
    let set = dictionary::DictionarySet::new(&Vec::from_iter(languages), &Vec::from_iter(dictionaries));
    let encode = |(first, second): (u32, u32)| {
        let encoded = set.encode([first as usize, second as usize])?;
        Some(DictionaryMatrix {
            pairs: encoded.pairs.into(),
            entry_count: encoded.entry_count as u32,
            used_entry_count: encoded.used_entry_count as u32,
            pivots: encoded.pivots.into_iter().map(|pivot| pivot as u32).collect(),
        })
    };
    language_pairs.into_iter().map(encode).collect()
}
