//! Decision thresholds that do not depend on how frequent a label is.
//!
//! An SVM separates the few examples of a rare label by the words that only they have. A new document lacks
//! most of those words, so it scores like a negative. Class weights do not correct this, because the examples
//! are already separated. Instead, each example gets the score that it would have as a new document:
//!
//! ```text
//! corrected score = w.x - (sum of a * y over its group) * (similarity within the group - similarity within the label)
//! ```
//!
//! Here `a` is a dual variable, a group is a document with its duplicates, and a similarity is a mean dot
//! product. The threshold lies between the mean corrected scores of the negatives and the positives. It needs
//! no held-out example, so it also applies to a label that has only one.

use crosstopic_sparse::CsrMatrix;

use super::svm::Examples;
use crate::accumulator::Accumulator;

/// The position of the threshold, from the negatives' mean at 0 to the positives' mean at 1. It is below a
/// half because translation lowers the scores of positives.
const THRESHOLD_POSITION: f64 = 0.4;
/// A label's similarity is shrunk towards the mean of all labels, which has the weight of this many groups.
const PRIOR_GROUP_COUNT: f64 = 2.0;

/// Examples that are duplicates of each other and have the same labels.
struct Group<'a> {
    /// Positions in the subset of examples that is fitted.
    members: Vec<usize>,
    labels: &'a [u32],
    /// The mean dot product of two members, including each member with itself.
    similarity: f64,
}

pub(super) struct Calibration<'a> {
    groups: Vec<Group<'a>>,
    /// For each label, the expected dot product of two of its documents that are not duplicates.
    label_similarities: Vec<f64>,
    mean_similarity: f64,
    multi_label: bool,
}

impl<'a> Calibration<'a> {
    /// `subset` has the indices of the examples that are fitted.
    pub fn new(
        features: &CsrMatrix,
        feature_count: usize,
        examples: &'a Examples,
        subset: &[usize],
        label_count: usize,
        multi_label: bool,
    ) -> Self {
        let mut sums = Accumulator::default();
        let mut sum_dot_products = |members: &mut dyn Iterator<Item = &usize>| -> f64 {
            sums.reset(feature_count);
            for &position in members {
                let row = features.row(examples.rows[subset[position]] as usize);
                sums.add(row.map(|(column, value)| (column as u32, [value, 0.0])));
            }
            sums.iter().map(|(_, [sum, _])| f64::from(sum * sum)).sum()
        };

        let get_key =
            |position: usize| (examples.groups[subset[position]], examples.labels.row(subset[position]));
        let mut positions: Vec<usize> = (0..subset.len()).collect();
        positions.sort_by_key(|&position| get_key(position));
        let groups: Vec<Group> = positions
            .chunk_by(|&a, &b| get_key(a) == get_key(b))
            .map(|members| Group {
                members: members.to_vec(),
                labels: get_key(members[0]).1,
                similarity: sum_dot_products(&mut members.iter()) / members.len().pow(2) as f64,
            })
            .collect();
        let mut groups_by_label = vec![Vec::new(); label_count];
        for group in &groups {
            group.labels.iter().for_each(|&label| groups_by_label[label as usize].push(group));
        }

        // For each label, the mean dot product of members of different groups, and the weight of that estimate.
        let estimate_similarity = |groups: &Vec<&Group>| {
            if groups.len() < 2 {
                return (0.0, 0.0);
            }
            let mut total = sum_dot_products(&mut groups.iter().flat_map(|group| &group.members));
            let mut pair_count = groups.iter().map(|group| group.members.len()).sum::<usize>().pow(2) as f64;
            for group in groups {
                let group_pair_count = group.members.len().pow(2) as f64;
                total -= group_pair_count * group.similarity;
                pair_count -= group_pair_count;
            }
            (total / pair_count, (groups.len() - 1) as f64)
        };
        let estimates: Vec<(f64, f64)> = groups_by_label.iter().map(estimate_similarity).collect();
        let mean_similarity = estimates.iter().map(|(similarity, weight)| similarity * weight).sum::<f64>()
            / estimates.iter().map(|(_, weight)| weight).sum::<f64>().max(1.0);
        let shrink = |&(similarity, weight): &(f64, f64)| {
            (similarity * weight + mean_similarity * PRIOR_GROUP_COUNT) / (weight + PRIOR_GROUP_COUNT)
        };
        Self {
            label_similarities: estimates.iter().map(shrink).collect(),
            groups,
            mean_similarity,
            multi_label,
        }
    }

