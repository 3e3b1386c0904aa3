//! The reference distributions of the tests. Degrees of freedom need not be whole.

use statrs::distribution::{ContinuousCDF, FisherSnedecor};

/// The incomplete beta function loses precision with more, while a critical value changes by less than 3e-6.
const MAX_DEGREES_OF_FREEDOM: f64 = 1e6;

/// Returns the multiple of a standard error that gives a 95% interval under Student's t with 1 or more degrees.
///
/// This inverts the p-value by bisection. `StudentsT::inverse_cdf` of statrs 0.19 is inaccurate above 100,000 degrees
/// of freedom, and does not terminate for some above 10 million.
pub fn compute_critical_value(degrees_of_freedom: f64) -> f64 {
    // These enclose the values for infinitely many degrees of freedom and for one.
    let (mut low, mut high) = (1.9, 13.0);
    while high - low > 1e-12 {
        let middle = (low + high) / 2.0;
        if compute_p_value(middle * middle, 1.0, degrees_of_freedom) > 0.05 {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// Returns the probability that F exceeds `statistic`. With `numerator` 1, this is the two-sided test of `t^2`.
pub fn compute_p_value(statistic: f64, numerator: f64, denominator: f64) -> f64 {
    match FisherSnedecor::new(numerator, denominator.min(MAX_DEGREES_OF_FREEDOM)) {
        Ok(distribution) if !statistic.is_nan() => distribution.sf(statistic),
        _ => f64::NAN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are SciPy's.
    #[test]
    fn critical_values_are_accurate_for_few_and_for_many_degrees_of_freedom() {
        for (degrees_of_freedom, expected) in
            [(1.0, 12.706205), (10.0, 2.228139), (1e5, 1.959988), (1.6e7, 1.959964)]
        {
            let critical_value = compute_critical_value(degrees_of_freedom);
            assert!((critical_value - expected).abs() < 1e-5, "{degrees_of_freedom}: {critical_value}");
        }
    }

    #[test]
    fn the_critical_value_has_a_p_value_of_five_percent() {
        for degrees_of_freedom in (0..1500).map(|step| 1.011f64.powi(step)) {
            let p_value =
                compute_p_value(compute_critical_value(degrees_of_freedom).powi(2), 1.0, degrees_of_freedom);
            assert!((p_value - 0.05).abs() < 1e-6, "{degrees_of_freedom}: {p_value}");
        }
    }
}
