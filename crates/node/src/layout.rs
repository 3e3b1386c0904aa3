//! The layout of the report's document map.

use crosstopic_retrieval::layout::{HellingerVector, Layout};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::task::{ExecutionContext, Owned, Promise};

/// A two-dimensional layout of documents. Each call must finish before the next one starts.
#[napi]
pub struct DocumentLayout {
    layout: Owned<Layout>,
    context: ExecutionContext,
}

/// Finds the `neighborCount` nearest neighbors of each document, and resolves to the initial layout.
///
/// `proportions` has the topic proportions of each document, and `jitter` has two uniform samples for each.
#[napi(catch_unwind)]
pub fn create_document_layout(
    env: &Env,
    proportions: Vec<Float32Array>,
    neighbor_count: u32,
    jitter: &[f64],
    context: ExecutionContext,
) -> Result<Promise<DocumentLayout>> {
    let topic_count = proportions.first().map_or(0, |row| row.len());
    let vectors: Vec<_> = proportions.iter().map(|row| HellingerVector::from_proportions(row)).collect();
    let jitter = jitter.as_chunks().0.to_vec();
    context.clone().spawn(env, move || {
        let layout = Layout::new(&vectors, topic_count, neighbor_count as usize, &jitter);
        DocumentLayout { layout: Owned::new(layout), context }
    })
}

#[napi]
impl DocumentLayout {
    /// Runs one epoch for each of `seeds`, starting with the zero-based `firstEpoch` of `epochCount`.
    #[napi]
    pub fn run_epochs(
        &self,
        env: &Env,
        first_epoch: u32,
        epoch_count: u32,
        seeds: &[u32],
    ) -> Result<Promise<()>> {
        let seeds = seeds.to_vec();
        self.layout.spawn(env, &self.context, move |layout| {
            for (epoch, seed) in (first_epoch as usize..).zip(seeds) {
                layout.run_epoch(epoch, epoch_count as usize, seed);
            }
        })
    }

    /// Resolves to the `x` and `y` of each document in turn.
    #[napi]
    pub fn get_positions(&self, env: &Env) -> Result<Promise<Float32Array>> {
        self.layout.spawn(env, &self.context, |layout| layout.positions().as_flattened().to_vec().into())
    }
}
