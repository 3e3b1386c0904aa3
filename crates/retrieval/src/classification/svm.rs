//! One-versus-rest linear SVMs with squared hinge loss, solved by dual coordinate descent (Hsieh et al. 2008):
//!
//! ```text
//! minimise  |w|^2 / 2 + cost * sum over examples of max(0, 1 - y * w.x)^2
//! ```
//!
//! The bias is the weight of a last feature that is always 1. One pass over the examples updates
//! [`LANES`] labels at once.

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use rayon::prelude::*;

use super::calibration::Calibration;

const LANES: usize = 16;
/// Descent stops when no example has a projected gradient this large, or after `MAX_PASSES` passes.
const TOLERANCE: f32 = 0.05;
const MAX_PASSES: usize = 100;
/// Cross-validation only ranks values of the cost, for which this looser tolerance is sufficient.
const CROSS_VALIDATION_TOLERANCE: f32 = 0.2;

/// The weights of one feature for [`LANES`] labels, on one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct WeightBlock([f32; LANES]);

/// Labelled rows of a feature matrix.
pub struct Examples {
    /// The matrix row of each example.
    pub rows: Vec<u32>,
    /// The labels of each example.
    pub labels: RaggedArray,
    /// The group of each example. A document shares its group with its copies and translations.
    pub groups: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct SvmConfig {
    /// The regularization parameter C.
    pub cost: f32,
    pub multi_label: bool,
    /// Whether each label's bias is calibrated, so that it does not depend on the label's frequency.
    pub balance: bool,
}

pub(super) struct Problem<'a> {
    pub features: &'a CsrMatrix,
    pub feature_count: usize,
    pub examples: &'a Examples,
    pub label_count: usize,
    pub config: SvmConfig,
}

impl Problem<'_> {
    /// Returns a row-major matrix with a row for each feature, a last row for the bias, and a column for each label.
    pub fn fit(&self) -> Vec<f32> {
        self.fit_subset(&(0..self.examples.rows.len()).collect::<Vec<_>>(), TOLERANCE)
    }

    /// Returns `label_count` scores for each example, from the weights that fit the folds other than its own.
    pub fn compute_held_out_scores(&self, folds: &[u8]) -> Vec<f32> {
        let fit_without_fold = |fold| {
            let subset: Vec<_> = (0..folds.len()).filter(|&example| folds[example] != fold).collect();
            self.fit_subset(&subset, CROSS_VALIDATION_TOLERANCE)
        };
        let last_fold = folds.iter().copied().max().unwrap_or(0);
        let weights: Vec<_> = (0..=last_fold).into_par_iter().map(fit_without_fold).collect();
        let score_example = |(&fold, &row): (&u8, &u32)| {
            compute_scores(&weights[usize::from(fold)], self.label_count, self.features.row(row as usize))
        };
        folds.par_iter().zip(&self.examples.rows).flat_map_iter(score_example).collect()
    }

    fn fit_subset(&self, subset: &[usize], tolerance: f32) -> Vec<f32> {
        let Self { features, feature_count, examples, label_count, config } = *self;
        let calibration = config.balance.then(|| {
            Calibration::new(features, feature_count, examples, subset, label_count, config.multi_label)
        });
        let fit_block = |first_label| {
            let (mut weights, duals) = self.solve_dual(subset, tolerance, first_label);
            if let Some(calibration) = &calibration {
                let scores: Vec<_> =
                    subset.iter().map(|&example| self.score_example(&weights, example)).collect();
                for lane in 0..LANES.min(label_count - first_label) {
                    let get_fit = |position: usize| [scores[position][lane], duals[position][lane]];
                    weights[feature_count].0[lane] -=
                        calibration.compute_threshold(first_label + lane, get_fit);
                }
            }
            weights
        };
        let first_labels = (0..self.label_count).into_par_iter().step_by(LANES);
        let blocks: &[_] = &first_labels.map(fit_block).collect::<Vec<_>>();
        let get_feature_weights = |feature: usize| {
            (0..self.label_count).map(move |label| blocks[label / LANES][feature].0[label % LANES])
        };
        (0..=self.feature_count).flat_map(get_feature_weights).collect()
    }

    /// Returns the features of `example`, followed by that of the bias.
    #[inline(always)]
    fn get_features(&self, example: usize) -> impl Iterator<Item = (usize, f32)> {
        self.features.row(self.examples.rows[example] as usize).chain([(self.feature_count, 1.0)])
    }

    #[inline(always)]
    fn score_example(&self, weights: &[WeightBlock], example: usize) -> [f32; LANES] {
        let mut scores = [0.0; LANES];
        self.get_features(example).for_each(|(feature, x)| add_scaled(&mut scores, &weights[feature].0, x));
        scores
    }

    /// Fits the [`LANES`] labels from `first_label` on to the examples in `subset`, and returns the weights and
    /// the dual variables. With `D = 1 / (2 * cost)`, a step on the dual variable `a` of example `(x, y)` is:
    ///
    /// ```text
    /// gradient = y * w.x - 1 + D * a
    /// a'       = max(0, a - gradient / (x.x + D))
    /// w       += y * (a' - a) * x
    /// ```
    fn solve_dual(
        &self,
        subset: &[usize],
        tolerance: f32,
        first_label: usize,
    ) -> (Vec<WeightBlock>, Vec<[f32; LANES]>) {
        let diagonal = 0.5 / self.config.cost;
        let curvatures: Vec<f32> = subset
            .iter()
            .map(|&example| self.get_features(example).map(|(_, x)| x * x).sum::<f32>() + diagonal)
            .collect();
        let mut weights = vec![WeightBlock::default(); self.feature_count + 1];
        let mut duals = vec![[0.0f32; LANES]; subset.len()];
        let mut order: Vec<usize> = (0..subset.len()).collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..MAX_PASSES {
            random.shuffle(&mut order);
            let mut max_violation = 0.0f32;
            for &position in &order {
                let example = subset[position];
                let labels = self.examples.labels.row(example);
                let scores = self.score_example(&weights, example);
                let mut steps = [0.0; LANES];
                for lane in 0..LANES.min(self.label_count - first_label) {
                    let y = if labels.contains(&((first_label + lane) as u32)) { 1.0 } else { -1.0 };
                    let dual = &mut duals[position][lane];
                    let gradient = y * scores[lane] - 1.0 + diagonal * *dual;
                    max_violation = max_violation.max(if *dual > 0.0 { gradient.abs() } else { -gradient });
                    let next_dual = (*dual - gradient / curvatures[position]).max(0.0);
                    steps[lane] = y * (next_dual - std::mem::replace(dual, next_dual));
                }
                if steps != [0.0; LANES] {
                    self.get_features(example)
                        .for_each(|(feature, x)| add_scaled(&mut weights[feature].0, &steps, x));
                }
            }
            if max_violation < tolerance {
                break;
            }
        }
        (weights, duals)
    }
}

