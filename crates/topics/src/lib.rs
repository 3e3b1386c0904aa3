//! Multilingual topic models over word ids.
//!
//! - [`corpus`] holds the training input.
//! - [`gibbs`] trains by collapsed Gibbs sampling, and [`variational`] by variational EM.
//! - [`inference`] computes the topic proportions of new documents.
//! - [`metrics`] evaluates topics and inferred proportions, and [`top_words`] ranks the words of a topic.
//! - [`documents`] hashes the training documents for the model file.
//!
//! Results depend only on the input and the seed, never on the thread count or the SIMD level.
//!
//! # Example
//!
//! Train two topics on linked documents, and check that they are aligned across the languages:
//!
//! ```
//! use crosstopic_topics::Level;
//! use crosstopic_topics::corpus::Language;
//! use crosstopic_topics::gibbs::{Sampler, Settings, Transfers};
//!
//! // Even documents repeat one word and odd documents the other. Document `d` of each language is
//! // in tuple `d`, which links it to its translation.
//! let build_language = |word_ids: [u32; 2]| Language {
//!     vocabulary_size: 2,
//!     documents: (0..20).map(|document| [word_ids[document % 2]; 10]).collect(),
//!     tuples: (0..20).collect(),
//! };
//! let corpus = [build_language([0, 1]), build_language([1, 0])];
//! let settings = Settings {
//!     topic_count: 2,
//!     alpha: 0.1,
//!     beta: 0.01,
//!     seed: 1,
//!     kernel: None,
//!     partition_count: None,
//!     level: Level::new(),
//! };
//!
//! let mut sampler = Sampler::new(&corpus, Transfers::default(), &settings);
//! for _ in 0..100 {
//!     sampler.sweep();
//! }
//! sampler.take_sample();
//!
//! let counts = sampler.mean_word_topic_counts();
//! let find_main_topic = |language: usize, word: usize| {
//!     counts[language].row(word).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(topic, _)| topic)
//! };
//! assert_eq!(find_main_topic(0, 0), find_main_topic(1, 1));
//! assert_ne!(find_main_topic(0, 0), find_main_topic(0, 1));
//! ```

mod bag;
pub mod corpus;
pub mod documents;
pub mod drift;
mod functions;
pub mod gibbs;
pub mod inference;
pub mod metrics;
mod random;
mod simd;
mod table;
pub mod top_words;
pub mod variational;

pub use fearless_simd::Level;
pub use simd::supported_levels;
