"""PEER TOKENS TOPICS ITERATIONS PHI. A line of TOKENS is a document's word ids. PHI gets a row of doubles a word."""

import json
import os
import resource
import sys
import time
from collections import Counter

# One thread, with the kernels that OpenBLAS itself picks. It reads these when it loads.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)

import numpy as np
from scipy.sparse import csr_array

peer, path, topics, iterations, output = sys.argv[1:]
topics, iterations = int(topics), int(iterations)
bags = [sorted(Counter(map(int, line.split())).items()) for line in open(path)]
vocabulary = 1 + max(word for bag in bags for word, _ in bag)


def fit_scikit_learn():
    from sklearn.decomposition import LatentDirichletAllocation

    rows, words, counts = zip(*((row, word, count) for row, bag in enumerate(bags) for word, count in bag))
    matrix = csr_array((np.array(counts, dtype=float), (rows, words)))
    model = LatentDirichletAllocation(
        topics, doc_topic_prior=0.1, topic_word_prior=0.01, max_iter=iterations, random_state=1
    )
    # `fit` ends with one more E-step, for a perplexity. The clock stops at the last EM step instead.
    step, ends = model._em_step, []
    model._em_step = lambda *args, **options: (step(*args, **options), ends.append(time.perf_counter()))
    start = time.perf_counter()
    model.fit(matrix)
    return ends[-1] - start, model.components_


def fit_gensim():
    from gensim.models import LdaModel

    names = {word: str(word) for word in range(vocabulary)}
    settings = dict(alpha=0.1, eta=0.01, iterations=100, gamma_threshold=1e-3, eval_every=None, random_state=1)
    start = time.perf_counter()
    # No decay makes each pass replace the topics, as batch EM does.
    model = LdaModel(bags, topics, names, passes=iterations, update_every=0, chunksize=len(bags), decay=0, **settings)
    return time.perf_counter() - start, model.state.get_lambda()


def get_blas_kernel():
    try:
        from threadpoolctl import threadpool_info
    except ImportError:
        return ""
    return next((pool["architecture"] for pool in threadpool_info() if "architecture" in pool), "")


seconds, weights = {"scikit-learn": fit_scikit_learn, "gensim": fit_gensim}[peer]()
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
weights = weights.astype(float)
(weights / weights.sum(axis=1, keepdims=True)).T.tofile(output)
print(json.dumps({"seconds": seconds, "megabytes": megabytes, "blas": get_blas_kernel()}))
