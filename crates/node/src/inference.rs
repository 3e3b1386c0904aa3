//! Inference of the topic proportions of new documents.

use std::sync::Arc;

use crosstopic_sparse as sparse;
use crosstopic_topics::{Level, inference, variational::TreePrior};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};
use crate::task::{ExecutionContext, Promise};
use crate::variational::DirichletTree;

/// An inference algorithm with its parameters.
#[napi(object, object_to_js = false)]
pub struct Inference {
    #[napi(ts_type = "'fold-in' | 'sampled' | 'variational'")]
    pub kind: String,
    /// The number of iterations or sweeps. Variational inference stops earlier if it converges.
    pub iterations: u32,
    /// The seed of sampled inference.
    pub seed: i64,
    /// The prior of variational inference.
    pub tree: Option<DirichletTree>,
}

impl From<Inference> for inference::Inference {
    fn from(Inference { kind, iterations, seed, tree }: Inference) -> Self {
        let iterations = iterations as usize;
        match (kind.as_str(), tree) {
            ("variational", Some(tree)) => {
                Self::Variational { max_iterations: iterations, prior: TreePrior::new(tree.into()) }
            }
            ("sampled", _) => Self::Sampled { sweeps: iterations, seed: seed as u64 },
            _ => Self::FoldIn { iterations },
        }
    }
}

/// The trained topics of one language.
#[napi]
pub struct Topics(pub(crate) Arc<inference::Topics>);

#[napi]
impl Topics {
    /// `counts` has a row for each word and a column for each topic. For an edited model, they are the
    /// unedited topics, and `topicMap` has the edited topic of each, or null if it is dropped.
    #[napi(constructor, catch_unwind)]
    pub fn new(counts: CsrMatrix, alpha: Vec<f64>, beta: f64, topic_map: Option<Vec<Option<u32>>>) -> Self {
        Self(Arc::new(inference::Topics::new((&counts).into(), alpha, beta).with_topic_map(topic_map)))
    }

    /// Returns the topic proportions of `documents` as a row-major matrix with a column for each topic.
    #[napi(catch_unwind)]
    pub fn infer(
        &self,
        env: &Env,
        documents: RaggedArray,
        inference: Inference,
        context: ExecutionContext,
    ) -> Result<Promise<Float64Array>> {
        self.spawn(env, documents, inference, context, inference::Topics::infer)
    }

    /// Like `infer`, but ignores `topicMap`.
    #[napi(catch_unwind)]
    pub fn infer_unedited(
        &self,
        env: &Env,
        documents: RaggedArray,
        inference: Inference,
        context: ExecutionContext,
    ) -> Result<Promise<Float64Array>> {
        self.spawn(env, documents, inference, context, inference::Topics::infer_unedited)
    }
}

impl Topics {
    fn spawn(
        &self,
        env: &Env,
        documents: RaggedArray,
        inference: Inference,
        context: ExecutionContext,
        infer: fn(&inference::Topics, Level, &sparse::RaggedArray, &inference::Inference) -> Vec<f64>,
    ) -> Result<Promise<Float64Array>> {
        let document_count = documents.row_count();
        let (topics, documents, inference) = (self.0.clone(), (&documents).into(), inference.into());
        let level = context.level();
        context.spawn_for(env, document_count, move || infer(&topics, level, &documents, &inference).into())
    }
}
