"""The reference for effects. Reads a job as JSON from standard input, and prints a row for each topic and term.

CR1 is statsmodels' own. CR2 and its degrees of freedom follow Bell and McCaffrey (2002) with dense matrices.
"""

import json
import sys

import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests


def compute_dense_adjustment(design, clusters):
    """Returns the block-diagonal matrix of each cluster's (I - H)^(-1/2), and I - H itself."""
    annihilator = np.eye(len(design)) - design @ np.linalg.pinv(design)
    adjustment = np.zeros_like(annihilator)
    for cluster in np.unique(clusters):
        block = np.ix_(clusters == cluster, clusters == cluster)
        values, vectors = np.linalg.eigh(annihilator[block])
        adjustment[block] = vectors @ np.diag([v**-0.5 if v > 1e-7 else 0 for v in values]) @ vectors.T
    return adjustment, annihilator


def fit_job(job):
    frame = pd.DataFrame(job["metadata"])
    matrix = patsy.dmatrix(job["formula"], frame)
    design, clusters = np.asarray(matrix), pd.factorize(frame[job["cluster"]] if job.get("cluster") else frame.index)[0]
    covariance = {"cov_type": "cluster", "cov_kwds": {"groups": clusters}} if job.get("cluster") else {"cov_type": "HC1"}
    adjustment, annihilator = compute_dense_adjustment(design, clusters)
    membership = np.eye(clusters.max() + 1)[clusters]
    weights, leverages = np.linalg.pinv(design), 1 - np.diag(annihilator)

    rows = []
    for outcome in np.array(job["proportions"]).T:
        fit = sm.OLS(outcome, design).fit(use_t=True, **covariance)
        rows.append([])
        for column, weight in enumerate(weights):
            loadings = (adjustment @ weight)[:, None] * membership
            products = loadings.T @ annihilator @ loadings
            degrees = np.trace(products) ** 2 / np.sum(products**2)
            sampling_variance = np.sum((fit.resid @ loadings) ** 2)
            posterior_variance = np.sum(weight**2 * outcome * (1 - outcome) / (np.array(job["concentrations"]) + 1))
            variance = sampling_variance + posterior_variance
            conventional_variance = fit.mse_resid * np.sum(weight**2)
            pseudo_variance = 0.5 * np.sum(weight**2 * leverages) * np.sum(fit.resid**4) / np.sum(fit.resid**2)
            error = np.sqrt(max(variance, min(conventional_variance, variance + pseudo_variance)))
            estimate, (lower, upper) = fit.params[column], fit.conf_int()[column]
            term = next(s for s in matrix.design_info.term_slices.values() if s.start <= column < s.stop)
            cr1 = {"estimate": estimate, "standardError": fit.bse[column], "lower": lower, "upper": upper}
            cr1["pValue"] = fit.pvalues[column]
            if term.stop - term.start > 1:
                cr1["jointPValue"] = float(fit.f_test(np.eye(len(weights))[term]).pvalue)
            cr2 = {"estimate": estimate, "standardError": error, "degreesOfFreedom": degrees}
            cr2["upper"] = estimate + error * stats.t.ppf(0.975, degrees)
            cr2["pValue"] = 2 * stats.t.sf(abs(estimate / error), degrees)
            rows[-1].append({"cr1": cr1, "cr2": cr2})

    for by_topic in zip(*rows):
        for method in ("cr1", "cr2"):
            adjusted = multipletests([row[method]["pValue"] for row in by_topic], method="fdr_bh")[1]
            for row, value in zip(by_topic, adjusted):
                row[method]["adjustedPValue"] = value
    return {"names": matrix.design_info.column_names, "rows": rows}


print(json.dumps([fit_job(job) for job in json.load(sys.stdin)]))