    /// Returns the threshold of `label`, or 0 if it lacks positives or negatives. `get_fit` returns the score
    /// and the dual variable of the example at a position of the subset.
    pub fn compute_threshold(&self, label: usize, get_fit: impl Fn(usize) -> [f32; 2]) -> f32 {
        let (mut positives, mut negatives) = (Vec::new(), Vec::new());
        for Group { members, labels, similarity } in &self.groups {
            let (scores, y, label_similarity) = if labels.contains(&(label as u32)) {
                (&mut positives, 1.0, self.label_similarities[label])
            } else {
                (&mut negatives, -1.0, self.mean_similarity)
            };
            let [score_sum, dual_sum] = members.iter().map(|&position| get_fit(position)).fold(
                [0.0; 2],
                |[score_sum, dual_sum], [score, dual]| {
                    [score_sum + f64::from(score), dual_sum + f64::from(dual)]
                },
            );
            scores.push(score_sum / members.len() as f64 - y * dual_sum * (similarity - label_similarity));
        }
        select_threshold(&mut positives, &mut negatives, self.multi_label) as f32
    }
}

/// With `multi_label`, no other label competes for a document, so the threshold also limits the errors on
/// the larger class to the size of the smaller one.
fn select_threshold(positives: &mut [f64], negatives: &mut [f64], multi_label: bool) -> f64 {
    if positives.is_empty() || negatives.is_empty() {
        return 0.0;
    }
    let compute_mean = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len() as f64;
    let negative_mean = compute_mean(negatives);
    let threshold = negative_mean + THRESHOLD_POSITION * (compute_mean(positives) - negative_mean).max(0.0);
    if multi_label && positives.len() < negatives.len() {
        threshold.max(*negatives.select_nth_unstable_by(positives.len(), |a, b| b.total_cmp(a)).1)
    } else if multi_label && negatives.len() < positives.len() {
        threshold.min(*positives.select_nth_unstable_by(negatives.len(), f64::total_cmp).1)
    } else {
        threshold
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multi_label_thresholds_limit_the_errors_on_the_larger_class() {
        // The means are 1 and 0.
        let mut negatives = [0.9, 0.7, -0.6, -1.0];
        assert!((select_threshold(&mut [1.0], &mut negatives, false) - 0.4).abs() < 1e-9);
        assert!((select_threshold(&mut [1.0], &mut negatives, true) - 0.7).abs() < 1e-9);
        assert!((select_threshold(&mut [0.1, 0.2, 1.7, 2.0], &mut [0.0], true) - 0.2).abs() < 1e-9);
        assert!(select_threshold(&mut [], &mut negatives, true).abs() < 1e-9);
    }

    #[test]
    fn duplicates_count_as_one_example() {
        // Rows 0 and 1 have label 0 and a dot product of 0.36. Row 2 has label 1.
        let features = CsrMatrix {
            offsets: vec![0, 2, 4, 5],
            columns: vec![0, 1, 0, 2, 3],
            values: vec![0.6, 0.8, 0.6, 0.8, 1.0],
        };
        for copy_count in 1..=3 {
            let rows: Vec<u32> = [0, 1].into_iter().chain(std::iter::repeat_n(2, copy_count)).collect();
            let labels = rows.iter().map(|&row| [row / 2]).collect();
            let subset: Vec<usize> = (0..rows.len()).collect();
            let examples = Examples { groups: rows.clone(), rows, labels };
            let calibration = Calibration::new(&features, 4, &examples, &subset, 2, false);
            let get_fit = |position| if position < 2 { [-1.0, 0.5] } else { [1.0, 1.0 / copy_count as f32] };
            // The corrected scores are -1 + 0.5 * 0.64 and 1 - 0.64.
            let expected = -0.68 + 0.4 * (0.36 + 0.68);
            assert!((calibration.compute_threshold(1, get_fit) - expected).abs() < 1e-5);
        }
    }
}
