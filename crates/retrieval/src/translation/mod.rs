//! Translation tables between any two languages, from the tables that a model stores for a few pairs.

mod cache;
mod graph;

pub(crate) use cache::TranslationCache;
pub use graph::TranslationGraph;
