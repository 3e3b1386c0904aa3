"""TOKENS MODEL TOPICS SWEEPS THREADS. A line of TOKENS is: tuple, language, word ids."""

import json
import resource
import sys
import time

import tomotopy

path, _, topics, sweeps, threads = sys.argv[1:]
model = tomotopy.LDAModel(k=int(topics), alpha=0.1, eta=0.01, seed=1)
model.optim_interval = 0
for line in open(path):
    if words := line.split()[2:]:
        model.add_doc(words)
model.train(0, workers=int(threads))

start = time.perf_counter()
model.train(int(sweeps), workers=int(threads))
seconds = time.perf_counter() - start
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(json.dumps({"seconds": seconds, "megabytes": megabytes, "likelihood": model.ll_per_word}))
