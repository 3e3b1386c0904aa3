//! Bindings for tokenisation and vocabularies.

mod phrases;

use std::sync::Arc;

use crosstopic_text as text;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use self::phrases::PhraseOptions;
use crate::arrays::RaggedArray;
use crate::lexicon::SurfaceFormCorpus;
use crate::repeats::{LineFilter, RepeatConfig, Repeats, format_hashes, parse_hashes};
use crate::task::{ExecutionContext, Owned, Promise};

/// The rules that map the tokens of one language to words.
#[napi(object, object_to_js = false)]
pub struct Rules {
    pub lang: String,
    /// The revision of segmentation and normalisation: 1 or 2. Default 1.
    pub text_version: Option<u32>,
    /// Whether the user supplied the tokens, which are then not normalised.
    pub pretokenized: bool,
    pub fold_case: bool,
    pub stem: bool,
    pub drop_numbers: bool,
    /// Whether to drop URLs and e-mail addresses. Default `false`.
    pub drop_urls: Option<bool>,
    /// Whether to drop mentions and retweet markers. Default `false`.
    pub drop_mentions: Option<bool>,
    /// Whether to drop the words of hashtags. Default `false`.
    pub drop_hashtags: Option<bool>,
    /// Stop words that are matched before stemming.
    pub stop_surface_forms: Vec<String>,
    /// Stop words that are matched after stemming.
    pub stopwords: Vec<String>,
    /// More such stop words, as `hashStopwords` returned them.
    pub stopword_hashes: Option<Vec<String>>,
    /// The repeated lines that `Vocabulary.encode` removes.
    pub line_filter: Option<LineFilter>,
}

/// Converts the number by which JavaScript and stored files identify a text version.
pub fn to_text_version(number: u32) -> text::TextVersion {
    if number >= 2 { text::TextVersion::V2 } else { text::TextVersion::V1 }
}

impl From<Rules> for text::Rules {
    fn from(rules: Rules) -> Self {
        Self::new(text::RulesConfig {
            lang: rules.lang,
            version: rules.text_version.map(to_text_version).unwrap_or_default(),
            pretokenized: rules.pretokenized,
            fold_case: rules.fold_case,
            stem: rules.stem,
            drop_numbers: rules.drop_numbers,
            drop_urls: rules.drop_urls.unwrap_or_default(),
            drop_mentions: rules.drop_mentions.unwrap_or_default(),
            drop_hashtags: rules.drop_hashtags.unwrap_or_default(),
            stop_surface_forms: rules.stop_surface_forms,
            stopwords: rules.stopwords,
            stopword_hashes: parse_hashes(&rules.stopword_hashes.unwrap_or_default()),
        })
    }
}

/// The thresholds at which a word is too common or too rare for the vocabulary.
#[napi(object, object_to_js = false)]
pub struct FrequencyCutoffs {
    pub drop_commonest: u32,
    pub max_documents: u32,
    pub min_documents: u32,
    pub max_vocabulary: u32,
    pub min_term_documents: u32,
}

impl From<FrequencyCutoffs> for text::FrequencyCutoffs {
    fn from(cutoffs: FrequencyCutoffs) -> Self {
        Self {
            drop_commonest: cutoffs.drop_commonest as usize,
            max_documents: cutoffs.max_documents as usize,
            min_documents: cutoffs.min_documents as usize,
            max_vocabulary: cutoffs.max_vocabulary as usize,
            min_term_documents: cutoffs.min_term_documents as usize,
        }
    }
}

/// The number of tokens that were dropped for each reason.
#[napi(object, object_from_js = false)]
pub struct DroppedTokenCounts {
    pub stop: u32,
    pub number: u32,
    pub fragment: u32,
    pub url: u32,
    pub mention: u32,
    pub hashtag: u32,
    pub common: u32,
    pub rare: u32,
}

impl From<text::DroppedTokenCounts> for DroppedTokenCounts {
    fn from(counts: text::DroppedTokenCounts) -> Self {
        Self {
            stop: counts.stop as u32,
            number: counts.number as u32,
            fragment: counts.fragment as u32,
            url: counts.url as u32,
            mention: counts.mention as u32,
            hashtag: counts.hashtag as u32,
            common: counts.common as u32,
            rare: counts.rare as u32,
        }
    }
}

