"""PAIRS: a line of JSON for each pair of texts. Prints precision at 1, and the seconds that encoding took."""

import json
import sys
import time

from sentence_transformers import SentenceTransformer

model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")
texts_by_language = list(zip(*map(json.loads, open(sys.argv[1]))))
start = time.perf_counter()
first, second = (model.encode(list(texts), normalize_embeddings=True) for texts in texts_by_language)
seconds = time.perf_counter() - start
scores = first @ second.T
precision = 50 * sum((scores.argmax(axis) == range(len(first))).mean() for axis in (0, 1))
print(json.dumps({"precision": float(precision), "seconds": seconds}))
