//! The weighted correlation of each topic over pairs of topic distributions.

/// Accumulates the moments of all topics in one pass over the observations.
pub struct TopicCorrelations {
    weight_sum: f64,
    squared_weight_sum: f64,
    /// For each topic, the weighted sums of `x`, `y`, `xx`, `xy` and `yy`.
    moments: Vec<[f64; 5]>,
}

/// A variance below this fraction of the mean square is the rounding error of a constant.
const MIN_RELATIVE_VARIANCE: f64 = 1e-9;

impl TopicCorrelations {
    pub fn new(topic_count: usize) -> Self {
        Self { weight_sum: 0.0, squared_weight_sum: 0.0, moments: vec![[0.0; 5]; topic_count] }
    }

    pub fn add(&mut self, first: &[f32], second: &[f32], weight: f32) {
        let weight = f64::from(weight);
        self.weight_sum += weight;
        self.squared_weight_sum += weight * weight;
        for (sums, (&x, &y)) in self.moments.iter_mut().zip(first.iter().zip(second)) {
            let (x, y) = (f64::from(x), f64::from(y));
            sums.iter_mut().zip([x, y, x * x, x * y, y * y]).for_each(|(sum, term)| *sum += weight * term);
        }
    }

    /// Returns Kish's effective number of observations.
    pub fn effective_count(&self) -> f64 {
        if self.weight_sum > 0.0 { self.weight_sum * self.weight_sum / self.squared_weight_sum } else { 0.0 }
    }

    /// Returns Pearson's coefficient for each topic, or 0 if the topic is constant in either language.
    pub fn compute_coefficients(&self) -> Vec<f64> {
        let compute_coefficient = |sums: &[f64; 5]| {
            let [x, y, xx, xy, yy] = sums.map(|sum| sum / self.weight_sum);
            let (x_variance, y_variance) = (xx - x * x, yy - y * y);
            let varies = x_variance > MIN_RELATIVE_VARIANCE * xx && y_variance > MIN_RELATIVE_VARIANCE * yy;
            if varies { (xy - x * y) / (x_variance * y_variance).sqrt() } else { 0.0 }
        };
        self.moments.iter().map(compute_coefficient).collect()
    }
}