/// The training documents of one language, encoded with the vocabulary selected from them.
#[napi(object, object_from_js = false)]
pub struct PreparedCorpus {
    /// The vocabulary, in descending order of token count.
    pub words: Vec<String>,
    /// The most frequent surface form of each word.
    pub surface_forms: Vec<String>,
    /// The other usual surface forms of the words, each with the id of its word.
    pub variants: Vec<(String, u32)>,
    /// The most frequent surface form of each word that was dropped as too common.
    pub common_surface_forms: Vec<String>,
    pub documents: RaggedArray,
    pub dropped: DroppedTokenCounts,
    /// The number of tokens of `documents` that come from hashtags.
    pub hashtag_token_count: u32,
    /// The documents with their repeated lines, their numbers and the words outside the vocabulary.
    pub terms: EncodedTerms,
    /// The documents that `removeRepeats` removed or shortened, encoded like `documents`.
    pub changed_documents: RaggedArray,
}

impl From<text::PreparedCorpus> for PreparedCorpus {
    fn from(corpus: text::PreparedCorpus) -> Self {
        Self {
            words: corpus.words,
            surface_forms: corpus.surface_forms,
            variants: corpus.variants,
            common_surface_forms: corpus.common_surface_forms,
            documents: corpus.documents.into(),
            dropped: corpus.dropped.into(),
            hashtag_token_count: corpus.hashtag_token_count as u32,
            terms: corpus.terms.into(),
            changed_documents: corpus.changed_documents.into(),
        }
    }
}

/// Documents as word ids, without their out-of-vocabulary words.
#[napi(object, object_from_js = false)]
pub struct EncodedDocuments {
    pub documents: RaggedArray,
    /// The number of out-of-vocabulary tokens in each document.
    pub unknown_counts: Uint32Array,
}

impl From<text::EncodedDocuments> for EncodedDocuments {
    fn from(text::EncodedDocuments { documents, unknown_counts }: text::EncodedDocuments) -> Self {
        Self { documents: documents.into(), unknown_counts: unknown_counts.into() }
    }
}

/// Documents as term ids. Out-of-vocabulary words get the ids that follow the vocabulary's last id.
#[napi(object, object_from_js = false)]
pub struct EncodedTerms {
    pub documents: RaggedArray,
    /// The out-of-vocabulary words, in byte order.
    pub words: Vec<String>,
    /// The shortest surface form of each of `words`.
    pub surface_forms: Vec<String>,
}

impl From<text::EncodedTerms> for EncodedTerms {
    fn from(text::EncodedTerms { documents, words, surface_forms, .. }: text::EncodedTerms) -> Self {
        Self { documents: documents.into(), words, surface_forms }
    }
}

/// Returns the built-in stop words of `lang`, or an empty list if it has none. `textVersion` defaults to 2.
#[napi]
pub fn list_builtin_stopwords(lang: String, text_version: Option<u32>) -> Vec<&'static str> {
    text::list_builtin_stopwords(&lang, text_version.map_or(text::TextVersion::V2, to_text_version))
}

/// Returns the hashes of `rules.stopwords` together with `rules.stopwordHashes`, sorted and in hexadecimal.
#[napi(catch_unwind)]
pub fn hash_stopwords(rules: Rules) -> Vec<String> {
    format_hashes(text::Rules::from(rules).stopword_hashes())
}

/// Returns the words and numbers into which the segmenter of `lang` splits `phrases`.
#[napi(catch_unwind)]
pub fn segment_phrases(lang: String, text_version: u32, phrases: Vec<String>) -> Vec<String> {
    let segmenter = text::Segmenter::new(&lang, to_text_version(text_version));
    let mut tokens = Vec::new();
    phrases.iter().for_each(|phrase| segmenter.segment(phrase, |token| tokens.push(token.to_owned())));
    tokens.retain(|token| token.chars().any(char::is_alphanumeric));
    tokens
}

/// Removes HTML from `text`, and decodes character entities.
#[napi(catch_unwind)]
pub fn strip_markup(text: String) -> String {
    text::strip_markup(&text).into_owned()
}

