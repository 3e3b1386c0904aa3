//! Cross-language retrieval and classification.
//!
//! ```text
//! text --Vectorizer--> Batch --+--Index-------> ranked matches
//!                              +--Classifier--> labels
//! ```
//!
//! A [`space::Space`] holds the terms of a trained model and the translations between them. A
//! [`vectorizer::Vectorizer`] turns documents into term and topic vectors in that space, for an
//! [`index::Index`] or a [`classification::Classifier`]. [`nearest`] matches two training corpora directly,
//! before there is a model. [`pairing`] links two collections one to one with [`mutual_neighbors`], and
//! [`layout`] computes the positions of documents on a two-dimensional map.
//!
//! # Example
//!
//! An English query finds a German document through a translation table:
//!
//! ```
//! use std::sync::Arc;
//!
//! use crosstopic_retrieval::index::{DocumentFilter, Index, SearchOptions};
//! use crosstopic_retrieval::space::{Language, Space};
//! use crosstopic_retrieval::vectorizer::Vectorizer;
//! use crosstopic_retrieval::vectors::Idf;
//! use crosstopic_sparse::{CsrMatrix, RaggedArray};
//! use crosstopic_text::{Content, Rules, RulesConfig, Vocabulary};
//!
//! let create_language = |lang: &str, terms: [&str; 2]| Language {
//!     vocabulary: Arc::new(Vocabulary::new(
//!         Rules::new(RulesConfig { lang: lang.into(), ..RulesConfig::default() }),
//!         terms.into_iter().collect(),
//!     )),
//!     surface_forms: terms.map(String::from).into(),
//!     idf: Idf::new(&[1, 1], 2),
//!     anchors: RaggedArray::default(),
//! };
//! let languages = vec![create_language("en", ["rain", "bank"]), create_language("de", ["regen", "bank"])];
//! let (english, german) = (0, 1);
//! let translations = CsrMatrix { offsets: vec![0, 1, 2], columns: vec![0, 1], values: vec![1.0, 1.0] };
//! let space = Arc::new(Space::new(languages, vec![([english, german], translations)]));
//!
//! // The topic model of this example has one topic, so every proportion is 1.
//! let vectorize = |language, texts: &[&str]| {
//!     let vectorizer = Vectorizer { space: space.clone(), language, topic_word_ids: vec![0, 1], alpha: vec![0.1] };
//!     let documents = texts.iter().map(|&text| Content::Text(text.into())).collect();
//!     let vocabulary = vectorizer.vocabulary();
//!     let terms = vocabulary.encode_terms(&vocabulary.tokenize(documents));
//!     vectorizer.vectorize(terms, |encoded| vec![1.0; encoded.row_count()])
//! };
//!
//! let mut index = Index::new(space.clone());
//! index.add(&vectorize(german, &["bank", "regen"]), &[0, 1]);
//!
//! let filter = DocumentFilter { language: german, mask: None };
//! let options = SearchOptions { top: 1, ..SearchOptions::default() };
//! let results = index.search(&vectorize(english, &["rain"]), &[filter], &options, || false).unwrap();
//! assert_eq!(results[0].matches[0].document, 1);
//! assert_eq!(results[0].matches[0].word_pairs, [["rain", "regen"]]);
//! ```

mod accumulator;
pub mod classification;
pub mod index;
pub mod layout;
pub mod mutual_neighbors;
pub mod nearest;
pub mod pairing;
mod postings;
pub mod space;
pub mod string_bags;
mod top_k;
pub mod translation;
pub mod vectorizer;
pub mod vectors;
