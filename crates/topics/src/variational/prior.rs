//! The Dirichlet-tree prior over the topics of a document. Topics are the leaves, each inner node has a
//! Dirichlet distribution over its branches, and the proportion of a topic is the product along its path.
//!
//! In the formulas, `a_b` is the prior of branch `b`, `n` is the number of tokens below a branch,
//! `g_b = a_b + n` is the posterior parameter, and `psi` is the digamma function.

use fearless_simd::{f32x16, prelude::*};
use special::Gamma;

use crate::functions::{digamma, exp};
use crate::simd::{Chunk, WIDTH};
use crate::table::{Row, collect_row};

const FIXED_POINT_ITERATIONS: usize = 20;
const MIN_PRIOR: f64 = 1e-6;
const MAX_PRIOR: f64 = 1e6;
/// The prior in the lanes past the last topic. It is so small that they never hold the largest exponent.
const PADDING_PRIOR: f32 = 1e-20;
/// Weights below `exp(MIN_EXPONENT)` are negligible, and their products with `phi` would be subnormal
/// numbers, which are slow.
const MIN_EXPONENT: f32 = -40.0;

/// The shape and the parameters of a Dirichlet tree.
///
/// The topics are the first nodes, the root is the last, and every node precedes its parent. Branch `b`
/// leads to node `b`. In flat LDA, every topic is a child of the root.
#[derive(Clone, Debug, PartialEq)]
pub struct DirichletTree {
    /// The parent of each node except the root.
    pub parents: Vec<u32>,
    /// The Dirichlet parameter of each branch.
    pub priors: Vec<f64>,
}

impl DirichletTree {
    /// Yields the index of each branch and the node that it leaves.
    fn branches(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.parents.iter().map(|&parent| parent as usize).enumerate()
    }

    /// Returns, for each node, the sum of `branch_values` over the branches that leave it.
    fn sum_by_parent(&self, branch_values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.parents.len() + 1];
        self.branches().for_each(|(branch, parent)| sums[parent] += branch_values[branch]);
        sums
    }

    /// Returns `LB`, the sum over the inner nodes of the log of the multivariate beta function.
    fn compute_log_beta(&self, branch_values: &[f64]) -> f64 {
        let totals = self.sum_by_parent(branch_values).into_iter().filter(|&total| total > 0.0);
        branch_values.iter().copied().map(libm::lgamma).sum::<f64>() - totals.map(libm::lgamma).sum::<f64>()
    }
}

/// A [`DirichletTree`] laid out for SIMD: a padded row of the topics, followed by a padded row of the inner
/// nodes other than the root.
pub struct TreePrior {
    tree: DirichletTree,
    topic_count: usize,
    /// The prior of the branch that leads to each node.
    incoming_priors: Vec<Chunk>,
    /// For each inner node, the sum of the priors of the branches that leave it.
    outgoing_prior_sums: Vec<Chunk>,
    /// The padded indices of each child and its parent, for parents other than the root.
    edges: Vec<(usize, usize)>,
    /// `LB(a)`
    log_beta: f64,
}

impl TreePrior {
    pub fn new(tree: DirichletTree) -> Self {
        let topic_count = tree.parents.iter().min().map_or(0, |&first_inner_node| first_inner_node as usize);
        let root = tree.parents.len();
        let padding = topic_count.next_multiple_of(WIDTH) - topic_count;
        let padded_index = |node| if node < topic_count { node } else { node + padding };
        let to_padded_row = |values: &[f64]| {
            let lanes = 0..values.len().next_multiple_of(WIDTH);
            collect_row(lanes.map(|lane| values.get(lane).map_or(PADDING_PRIOR, |&value| value as f32)))
        };
        let (leaf_priors, inner_priors) = tree.priors.split_at(topic_count);
        let non_root_branches = tree.branches().filter(|&(_, parent)| parent != root);
        Self {
            topic_count,
            incoming_priors: [to_padded_row(leaf_priors), to_padded_row(inner_priors)].concat(),
            outgoing_prior_sums: to_padded_row(&tree.sum_by_parent(&tree.priors)[topic_count..root]),
            edges: non_root_branches
                .map(|(child, parent)| (padded_index(child), padded_index(parent)))
                .collect(),
            log_beta: tree.compute_log_beta(&tree.priors),
            tree,
        }
    }

    pub fn tree(&self) -> &DirichletTree {
        &self.tree
    }

    pub fn topic_count(&self) -> usize {
        self.topic_count
    }