/// Converts JavaScript documents: a string is raw text, and an array is a list of tokens.
pub fn to_contents(documents: Vec<Either<String, Vec<String>>>) -> Vec<text::Content> {
    let to_content = |document| match document {
        Either::A(text) => text::Content::Text(text),
        Either::B(tokens) => text::Content::Tokens(tokens),
    };
    documents.into_iter().map(to_content).collect()
}

#[napi(object, object_from_js = false)]
pub struct CorpusSize {
    pub token_count: u32,
    pub distinct_token_count: u32,
}

impl From<&text::TokenizedCorpus> for CorpusSize {
    fn from(corpus: &text::TokenizedCorpus) -> Self {
        Self {
            token_count: corpus.documents.values.len() as u32,
            distinct_token_count: corpus.distinct_tokens.len() as u32,
        }
    }
}

/// The tokens of a corpus, exactly as they were supplied or segmented.
#[napi(object, object_from_js = false)]
pub struct TokenList {
    pub distinct_tokens: Vec<String>,
    /// The documents, as indices into `distinctTokens`.
    pub documents: RaggedArray,
}

/// The tokenised documents of one language, stored outside the JavaScript heap.
#[napi]
pub struct TokenizedCorpus {
    corpus: Owned<text::TokenizedCorpus>,
    context: ExecutionContext,
}

#[napi]
impl TokenizedCorpus {
    #[napi(constructor)]
    pub fn new(lang: String, text_version: u32, context: ExecutionContext) -> Self {
        Self { corpus: Owned::new(text::TokenizedCorpus::new(&lang, to_text_version(text_version))), context }
    }

    /// Tokenises and appends `documents`. Resolves to the new size of the corpus.
    #[napi]
    pub fn add_documents(
        &self,
        env: &Env,
        documents: Vec<Either<String, Vec<String>>>,
    ) -> Result<Promise<CorpusSize>> {
        self.corpus.spawn(env, &self.context, |corpus| {
            corpus.add_documents(&to_contents(documents));
            CorpusSize::from(&*corpus)
        })
    }

    #[napi]
    pub fn list_tokens(&self, env: &Env) -> Result<Promise<TokenList>> {
        self.corpus.spawn(env, &self.context, |corpus| TokenList {
            distinct_tokens: corpus.distinct_tokens.iter().map(Into::into).collect(),
            documents: corpus.documents.clone().into(),
        })
    }

    /// Finds the duplicates and the repeated lines. The documents must be raw text.
    #[napi]
    pub fn find_repeats(&self, env: &Env, config: RepeatConfig) -> Result<Promise<Repeats>> {
        self.corpus.spawn(env, &self.context, |corpus| text::find_repeats(corpus, &config.into()).into())
    }

    /// Resolves to the union of `lineRanges` and the ranges of the lines of `filter`.
    #[napi]
    pub fn extend_line_ranges(
        &self,
        env: &Env,
        filter: LineFilter,
        line_ranges: Option<RaggedArray>,
    ) -> Result<Promise<RaggedArray>> {
        let filter = text::LineFilter::from(filter);
        let line_ranges = line_ranges.as_ref().map(crosstopic_sparse::RaggedArray::from);
        self.corpus.spawn(env, &self.context, move |corpus| {
            filter.extend_ranges(corpus, line_ranges.as_ref()).into()
        })
    }

    /// Keeps only the documents whose indices are in `kept`, in ascending order, and removes their `lineRanges`.
    /// Resolves to the size of what remains.
    #[napi]
    pub fn remove_repeats(
        &self,
        env: &Env,
        kept: Uint32Array,
        line_ranges: Option<RaggedArray>,
    ) -> Result<Promise<CorpusSize>> {
        let (kept, line_ranges) =
            (kept.to_vec(), line_ranges.as_ref().map(crosstopic_sparse::RaggedArray::from));
        self.corpus.spawn(env, &self.context, move |corpus| {
            corpus.remove_repeats(&kept, line_ranges.as_ref());
            CorpusSize {
                distinct_token_count: corpus.count_occurring_tokens() as u32,
                ..CorpusSize::from(&*corpus)
            }
        })
    }

