//! The Dirichlet-multinomial likelihood and the priors that maximise it, from histograms of counts.

use special::Gamma;

const FIXED_POINT_ITERATIONS: usize = 5;
const MIN_PRIOR: f64 = 1e-6;

/// A multiset of counts.
#[derive(Clone, Default)]
pub struct Histogram {
    /// `frequencies[n]` is the number of occurrences of the count `n`, for `n < MIN_LARGE_COUNT`.
    frequencies: Vec<u32>,
    /// The other counts, listed individually: they are rare, and would make `frequencies` long.
    large_counts: Vec<u32>,
}

impl Histogram {
    const MIN_LARGE_COUNT: u32 = 4096;

    pub fn add(&mut self, count: u32) {
        if count >= Self::MIN_LARGE_COUNT {
            return self.large_counts.push(count);
        }
        if self.frequencies.len() <= count as usize {
            self.frequencies.resize(count as usize + 1, 0);
        }
        self.frequencies[count as usize] += 1;
    }

    pub fn merge(mut self, other: &Self) -> Self {
        self.frequencies.resize(self.frequencies.len().max(other.frequencies.len()), 0);
        self.frequencies.iter_mut().zip(&other.frequencies).for_each(|(sum, frequency)| *sum += frequency);
        self.large_counts.extend(&other.large_counts);
        self
    }

    /// Returns the sum over all counts `n` of `f(n + prior) - f(prior)`.
    fn sum_differences(&self, prior: f64, f: fn(f64) -> f64) -> f64 {
        let small = (0..).zip(self.frequencies.iter().copied()).filter(|&(_, frequency)| frequency > 0);
        let counts = small.chain(self.large_counts.iter().map(|&count| (count, 1)));
        let at_prior = f(prior);
        counts.map(|(count, frequency)| f64::from(frequency) * (f(f64::from(count) + prior) - at_prior)).sum()
    }
}

impl FromIterator<u32> for Histogram {
    fn from_iter<I: IntoIterator<Item = u32>>(counts: I) -> Self {
        let mut histogram = Self::default();
        counts.into_iter().for_each(|count| histogram.add(count));
        histogram
    }
}

/// The sufficient statistics of rows of counts, each from its own multinomial under one Dirichlet prior.
///
/// In the formulas, `n_j` is a row's count in column `j` and `a_j` the prior of that column. `N` and `A`
/// are their sums.
pub struct DirichletMultinomial {
    row_totals: Histogram,
    /// For each distinct prior, the counts in the columns that have it. Zeros may be omitted.
    cells: Vec<Histogram>,
    columns_per_prior: usize,
}

impl DirichletMultinomial {
    /// Each column has its own prior, as for alpha. `cells` has the counts of each column.
    pub fn asymmetric(row_totals: Histogram, cells: Vec<Histogram>) -> Self {
        Self { row_totals, cells, columns_per_prior: 1 }
    }

    /// All columns share one prior, as for beta. `cells` has the counts of all columns.
    pub fn symmetric(row_totals: Histogram, cells: Histogram, column_count: usize) -> Self {
        Self { row_totals, cells: vec![cells], columns_per_prior: column_count }
    }

    /// Returns `sum over rows of [lgamma(A) - lgamma(A + N) + sum_j (lgamma(n_j + a_j) - lgamma(a_j))]`.
    pub fn log_likelihood(&self, priors: &[f64]) -> f64 {
        let cell_terms =
            self.cells.iter().zip(priors).map(|(cells, &prior)| cells.sum_differences(prior, libm::lgamma));
        cell_terms.sum::<f64>() - self.row_totals.sum_differences(self.concentration(priors), libm::lgamma)
    }

    /// Updates `priors` by Minka's fixed-point iteration, with sums over the rows:
    /// `a_j *= sum [psi(n_j + a_j) - psi(a_j)] / sum [psi(N + A) - psi(A)]`.
    pub fn fit_priors(&self, priors: &mut [f64]) {
        for _ in 0..FIXED_POINT_ITERATIONS {
            let denominator = self.columns_per_prior as f64
                * self.row_totals.sum_differences(self.concentration(priors), Gamma::digamma);
            for (prior, cells) in priors.iter_mut().zip(&self.cells) {
                *prior =
                    (*prior * cells.sum_differences(*prior, Gamma::digamma) / denominator).max(MIN_PRIOR);
            }
        }
    }

    fn concentration(&self, priors: &[f64]) -> f64 {
        self.columns_per_prior as f64 * priors.iter().sum::<f64>()
    }
}
