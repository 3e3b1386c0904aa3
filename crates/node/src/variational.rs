//! The steps of variational EM. Document indices are relative to their language.

use crosstopic_topics::variational::{self, Initialization, Similarity};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray, convert_all, copy_all};
use crate::sampler::{Language, copy_corpus};
use crate::task::{ExecutionContext, Owned, Promise};

/// A Dirichlet tree. The topics are the first nodes, the root is the last, and every node precedes its
/// parent.
#[napi(object)]
pub struct DirichletTree {
    /// The parent of each node except the root.
    pub parents: Vec<u32>,
    /// The Dirichlet parameter of the branch that leads to each node except the root.
    pub priors: Vec<f64>,
}

impl From<DirichletTree> for variational::DirichletTree {
    fn from(DirichletTree { parents, priors }: DirichletTree) -> Self {
        Self { parents, priors }
    }
}

impl From<variational::DirichletTree> for DirichletTree {
    fn from(variational::DirichletTree { parents, priors }: variational::DirichletTree) -> Self {
        Self { parents, priors }
    }
}

#[napi(object, object_from_js = false)]
pub struct NearestSeeds {
    /// For each document, an index into the list of seeds.
    pub seed_indices: Uint32Array,
    /// The similarity of each document to that seed, or -1 if it has no word of the training set.
    pub similarities: Float32Array,
}

#[napi(object, object_from_js = false)]
pub struct EmEstimate {
    pub tree: DirichletTree,
    /// For each language, the expected number of tokens of each word in each topic.
    pub counts: Vec<CsrMatrix>,
}

#[napi]
pub struct VariationalEm {
    em: Owned<variational::VariationalEm>,
    context: ExecutionContext,
}

/// Creates the state of EM, with an empty training set.
#[napi(catch_unwind)]
pub fn create_variational_em(
    env: &Env,
    corpus: Vec<Language>,
    tree: DirichletTree,
    beta: f64,
    context: ExecutionContext,
) -> Result<Promise<VariationalEm>> {
    let (corpus, level) = (copy_corpus(&corpus), context.level());
    context.clone().spawn(env, move || {
        let em = variational::VariationalEm::new(&corpus, tree.into(), beta, level);
        VariationalEm { em: Owned::new(em), context }
    })
}

#[napi]
impl VariationalEm {
    /// Adds `documents` to the training set of the M-step, and their words to the topics.
    #[napi]
    pub fn add_documents(&self, env: &Env, language: u32, documents: &[u32]) -> Result<Promise<()>> {
        let documents = documents.to_vec();
        self.em.spawn(env, &self.context, move |em| em.add_documents(language as usize, &documents))
    }

    /// Adds random noise to the topics, which start uniform.
    #[napi]
    pub fn perturb_topics(&self, env: &Env, language: u32, seed: i64) -> Result<Promise<()>> {
        self.em.spawn(env, &self.context, move |em| em.perturb_topics(language as usize, seed as u64))
    }

    /// Fits the posterior of each document independently, from uniform counts or from its previous counts.
    #[napi]
    pub fn run_e_step(
        &self,
        env: &Env,
        language: u32,
        documents: &[u32],
        #[napi(ts_arg_type = "'cold-start' | 'warm-start'")] initialization: String,
    ) -> Result<Promise<()>> {
        let documents = documents.to_vec();
        let initialization = match initialization.as_str() {
            "warm-start" => Initialization::WarmStart,
            _ => Initialization::ColdStart,
        };
        self.em
            .spawn(env, &self.context, move |em| em.run_e_step(language as usize, &documents, initialization))
    }

    /// Gives each of `documents` the topic weights of the corresponding one of `sourceDocuments`.
    #[napi]
    pub fn copy_topic_weights(
        &self,
        env: &Env,
        language: u32,
        documents: &[u32],
        source_language: u32,
        source_documents: &[u32],
    ) -> Result<Promise<()>> {
        let (documents, source_documents) = (documents.to_vec(), source_documents.to_vec());
        self.em.spawn(env, &self.context, move |em| {
            em.copy_topic_weights(language as usize, &documents, source_language as usize, &source_documents);
        })
    }

    /// Finds the most similar of `seeds` for each of `documents`, by the counts of their last E-steps.
    #[napi]
    pub fn find_nearest_seeds(
        &self,
        env: &Env,
        language: u32,
        documents: &[u32],
        seeds: &[u32],
        #[napi(ts_arg_type = "'dot' | 'cosine'")] similarity: String,
    ) -> Result<Promise<NearestSeeds>> {
        let (documents, seeds) = (documents.to_vec(), seeds.to_vec());
        let similarity = if similarity == "cosine" { Similarity::Cosine } else { Similarity::Dot };
        self.em.spawn(env, &self.context, move |em| {
            let (seed_indices, similarities): (Vec<_>, Vec<_>) =
                em.find_nearest_seeds(language as usize, &documents, &seeds, similarity).into_iter().unzip();
            NearestSeeds { seed_indices: seed_indices.into(), similarities: similarities.into() }
        })
    }

    /// Continues the E-step under the cluster constraint, and returns the remaining gap of each cluster.
    /// `members[language]` has a row of documents for each cluster.
    #[napi]
    pub fn run_constrained_e_step(
        &self,
        env: &Env,
        members: Vec<RaggedArray>,
        step_size: f64,
    ) -> Result<Promise<Float64Array>> {
        let members = copy_all(&members);
        self.em.spawn(env, &self.context, move |em| em.run_constrained_e_step(&members, step_size).into())
    }

    /// Re-estimates the topics of `language`. Returns their term of the objective, `beta * sum log phi`.
    #[napi]
    pub fn run_m_step(&self, env: &Env, language: u32) -> Result<Promise<f64>> {
        self.em.spawn(env, &self.context, move |em| em.run_m_step(language as usize))
    }

    /// Re-estimates the prior from the posteriors of `documents`.
    #[napi]
    pub fn update_prior(&self, env: &Env, language: u32, documents: &[u32]) -> Result<Promise<()>> {
        let documents = documents.to_vec();
        self.em.spawn(env, &self.context, move |em| em.update_prior(language as usize, &documents))
    }

    /// Returns the lower bound on the log likelihood of `documents` at their current topic weights.
    #[napi]
    pub fn compute_lower_bound(&self, env: &Env, language: u32, documents: &[u32]) -> Result<Promise<f64>> {
        let documents = documents.to_vec();
        self.em.spawn(env, &self.context, move |em| em.compute_lower_bound(language as usize, &documents))
    }

    /// Returns the prior, and the counts that the next M-step would use.
    #[napi]
    pub fn compute_estimate(&self, env: &Env) -> Result<Promise<EmEstimate>> {
        self.em.spawn(env, &self.context, |em| EmEstimate {
            tree: em.tree().clone().into(),
            counts: convert_all(em.compute_word_topic_counts()),
        })
    }

    /// Frees the state without waiting for the garbage collector.
    #[napi]
    pub fn dispose(&mut self) {
        self.em.dispose();
    }
}
