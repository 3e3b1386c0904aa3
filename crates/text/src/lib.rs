//! Text preprocessing: segmentation, normalisation, stemming and vocabularies.
//!
//! ```text
//! text --Segmenter--> tokens --Rules::to_surface_form--> surface forms --Rules::to_word--> words
//!                     "Banks"                            "banks"                           "bank"
//! ```
//!
//! Only segmentation runs once per token. [`TokenizedCorpus`] assigns an id to each distinct token, and
//! every later step is a map over those ids. [`PreparedCorpus`] selects a vocabulary for training, and
//! [`Vocabulary`] encodes new text with it.
//!
//! # Example
//!
//! ```
//! use crosstopic_text::{Content, Interner, Rules, RulesConfig, Vocabulary};
//!
//! let rules = Rules::new(RulesConfig {
//!     lang: "en".into(),
//!     fold_case: true,
//!     stem: true,
//!     stopwords: vec!["the".into()],
//!     ..RulesConfig::default()
//! });
//! let vocabulary = Vocabulary::new(rules, Interner::from_list(["rate", "bank"]));
//!
//! let encoded = vocabulary.encode(vec![Content::Text("The <b>Banks</b> cut rates.".into())]);
//! assert_eq!(encoded.documents.row(0), [1, 0]);
//! assert_eq!(encoded.unknown_counts, [1]); // "cut"
//! ```

mod accents;
mod addresses;
mod chinese;
mod hashtags;
mod hyphenation;
mod interner;
mod korean;
pub mod language;
mod markup;
mod normalize;
mod phrases;
mod prepare;
mod repeats;
mod rules;
mod script;
mod segment;
mod spelling;
mod stemmer;
mod stopwords;
mod surface_forms;
mod symbols;
mod term_list;
mod token_ids;
mod tokens;
mod vocabulary;

pub use accents::{list_plain_spellings, remove_accents};
pub use addresses::{Address, AddressKind, classify_address, find_addresses};
pub use interner::Interner;
pub use markup::strip_markup;
pub use phrases::{PART_SEPARATOR, PhraseOptions, to_vocabulary_words};
pub use prepare::{DroppedTokenCounts, FrequencyCutoffs, PreparedCorpus};
pub use repeats::{LineFilter, RepeatConfig, Repeats, find_repeats};
pub use rules::{Analysis, Rules, RulesConfig, SkipReason, TextVersion};
pub use script::{is_punctuation, is_same_script};
pub use segment::{LINE_BREAK, Segmenter};
pub use stopwords::list_builtin_stopwords;
pub use surface_forms::SurfaceFormCorpus;
pub use symbols::{find_query_symbols, find_symbols};
pub use term_list::{SortedTerms, TermList};
pub use token_ids::TokenIds;
pub use tokens::{Content, TokenizedCorpus};
pub use vocabulary::{EncodedDocuments, EncodedTerms, Vocabulary};

/// Returns the primary subtag of the BCP 47 tag `lang`: `zh` for `zh-Hant`.
fn extract_primary_subtag(lang: &str) -> &str {
    lang.split('-').next().unwrap_or(lang)
}
