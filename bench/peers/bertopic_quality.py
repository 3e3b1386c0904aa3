"""JOBS EMBEDDINGS. Fits BERTopic for each run in the JSON file JOBS, and writes the result to the run's path.

EMBEDDINGS is an SQLite file that caches document embeddings by encoder and text. support/bertopic.js writes JOBS.
"""

import functools
import hashlib
import itertools
import json
import sqlite3
import sys
from pathlib import Path

import numpy as np
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.svm import LinearSVC
from umap import UMAP

MAX_TOKEN_COUNT = 128
DOCUMENTS_PER_TRANSACTION = 512


@functools.lru_cache(maxsize=1)
def load_encoder(name):
    encoder = SentenceTransformer(name, device="cpu")
    encoder.max_seq_length = MAX_TOKEN_COUNT
    return encoder


def embed_documents(database, encoder_name, documents):
    """Returns a row for each of `documents`. Only the texts that are not in `database` are encoded."""
    keys = [hashlib.sha256(f"{encoder_name}\n{document['text']}".encode()).digest() for document in documents]

    def read_row(key):
        return database.execute("SELECT vector FROM embeddings WHERE key = ?", (key,)).fetchone()

    missing_texts = {key: document["text"] for key, document in zip(keys, documents) if read_row(key) is None}
    for batch in itertools.batched(missing_texts, DOCUMENTS_PER_TRANSACTION):
        vectors = load_encoder(encoder_name).encode([missing_texts[key] for key in batch])
        rows = [(key, vector.tobytes()) for key, vector in zip(batch, vectors)]
        with database:
            database.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", rows)
    return np.array([np.frombuffer(read_row(key)[0], np.float32) for key in keys])


def subtract_language_means(parts, embeddings):
    """Returns `embeddings` minus the mean training embedding of each document's language."""
    languages = np.array([document["lang"] for document in parts["training"]])
    means = {lang: embeddings["training"][languages == lang].mean(axis=0) for lang in set(languages)}
    return {name: embeddings[name] - [means[document["lang"]] for document in part] for name, part in parts.items()}


def measure_retrieval(source_vectors, target_vectors):
    """Returns precision at 1 by cosine similarity, in percent, as the mean of both directions."""
    scores = cosine_similarity(source_vectors, target_vectors)
    return float(50 * sum((scores.argmax(axis) == range(len(scores))).mean() for axis in (0, 1)))


def measure_transfer(parts, vectors):
    """Returns the accuracy on the test documents of a linear SVM that is trained on the examples, in percent."""
    example_labels, test_labels = ([document["label"] for document in parts[name]] for name in ("examples", "test"))
    classifier = LinearSVC(random_state=0).fit(vectors["examples"], example_labels)
    return float(100 * classifier.score(vectors["test"], test_labels))


def fit_and_score(parts, embeddings, topic_count, is_tuned, seed):
    # These are BERTopic's default UMAP parameters, with a seed.
    reducer = UMAP(
        n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", low_memory=False, random_state=seed, n_jobs=1
    )
    if is_tuned:
        embeddings = subtract_language_means(parts, embeddings)
        clustering = {"hdbscan_model": KMeans(topic_count, n_init=10, random_state=seed)}
    else:
        clustering = {"nr_topics": topic_count}
    model = BERTopic(language="multilingual", umap_model=reducer, **clustering)
    assignments, _ = model.fit_transform([document["text"] for document in parts["training"]], embeddings["training"])
    # If there are outliers, the first topic embedding is theirs.
    topic_embeddings = model.topic_embeddings_[int(-1 in assignments) :]
    vectors = {name: cosine_similarity(matrix, topic_embeddings) for name, matrix in embeddings.items()}
    result = {"assignments": assignments}
    if "sources" in parts:
        result["retrieval"] = measure_retrieval(vectors["sources"], vectors["targets"])
    if "examples" in parts:
        result["transfer"] = measure_transfer(parts, vectors)
    return result


def run_jobs(jobs_path, database_path):
    database = sqlite3.connect(database_path)
    database.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB)")
    for job in json.loads(Path(jobs_path).read_text(encoding="utf-8")):
        parts = job["parts"]
        embeddings = {name: embed_documents(database, job["encoder"], part) for name, part in parts.items()}
        for run in job["runs"]:
            result = fit_and_score(parts, embeddings, job["topicCount"], run["isTuned"], run["seed"])
            temporary_path = Path(f"{run['path']}.tmp")
            temporary_path.write_text(json.dumps(result))
            temporary_path.replace(run["path"])
        print(f"BERTopic finished {len(job['runs'])} runs on {job['name']}.", file=sys.stderr)


if __name__ == "__main__":
    run_jobs(*sys.argv[1:])
