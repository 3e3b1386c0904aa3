//! The regression of topic proportions on covariates.

use crosstopic_regression as regression;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::convert_all;
use crate::task::{ExecutionContext, Promise};

/// One variable of the documents, coded as `width` columns.
#[napi(object, object_to_js = false)]
pub struct CodedCovariate {
    /// For each document, its row of `basis`.
    pub value_indices: Uint32Array,
    /// A row-major matrix with `width` columns and a row for each distinct value.
    pub basis: Float64Array,
    pub width: u32,
}

#[napi(object, object_to_js = false)]
pub struct Design {
    pub document_count: u32,
    pub covariates: Vec<CodedCovariate>,
    /// Each lists indices of `covariates`, and contributes the Kronecker product of their columns. `[]` is the intercept.
    pub blocks: Vec<Vec<u32>>,
}

impl Design {
    /// Copies the arrays, and returns a function that builds the matrix from them on any thread.
    fn into_builder(self) -> impl FnOnce() -> regression::Design + Send {
        let copy_covariate = |covariate: &CodedCovariate| regression::Covariate {
            value_indices: covariate.value_indices.to_vec(),
            basis: covariate.basis.to_vec(),
            width: covariate.width as usize,
        };
        let covariates: Vec<_> = self.covariates.iter().map(copy_covariate).collect();
        move || regression::Design::new(self.document_count as usize, &covariates, &self.blocks)
    }
}

/// A column of a design that is a linear combination of the earlier columns `sources`.
#[napi(object, object_from_js = false)]
pub struct ColumnDependency {
    pub column: u32,
    pub sources: Vec<u32>,
}

impl From<regression::Dependency> for ColumnDependency {
    fn from(regression::Dependency { column, sources }: regression::Dependency) -> Self {
        Self { column: column as u32, sources: sources.into_iter().map(|source| source as u32).collect() }
    }
}

#[napi(object, object_to_js = false)]
pub struct Uncertainty {
    /// For each document, a factor `f` such that its outcome `y` has the posterior variance `f * y(1-y)`.
    pub factors: Float64Array,
    /// The number of leading outcomes that are topics. Their variances have a floor.
    pub topic_count: u32,
}

#[napi(object, object_to_js = false)]
pub struct Regression {
    /// It must have full rank.
    pub design: Design,
    /// A row-major matrix of proportions, with a row for each document and a column for each outcome.
    pub outcomes: Float32Array,
    pub uncertainty: Option<Uncertainty>,
    /// For each document, its cluster. They are numbered from 0, without gaps.
    pub cluster_indices: Uint32Array,
    #[napi(ts_type = "'cr1' | 'cr2'")]
    pub correction: String,
    /// A row-major matrix with a row for each linear combination of coefficients to estimate.
    pub contrasts: Float64Array,
    /// Each lists the contrasts that are all 0 under its hypothesis.
    pub joint_tests: Vec<Vec<u32>>,
}

#[napi(object, object_from_js = false)]
pub struct RegressionFit {
    /// For each contrast. Null if it rests on a single cluster, so that its variance is meaningless.
    pub degrees_of_freedom: Vec<Option<f64>>,
    pub outcomes: Vec<OutcomeFit>,
}

#[napi(object, object_from_js = false)]
pub struct OutcomeFit {
    /// For each contrast.
    pub estimates: Vec<f64>,
    /// For each contrast.
    pub variances: Vec<f64>,
    /// For each joint test. Null if there are too few clusters for it.
    pub joint_p_values: Vec<Option<f64>>,
}

impl From<regression::OutcomeFit> for OutcomeFit {
    fn from(regression::OutcomeFit { estimates, variances, joint_p_values }: regression::OutcomeFit) -> Self {
        Self { estimates, variances, joint_p_values }
    }
}