    /// Selects a vocabulary, and encodes the documents with it.
    #[napi]
    pub fn select_vocabulary(
        &self,
        env: &Env,
        rules: Rules,
        cutoffs: FrequencyCutoffs,
        phrases: Option<PhraseOptions>,
    ) -> Result<Promise<PreparedCorpus>> {
        self.corpus.spawn(env, &self.context, |corpus| {
            let phrases = phrases.map(Into::into).unwrap_or_default();
            text::PreparedCorpus::with_phrases(corpus, &rules.into(), cutoffs.into(), &phrases).into()
        })
    }

    /// Encodes the documents as the word ids of `vocabulary`, without applying its line filter.
    #[napi]
    pub fn encode_words(&self, env: &Env, vocabulary: &Vocabulary) -> Result<Promise<EncodedDocuments>> {
        let vocabulary = vocabulary.0.clone();
        self.corpus.spawn(env, &self.context, move |corpus| vocabulary.encode_corpus(corpus).into())
    }

    /// Like `encodeWords`, for the documents that `removeRepeats` removed or shortened.
    #[napi]
    pub fn encode_changed_documents(
        &self,
        env: &Env,
        vocabulary: &Vocabulary,
    ) -> Result<Promise<RaggedArray>> {
        let vocabulary = vocabulary.0.clone();
        self.corpus
            .spawn(env, &self.context, move |corpus| vocabulary.encode_changed_documents(corpus).into())
    }

    /// Encodes the documents as surface forms, keeping built-in stop words and punctuation. `rules.stopwords`
    /// and the forms that occur in fewer than `minDocuments` documents are dropped.
    #[napi]
    pub fn encode_surface_forms(
        &self,
        env: &Env,
        rules: Rules,
        min_documents: u32,
    ) -> Result<Promise<SurfaceFormCorpus>> {
        self.corpus.spawn(env, &self.context, move |corpus| {
            text::SurfaceFormCorpus::for_lexicon(corpus, &rules.into(), min_documents as usize).into()
        })
    }

    #[napi]
    pub fn dispose(&mut self) {
        self.corpus.dispose();
    }
}

/// The words of a trained model, with the rules that map tokens to them.
#[napi]
pub struct Vocabulary(pub(crate) Arc<text::Vocabulary>, pub(crate) Arc<text::LineFilter>);

#[napi]
impl Vocabulary {
    #[napi(constructor, catch_unwind)]
    pub fn new(mut rules: Rules, words: Vec<String>) -> Self {
        let line_filter = Arc::new(rules.line_filter.take().map(Into::into).unwrap_or_default());
        Self(Arc::new(text::Vocabulary::new(rules.into(), text::Interner::from_list(&words))), line_filter)
    }

    /// Encodes `documents` as word ids without their repeated lines, dropping and counting out-of-vocabulary
    /// tokens.
    #[napi]
    pub fn encode(
        &self,
        env: &Env,
        documents: Vec<Either<String, Vec<String>>>,
        context: ExecutionContext,
    ) -> Result<Promise<EncodedDocuments>> {
        let (vocabulary, line_filter) = (self.0.clone(), self.1.clone());
        context.spawn_for(env, documents.len(), move || {
            let corpus = line_filter.remove_lines(vocabulary.tokenize(to_contents(documents)));
            vocabulary.encode_corpus(&corpus).into()
        })
    }

    /// Encodes `documents` as term ids, assigning new ids to out-of-vocabulary words. A phrase replaces its
    /// words.
    #[napi]
    pub fn encode_terms(
        &self,
        env: &Env,
        documents: Vec<Either<String, Vec<String>>>,
        context: ExecutionContext,
    ) -> Result<Promise<EncodedTerms>> {
        let vocabulary = self.0.clone();
        context.spawn_for(env, documents.len(), move || {
            vocabulary.encode_entries(&vocabulary.tokenize(to_contents(documents))).into()
        })
    }
}

/// Normalises and case-folds each of `tokens`, and merges the spelling variants of `lang`.
#[napi(catch_unwind)]
pub fn to_caseless_forms(lang: String, text_version: u32, tokens: Vec<String>) -> Vec<String> {
    let version = to_text_version(text_version);
    let rules = text::Rules::new(text::RulesConfig { lang, version, ..Default::default() });
    tokens.iter().map(|token| rules.to_caseless(token)).collect()
}