    /// Sets `weights_k` proportional to `exp(E[log theta_k] + log_topic_ratio_k)`, scaled so that the largest
    /// weight is 1. `nodes` is scratch space.
    ///
    /// Along a path, each inner node adds `psi(a + n) - psi(sum of its branches' a + n)`, and the leaf adds
    /// `psi(a + n)`. The root's term is omitted because it is the same for all topics.
    #[inline(always)]
    pub fn compute_topic_weights<S: Simd>(
        &self,
        simd: S,
        counts: &[Chunk],
        log_topic_ratio: Option<&[Chunk]>,
        nodes: &mut Vec<Chunk>,
        weights: &mut [Chunk],
    ) {
        // Upward pass: the number of tokens below each node.
        nodes.clear();
        nodes.extend_from_slice(counts);
        nodes.resize(self.incoming_priors.len(), Chunk::default());
        self.edges.iter().for_each(|&(child, parent)| *nodes.at_mut(parent) += nodes.at(child));

        let (leaves, inner_nodes) = nodes.split_at_mut(counts.len());
        for (leaf, prior) in leaves.iter_mut().zip(&self.incoming_priors) {
            leaf.store(digamma(prior.load(simd) + leaf.load(simd)));
        }
        let inner_priors = &self.incoming_priors[counts.len()..];
        for ((node, incoming), outgoing) in
            inner_nodes.iter_mut().zip(inner_priors).zip(&self.outgoing_prior_sums)
        {
            let count = node.load(simd);
            node.store(digamma(incoming.load(simd) + count) - digamma(outgoing.load(simd) + count));
        }
        // Downward pass: the sum of the terms along each path.
        self.edges.iter().rev().for_each(|&(child, parent)| *nodes.at_mut(child) += nodes.at(parent));

        let exponents = &mut nodes[..counts.len()];
        for (exponent, log_ratio) in exponents.iter_mut().zip(log_topic_ratio.unwrap_or_default()) {
            exponent.store(exponent.load(simd) + log_ratio.load(simd));
        }
        let mut lane_maxima = f32x16::splat(simd, f32::MIN);
        for exponent in exponents.iter() {
            lane_maxima = lane_maxima.max(exponent.load(simd));
        }
        let max_exponent = lane_maxima.reduce_max();
        for (weight, exponent) in weights.iter_mut().zip(exponents.iter()) {
            weight.store(exp((exponent.load(simd) - max_exponent).max(MIN_EXPONENT)));
        }
    }

    /// Returns the posterior mean of the topic proportions: the product of
    /// `g_b / (sum of g over b and its siblings)` along each path.
    pub fn compute_posterior_mean(&self, counts: &[Chunk]) -> Vec<f64> {
        let posterior = self.compute_posterior_parameters(counts);
        let sums = self.tree.sum_by_parent(&posterior);
        let mut proportions = vec![1.0; sums.len()];
        for (branch, parent) in self.tree.branches().rev() {
            proportions[branch] = proportions[parent] * posterior[branch] / sums[parent];
        }
        proportions.truncate(self.topic_count);
        proportions
    }

    /// Returns `log p(topic assignments) = LB(g) - LB(a)`, extended to fractional `counts`.
    pub fn compute_log_evidence(&self, counts: &[Chunk]) -> f64 {
        self.tree.compute_log_beta(&self.compute_posterior_parameters(counts)) - self.log_beta
    }

    /// Returns `e_b = psi(g_b) - psi(sum of g over b and its siblings)` for each branch.
    pub fn compute_expected_logs(&self, counts: &[Chunk]) -> Vec<f64> {
        let posterior = self.compute_posterior_parameters(counts);
        let digammas = self.compute_digamma_of_sums(&posterior);
        self.tree.branches().map(|(branch, parent)| posterior[branch].digamma() - digammas[parent]).collect()
    }

    /// Returns the prior of the same shape that fits the documents' mean `e`, by Minka's fixed-point
    /// iteration `psi(a_b) = psi(sum of a over b and its siblings) + e_b`.
    pub fn fit(&self, mean_expected_logs: &[f64]) -> Self {
        let mut priors = self.tree.priors.clone();
        for _ in 0..FIXED_POINT_ITERATIONS {
            let digammas = self.compute_digamma_of_sums(&priors);
            for (branch, parent) in self.tree.branches() {
                let prior = inverse_digamma(digammas[parent] + mean_expected_logs[branch]);
                priors[branch] = prior.clamp(MIN_PRIOR, MAX_PRIOR);
            }
        }
        Self::new(DirichletTree { parents: self.tree.parents.clone(), priors })
    }

    /// Returns `g_b` for each branch.
    fn compute_posterior_parameters(&self, counts: &[Chunk]) -> Vec<f64> {
        let mut subtree_counts: Vec<_> =
            (0..self.topic_count).map(|topic| f64::from(counts.at(topic))).collect();
        subtree_counts.resize(self.tree.parents.len() + 1, 0.0);
        self.tree.branches().for_each(|(branch, parent)| subtree_counts[parent] += subtree_counts[branch]);
        self.tree.priors.iter().zip(subtree_counts).map(|(prior, count)| prior + count).collect()
    }

    /// Returns, for each inner node, `psi` of the sum of `branch_values` over its branches. Leaves get 0.
    fn compute_digamma_of_sums(&self, branch_values: &[f64]) -> Vec<f64> {
        let mut sums = self.tree.sum_by_parent(branch_values);
        sums[self.topic_count..].iter_mut().for_each(|sum| *sum = sum.digamma());
        sums
    }
}

/// Solves `psi(x) = y` by five Newton steps from Minka's starting point.
fn inverse_digamma(y: f64) -> f64 {
    let start = if y >= -2.22 { libm::exp(y) + 0.5 } else { -1.0 / (y - 1.0.digamma()) };
    (0..5).fold(start, |x, _| x - (x.digamma() - y) / x.trigamma())
}
