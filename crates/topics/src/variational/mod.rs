//! The steps of variational EM for bilingual LSA (Tam and Schultz). The caller schedules them.
//!
//! Each language has its own topics (`language`), and all languages share one Dirichlet-tree prior
//! (`prior`). An E-step fits the posterior of each document independently (`posterior`), or those of a
//! parallel document cluster jointly (`clusters`). Every step takes an arbitrary list of documents, and
//! the result of an E-step does not depend on how that list is split into calls.

mod clusters;
mod language;
mod posterior;
mod prior;
#[cfg(test)]
mod tests;

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::corpus::Language;
pub use clusters::Similarity;
use clusters::{ClusterMembers, project_onto_constraint};
use language::LanguageState;
use posterior::MAX_ITERATIONS;
pub(crate) use posterior::Posterior;
pub use prior::{DirichletTree, TreePrior};

/// Sums over documents are accumulated in blocks of this size, so that their rounding does not depend on
/// the thread count.
const DOCUMENTS_PER_BLOCK: usize = 64;

/// The initial topic counts of an E-step.
#[derive(Clone, Copy, Debug)]
pub enum Initialization {
    /// Uniform counts, so that a document is not held to the topics that it took in early iterations.
    ColdStart,
    /// The document's counts from its previous E-step, so that the lower bound cannot decrease.
    WarmStart,
}

/// The state of variational EM. `language` parameters index the corpus, and document indices are
/// relative to their language.
pub struct VariationalEm {
    level: Level,
    prior: TreePrior,
    languages: Vec<LanguageState>,
}

impl VariationalEm {
    /// Creates the state with an empty training set: see [`Self::add_documents`].
    pub fn new(corpus: &[Language], tree: DirichletTree, beta: f64, level: Level) -> Self {
        let prior = TreePrior::new(tree);
        let languages = corpus
            .par_iter()
            .map(|language| LanguageState::new(language, prior.topic_count(), beta))
            .collect();
        Self { level, prior, languages }
    }

    pub fn tree(&self) -> &DirichletTree {
        self.prior.tree()
    }

    /// Adds `documents` to the training set of the M-step, and their words to the topics. The topics of a
    /// language start uniform.
    pub fn add_documents(&mut self, language: usize, documents: &[u32]) {
        self.languages[language].add_documents(documents);
    }

    /// Adds random noise to the topics, which breaks their symmetry.
    pub fn perturb_topics(&mut self, language: usize, seed: u64) {
        self.languages[language].perturb_topics(seed);
    }

    /// Fits the posterior of each document independently. Words outside the training set are skipped.
    pub fn run_e_step(&mut self, language: usize, documents: &[u32], initialization: Initialization) {
        let state = &mut self.languages[language];
        let fit_posterior = |&document: &u32| {
            let bag = state.bag(document);
            let mut posterior = match initialization {
                Initialization::ColdStart => {
                    Posterior::from_counts(bag.create_uniform_counts(self.prior.topic_count()))
                }
                Initialization::WarmStart => state.load_posterior(document),
            };
            posterior.fit(self.level, &self.prior, bag, None, MAX_ITERATIONS);
            posterior
        };
        let posteriors: Vec<_> = documents.par_iter().map(fit_posterior).collect();
        state.store_posteriors(documents, &posteriors);
    }

    /// Gives each of `documents` the topic weights of the corresponding one of `source_documents`.
    ///
    /// # Panics
    ///
    /// Panics if `language` equals `source_language`.
    pub fn copy_topic_weights(
        &mut self,
        language: usize,
        documents: &[u32],
        source_language: usize,
        source_documents: &[u32],
    ) {
        let [target, source] =
            self.languages.get_disjoint_mut([language, source_language]).expect("two distinct languages");
        for (&document, &source_document) in documents.iter().zip(source_documents) {
            let weights = source.topic_weights.row(source_document as usize);
            target.topic_weights.row_mut(document as usize).copy_from_slice(weights);
        }
    }