/// Returns `w.x` for each label. `weights` has the layout that [`Problem::fit`] returns.
pub(super) fn compute_scores(
    weights: &[f32],
    label_count: usize,
    features: impl Iterator<Item = (usize, f32)>,
) -> Vec<f32> {
    let mut scores = weights[weights.len() - label_count..].to_vec();
    features.for_each(|(feature, x)| {
        add_scaled(&mut scores, &weights[feature * label_count..][..label_count], x)
    });
    scores
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEATURE_COUNT: usize = 3;
    /// More than [`LANES`], so that the labels span two blocks.
    const LABEL_COUNT: usize = 18;

    /// Returns the norm of the gradient of the primal objective for `label`.
    fn compute_gradient_norm(problem: &Problem, weights: &[f32], label: usize) -> f32 {
        let w: Vec<f32> = weights.iter().copied().skip(label).step_by(LABEL_COUNT).collect();
        let mut gradient = w.clone();
        for (row, labels) in problem.examples.labels.iter().enumerate() {
            let x: Vec<f32> = problem.features.row(row).map(|(_, value)| value).chain([1.0]).collect();
            let y = if labels == [label as u32] { 1.0 } else { -1.0 };
            let loss = (1.0 - y * x.iter().zip(&w).map(|(x, w)| x * w).sum::<f32>()).max(0.0);
            gradient.iter_mut().zip(&x).for_each(|(sum, x)| *sum -= 2.0 * problem.config.cost * y * loss * x);
        }
        gradient.iter().map(|value| value * value).sum::<f32>().sqrt()
    }

    #[test]
    fn the_primal_gradient_vanishes_at_the_solution() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let (example_count, cost) = (random.u32(2..=30), if random.bool() { 0.1 } else { 1.0 });
            let mut features = CsrMatrix::default();
            for _ in 0..example_count {
                (0..FEATURE_COUNT)
                    .for_each(|column| features.push(column, f32::from(random.i8(-4..=4)) / 4.0));
                features.end_row();
            }
            let examples = &Examples {
                rows: (0..example_count).collect(),
                groups: (0..example_count).collect(),
                labels: (0..example_count).map(|_| [random.u32(..LABEL_COUNT as u32)]).collect(),
            };
            let problem = Problem {
                features: &features,
                feature_count: FEATURE_COUNT,
                examples,
                label_count: LABEL_COUNT,
                config: SvmConfig { cost, multi_label: false, balance: false },
            };
            let weights = problem.fit();
            for label in 0..LABEL_COUNT {
                let norm = compute_gradient_norm(&problem, &weights, label);
                assert!(norm < 0.06 * cost * example_count as f32, "gradient norm {norm} for label {label}");
            }
        }
    }
}
