//! Tests of supervision that need no trained model.
//!
//! Both are Mantel tests. Correct pairs preserve similarity: two documents that share words are linked to two
//! documents that share words, and two words that share documents translate to two words that share documents.
//! Each language's similarities come from its own text alone, so no pair is evidence for itself.

pub mod links;
mod similarity;
pub mod word_pairs;