/// Resolves to the columns of `design` that the earlier ones determine.
#[napi(catch_unwind)]
pub fn find_column_dependencies(
    env: &Env,
    design: Design,
    context: ExecutionContext,
) -> Result<Promise<Vec<ColumnDependency>>> {
    let build_design = design.into_builder();
    context.spawn(env, move || convert_all(build_design().find_dependencies()))
}

/// Fits each outcome by least squares, with cluster-robust variances.
#[napi(catch_unwind)]
pub fn fit_regression(
    env: &Env,
    input: Regression,
    context: ExecutionContext,
) -> Result<Promise<RegressionFit>> {
    let build_design = input.design.into_builder();
    let (outcomes, contrasts) = (input.outcomes.to_vec(), input.contrasts.to_vec());
    let uncertainty = input.uncertainty.map(|Uncertainty { factors, topic_count }| regression::Uncertainty {
        factors: factors.to_vec(),
        topic_count: topic_count as usize,
    });
    let cluster_indices = input.cluster_indices.to_vec();
    let correction = parse_correction(&input.correction);
    context.spawn_for(env, cluster_indices.len(), move || {
        let design = build_design();
        let fit = regression::Regression { design, outcomes, uncertainty, cluster_indices, correction }
            .fit(&contrasts, &input.joint_tests);
        RegressionFit { degrees_of_freedom: fit.degrees_of_freedom, outcomes: convert_all(fit.outcomes) }
    })
}

#[napi(object, object_to_js = false)]
pub struct GroupedOutcomes {
    /// A row-major matrix of proportions, with a row for each member of each group.
    pub outcomes: Float32Array,
    /// The cluster of each row.
    pub cluster_indices: Uint32Array,
    /// Each group has the rows between two consecutive offsets.
    pub offsets: Uint32Array,
    #[napi(ts_type = "'cr1' | 'cr2'")]
    pub correction: String,
}

#[napi(object, object_from_js = false)]
pub struct GroupMeans {
    /// For each group.
    pub cluster_counts: Uint32Array,
    /// For each group. 0 for a single cluster.
    pub degrees_of_freedom: Float64Array,
    /// A row-major matrix with a row for each group and a column for each outcome.
    pub means: Float64Array,
    /// The cluster-robust variance of each of `means`.
    pub variances: Float64Array,
}

/// Resolves to the mean outcomes of each group.
#[napi(catch_unwind)]
pub fn compute_group_means(
    env: &Env,
    input: GroupedOutcomes,
    context: ExecutionContext,
) -> Result<Promise<GroupMeans>> {
    let (outcomes, offsets) = (input.outcomes.to_vec(), input.offsets.to_vec());
    let (cluster_indices, correction) = (input.cluster_indices.to_vec(), parse_correction(&input.correction));
    context.spawn_for(env, cluster_indices.len(), move || {
        let groups = regression::compute_group_means(&outcomes, &cluster_indices, &offsets, correction);
        GroupMeans {
            cluster_counts: Uint32Array::new(groups.iter().map(|group| group.cluster_count as u32).collect()),
            degrees_of_freedom: Float64Array::new(
                groups.iter().map(|group| group.degrees_of_freedom).collect(),
            ),
            means: Float64Array::new(groups.iter().flat_map(|group| &group.means).copied().collect()),
            variances: Float64Array::new(groups.into_iter().flat_map(|group| group.variances).collect()),
        }
    })
}

fn parse_correction(name: &str) -> regression::Correction {
    if name == "cr1" { regression::Correction::Cr1 } else { regression::Correction::Cr2 }
}

/// Returns the multiple of a standard error that gives a 95% interval under Student's t.
#[napi(catch_unwind)]
pub fn compute_critical_value(degrees_of_freedom: f64) -> f64 {
    regression::compute_critical_value(degrees_of_freedom)
}

/// Returns the probability that F exceeds `statistic`. With `numerator` 1, this is the two-sided test of `t^2`.
#[napi(catch_unwind)]
pub fn compute_p_value(statistic: f64, numerator: f64, denominator: f64) -> f64 {
    regression::compute_p_value(statistic, numerator, denominator)
}
