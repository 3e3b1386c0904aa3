//! Pseudo-labels for self-training: the most confident predictions on unlabelled documents become examples.

use super::argmax;

pub struct PseudoLabels {
    /// The selected rows, grouped by label and then in descending order of confidence.
    pub rows: Vec<u32>,
    /// The label of each of `rows`.
    pub labels: Vec<u32>,
    /// The number of rows, selected or not, for which the most frequent label was predicted.
    pub majority_count: usize,
}

impl PseudoLabels {
    /// Selects, for each label, the `fraction` of its predictions with the largest margin over the
    /// second-best label, so the selection has the label proportions of the predictions. `scores` has
    /// `label_count` scores for each of `rows`, and `label_count` must be at least 2.
    pub(super) fn select(rows: &[u32], scores: &[f32], label_count: usize, fraction: f64) -> Self {
        let mut margins_by_label = vec![Vec::new(); label_count];
        for (&row, row_scores) in rows.iter().zip(scores.chunks(label_count)) {
            let (label, mut others) = (argmax(row_scores), row_scores.to_vec());
            let best = others.swap_remove(label);
            margins_by_label[label].push((row, best - others[argmax(&others)]));
        }

        let majority_count = margins_by_label.iter().map(Vec::len).max().unwrap_or(0);
        let mut selected = Self { rows: Vec::new(), labels: Vec::new(), majority_count };
        for (label, mut margins) in (0..).zip(margins_by_label) {
            margins.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            margins.truncate((fraction * margins.len() as f64).ceil() as usize);
            selected.rows.extend(margins.iter().map(|&(row, _)| row));
            selected.labels.resize(selected.rows.len(), label);
        }
        selected
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selects_the_largest_margins_of_each_label() {
        let scores = [[5.0, 0.0], [2.0, 0.0], [0.5, 0.0], [-0.5, 0.0], [3.0, 0.0]];
        let selected = PseudoLabels::select(&[10, 11, 12, 13, 14], scores.as_flattened(), 2, 0.5);
        assert_eq!(selected.rows, [10, 14, 13]);
        assert_eq!(selected.labels, [0, 0, 1]);
        assert_eq!(selected.majority_count, 4);
    }
}
