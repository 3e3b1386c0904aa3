//! The translation tables that a model stores, and their composition.

use std::sync::Arc;

use crosstopic_retrieval::translation;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::CsrMatrix;
use crate::task::{ExecutionContext, Promise};

#[napi]
pub struct TranslationGraph(pub(crate) Arc<translation::TranslationGraph>);

#[napi]
impl TranslationGraph {
    /// `termCounts` has an item for each language. `pivots` are the preferred languages to translate through.
    #[napi(constructor, catch_unwind)]
    pub fn new(term_counts: Vec<u32>, pivots: Vec<u32>) -> Self {
        let [term_counts, pivots] =
            [term_counts, pivots].map(|values| values.into_iter().map(|value| value as usize).collect());
        Self(Arc::new(translation::TranslationGraph::new(term_counts, pivots)))
    }

    /// Copies a stored table. Every call must precede the first use of the graph.
    #[napi(catch_unwind)]
    pub fn insert(&mut self, first: u32, second: u32, table: CsrMatrix) {
        let graph = Arc::get_mut(&mut self.0).expect("the graph is not in use");
        graph.insert([first as usize, second as usize], (&table).into());
    }

    /// Returns a matrix with a row for each term of `source` and a column for each term of `target`.
    #[napi(catch_unwind)]
    pub fn build_table(
        &self,
        env: &Env,
        source: u32,
        target: u32,
        context: ExecutionContext,
    ) -> Result<Promise<CsrMatrix>> {
        let graph = self.0.clone();
        context.spawn_for(env, 0, move || {
            Arc::unwrap_or_clone(graph.build_table(source as usize, target as usize)).into()
        })
    }
}
