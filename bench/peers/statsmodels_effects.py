"""Fits every topic with statsmodels, and prints the CPU time: OUTCOMES.f32 METADATA.json FORMULA [CLUSTER]."""

import json
import sys
import time

import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm

outcomes_path, metadata_path, formula, *cluster = sys.argv[1:]
metadata = pd.read_json(metadata_path)
outcomes = np.fromfile(outcomes_path, np.float32).reshape(len(metadata), -1).T.astype(float, order="C")

start = time.process_time()
design = np.asarray(patsy.dmatrix(formula, metadata))
covariance = {"cov_type": "HC1"}
if cluster:
    covariance = {"cov_type": "cluster", "cov_kwds": {"groups": pd.factorize(metadata[cluster[0]])[0]}}
errors = [sm.OLS(outcome, design).fit(use_t=True, **covariance).bse.tolist() for outcome in outcomes]
print(json.dumps({"seconds": time.process_time() - start, "errors": errors}))
