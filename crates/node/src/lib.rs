//! The N-API binding: conversions and tasks, no arithmetic. Only `src/core/binding.ts` loads it.
//!
//! Slow calls copy their arguments, since JavaScript may change them meanwhile, and return promises.

#![cfg_attr(test, allow(dead_code, reason = "napi registers no exports in a test build"))]

mod adaptation;
mod addresses;
mod arrays;
mod cancellation;
mod classification;
mod encoder;
mod inference;
mod language;
mod layout;
mod lexicon;
mod memory;
mod metrics;
mod model;
mod ngram;
mod query_language;
mod regression;
mod repeats;
mod sampler;
mod search;
mod sparse;
mod string_list;
mod supervision;
mod task;
mod text;
mod token_ids;
mod topic_alignment;
mod translation;
mod validation;
mod variational;
mod vectorizer;
mod warm_start;
mod word_pairs;
mod workbook;