    /// Returns, for each of `documents`, the index into `seeds` of the seed with the most similar topic
    /// counts, and that similarity.
    pub fn find_nearest_seeds(
        &self,
        language: usize,
        documents: &[u32],
        seeds: &[u32],
        similarity: Similarity,
    ) -> Vec<(u32, f32)> {
        let counts = &self.languages[language].topic_counts;
        clusters::find_nearest_seeds(
            self.level,
            counts,
            self.prior.topic_count(),
            documents,
            seeds,
            similarity,
        )
    }

    /// Continues the E-step under the constraint that the languages of a cluster have equal mean topic
    /// proportions. Returns the remaining gap of each cluster.
    ///
    /// `members[language]` has a row of documents for each cluster. Every cluster must have documents in at
    /// least two languages.
    pub fn run_constrained_e_step(&mut self, members: &[RaggedArray], step_size: f64) -> Vec<f64> {
        let project = |cluster: usize| {
            let mut cluster = self.load_cluster(members, cluster);
            let gap =
                project_onto_constraint(self.level, &self.prior, &self.languages, &mut cluster, step_size);
            (gap, cluster)
        };
        let (gaps, clusters): (_, Vec<_>) = (0..members[0].row_count()).into_par_iter().map(project).unzip();
        for members in clusters.iter().flatten() {
            self.languages[members.language].store_posteriors(members.documents, &members.posteriors);
        }
        gaps
    }

    /// Re-estimates the topics of `language`. Returns their term of the objective, `beta * sum log phi`.
    pub fn run_m_step(&mut self, language: usize) -> f64 {
        self.languages[language].run_m_step(self.level)
    }

    /// Re-estimates the prior from the posteriors of `documents`.
    pub fn update_prior(&mut self, language: usize, documents: &[u32]) {
        let branch_count = self.tree().priors.len();
        let counts = &self.languages[language].topic_counts;
        let expected_logs = |&document: &u32| self.prior.compute_expected_logs(counts.row(document as usize));
        let sum_block = |block: &[u32]| sum_rows(block.iter().map(expected_logs).collect(), branch_count);
        let sums = sum_rows(documents.par_chunks(DOCUMENTS_PER_BLOCK).map(sum_block).collect(), branch_count);
        let means: Vec<_> = sums.iter().map(|sum| sum / documents.len() as f64).collect();
        self.prior = self.prior.fit(&means);
    }

    /// Returns the variational lower bound on the log likelihood of `documents` at their current weights.
    pub fn compute_lower_bound(&self, language: usize, documents: &[u32]) -> f64 {
        let state = &self.languages[language];
        let document_bound = |&document: &u32| {
            let (bag, weights) = (state.bag(document), state.topic_weights.row(document as usize));
            dispatch!(self.level, simd => posterior::compute_lower_bound(simd, &self.prior, bag, weights))
        };
        // A sequential sum keeps the rounding independent of the thread count.
        documents.par_iter().map(document_bound).collect::<Vec<_>>().iter().sum()
    }

    /// Returns, for each language, the expected number of tokens of each word in each topic.
    pub fn compute_word_topic_counts(&self) -> Vec<CsrMatrix> {
        self.languages.par_iter().map(|state| state.compute_word_topic_counts(self.level)).collect()
    }

    /// Returns the members of `cluster` in each language that has any.
    fn load_cluster<'a>(&self, members: &'a [RaggedArray], cluster: usize) -> Vec<ClusterMembers<'a>> {
        let rows = members.iter().map(|clusters| clusters.row(cluster)).enumerate();
        rows.filter(|(_, documents)| !documents.is_empty())
            .map(|(language, documents)| ClusterMembers::new(language, &self.languages[language], documents))
            .collect()
    }
}

/// Returns the element-wise sum of `rows`, added in order.
fn sum_rows(rows: Vec<Vec<f64>>, column_count: usize) -> Vec<f64> {
    let mut sums = vec![0.0; column_count];
    for row in rows {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    sums
}
