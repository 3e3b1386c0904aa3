//! Least squares for many outcomes on one design, with cluster-robust variances.
//!
//! With the design `X` and `M = (X'X)^-1`, the coefficients are `b = M X'y`. The variance of a contrast `c'b` is
//! the sandwich `w' (sum over clusters of s s') w`, where `w = M c` and `s` is the cluster's adjusted score.
//! The design is sparse and no matrix has a row and a column for each document, so the time is linear in them.
//!
//! ```
//! use crosstopic_regression::{Correction, Covariate, Design, Regression};
//!
//! // Two groups of two documents. The columns are the intercept and an indicator of the second group.
//! let group = Covariate { value_indices: vec![0, 0, 1, 1], basis: vec![0.0, 1.0], width: 1 };
//! let regression = Regression {
//!     design: Design::new(4, &[group], &[vec![], vec![0]]),
//!     outcomes: vec![0.0, 0.25, 0.5, 0.75],
//!     uncertainty: None,
//!     cluster_indices: vec![0, 1, 2, 3],
//!     correction: Correction::Cr2,
//! };
//! let fit = regression.fit(&[0.0, 1.0], &[]);
//!
//! // These are the results of Welch's t-test.
//! assert!((fit.outcomes[0].estimates[0] - 0.5).abs() < 1e-12);
//! assert!((fit.outcomes[0].variances[0] - 0.03125).abs() < 1e-12);
//! assert!((fit.degrees_of_freedom[0].unwrap() - 2.0).abs() < 1e-12);
//! ```

mod cluster;
mod degrees_of_freedom;
mod design;
mod distributions;
mod fit;
mod group_means;
mod lanes;
mod variance_floor;

pub use design::{Covariate, Dependency, Design};
pub use distributions::{compute_critical_value, compute_p_value};
pub use fit::{Correction, Fit, OutcomeFit, Regression, Uncertainty};
pub use group_means::{GroupMeans, compute_group_means};
