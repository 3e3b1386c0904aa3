//! The regression on an intercept alone, for many groups of documents at once.
//!
//! It has a closed form, because a cluster's only leverage is its fraction `f` of the group's documents. The results
//! equal those of [`Regression`](crate::Regression), which builds matrices for each cluster.

use rayon::prelude::*;

use crate::fit::Correction;

pub struct GroupMeans {
    pub cluster_count: usize,
    /// 0 for a single cluster, whose variances are 0 too.
    pub degrees_of_freedom: f64,
    /// For each outcome.
    pub means: Vec<f64>,
    /// The variance of each of `means`.
    pub variances: Vec<f64>,
}

/// `outcomes` is a row-major matrix with a row for each of `cluster_indices`. Each group has the rows between two
/// consecutive `offsets`.
pub fn compute_group_means(
    outcomes: &[f32],
    cluster_indices: &[u32],
    offsets: &[u32],
    correction: Correction,
) -> Vec<GroupMeans> {
    let width = outcomes.len() / cluster_indices.len().max(1);
    let compute_group = |bounds: &[u32]| {
        let rows = bounds[0] as usize..bounds[1] as usize;
        let documents = rows.map(|row| (cluster_indices[row], &outcomes[row * width..][..width]));
        compute_means(documents.collect(), width, correction)
    };
    offsets.par_windows(2).map(compute_group).collect()
}

/// Each of `documents` has its cluster and `width` outcomes.
fn compute_means(mut documents: Vec<(u32, &[f32])>, width: usize, correction: Correction) -> GroupMeans {
    let document_count = documents.len() as f64;
    let mut means = vec![0.0; width];
    add_outcomes(&mut means, &documents);
    means.iter_mut().for_each(|mean| *mean /= document_count);

    documents.sort_by_key(|&(cluster, _)| cluster);
    let clusters: Vec<_> = documents.chunk_by(|first, second| first.0 == second.0).collect();
    let (cluster_count, mut variances) = (clusters.len(), vec![0.0; width]);
    if cluster_count < 2 {
        return GroupMeans { cluster_count, degrees_of_freedom: 0.0, means, variances };
    }
    // CR1 is CR2 for clusters of equal size.
    let get_leverage = |cluster: &&[_]| match correction {
        Correction::Cr1 => 1.0 / cluster_count as f64,
        Correction::Cr2 => cluster.len() as f64 / document_count,
    };
    let mut scores = vec![0.0; width];
    for cluster in &clusters {
        scores.iter_mut().zip(&means).for_each(|(score, mean)| *score = -mean * cluster.len() as f64);
        add_outcomes(&mut scores, cluster);
        let scale = 1.0 / ((1.0 - get_leverage(cluster)) * document_count * document_count);
        variances.iter_mut().zip(&scores).for_each(|(variance, score)| *variance += scale * score * score);
    }
    let degrees_of_freedom = match correction {
        Correction::Cr1 => (cluster_count - 1) as f64,
        Correction::Cr2 => compute_degrees_of_freedom(clusters.iter().map(get_leverage)),
    };
    GroupMeans { cluster_count, degrees_of_freedom, means, variances }
}

fn add_outcomes(totals: &mut [f64], documents: &[(u32, &[f32])]) {
    for (_, outcomes) in documents {
        totals.iter_mut().zip(*outcomes).for_each(|(total, &outcome)| *total += f64::from(outcome));
    }
}

/// Returns `1 / trace(P^2)`, where `P_gg = f_g` and `P_gh^2 = q_g q_h`, with `q = f^2 / (1 - f)`.
fn compute_degrees_of_freedom(leverages: impl Iterator<Item = f64>) -> f64 {
    let (mut squares, mut earlier_total) = (0.0, 0.0);
    for leverage in leverages {
        let q = leverage * leverage / (1.0 - leverage);
        squares += leverage * leverage + 2.0 * q * earlier_total;
        earlier_total += q;
    }
    squares.recip().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Design, Regression};

    #[test]
    fn each_group_has_the_results_of_its_own_regression() {
        let cluster_indices = [0, 1, 0, 2, 0, 0, 1, 3, 1, 0, 0, 0, 0, 0];
        let outcomes: Vec<_> = (0..28).map(|index| (index * index % 11) as f32 / 11.0).collect();
        let offsets = [0, 8, 12, 14];
        for correction in [Correction::Cr1, Correction::Cr2] {
            let groups = compute_group_means(&outcomes, &cluster_indices, &offsets, correction);
            assert_eq!(groups.iter().map(|group| group.cluster_count).collect::<Vec<_>>(), [4, 2, 1]);
            assert_eq!(groups[2].degrees_of_freedom, 0.0);
            for (group, (start, end)) in groups.iter().zip([(0, 8), (8, 12)]) {
                let regression = Regression {
                    design: Design::new(end - start, &[], &[vec![]]),
                    outcomes: outcomes[2 * start..2 * end].to_vec(),
                    uncertainty: None,
                    cluster_indices: cluster_indices[start..end].to_vec(),
                    correction,
                };
                let expected = regression.fit(&[1.0], &[]);
                assert!((group.degrees_of_freedom - expected.degrees_of_freedom[0].unwrap()).abs() < 1e-9);
                for (index, outcome) in expected.outcomes.iter().enumerate() {
                    assert!((group.means[index] - outcome.estimates[0]).abs() < 1e-12);
                    assert!((group.variances[index] - outcome.variances[0]).abs() < 1e-12);
                }
            }
        }
    }
}
