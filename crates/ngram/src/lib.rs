//! Back-off n-gram language models: estimation, ARPA files, scoring and marginal adaptation.
//!
//! ```text
//! sentences --Corpus::estimate--> Model --Adapter--> scaling factors --AdaptedModel--> scores or weights
//!                   arpa::Reader --^ `--> arpa::Writer
//! ```
//!
//! Logarithms are to base 10, as in ARPA files. In formulas, `h` is a history, `h'` is `h` without its
//! oldest word, and `bo(h)` is the back-off weight of `h`. Results do not depend on the thread count.
//!
//! # Example
//!
//! ```
//! use crosstopic_ngram::Corpus;
//! use crosstopic_text::{Content, Rules, RulesConfig, SurfaceFormCorpus};
//!
//! let documents = ["the cat sat", "the dog sat"].map(|text| Content::Text(text.into()));
//! let rules = Rules::new(RulesConfig { lang: "en".into(), ..RulesConfig::default() });
//! let mut corpus = Corpus::default();
//! corpus.add_sentences(&SurfaceFormCorpus::from_documents(&documents, &rules))?;
//! let model = corpus.estimate(3, usize::MAX)?.model;
//!
//! let scores = model.score(&["the cat sat", "sat cat the"].map(String::from)[..])?;
//! assert_eq!(scores[0].token_count, 4); // Three words and </s>.
//! assert!(scores[0].known_log_probability > scores[1].known_log_probability);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod adapt;
pub mod arpa;
mod counts;
mod error;
mod kneser_ney;
mod model;
mod score;
mod trie;
mod words;

pub use error::{MemoryBudgetError, ParseError, ReservedTokenError};
pub use kneser_ney::{Corpus, Estimate};
pub use model::{Model, Weights};
pub use score::{Score, Sentences};
