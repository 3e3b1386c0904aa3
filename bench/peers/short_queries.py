"""METHOD TASKS: prints MRR@10 for each task, whose query i has document i as its only relevant result."""

import json
import sys
from functools import cache

import numpy as np


def score_bm25(task, stem_words=list):
    from bm25s import BM25

    index = BM25(k1=1.2, b=0.75)
    index.index([stem_words(words) for words in task["documents"]], show_progress=False)
    return [index.get_scores(stem_words(words) or [" "]) for words in task["queries"]]


def score_stemmed_bm25(task):
    from Stemmer import Stemmer

    has_stemmer = task["lang"] in ("de", "en", "es", "ru")
    return score_bm25(task, Stemmer(task["lang"]).stemWords if has_stemmer else list)


@cache
def load_encoder():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")


@cache
def encode_texts(texts):
    return load_encoder().encode(list(texts), normalize_embeddings=True)


def score_minilm(task):
    return encode_texts(tuple(task["queries"])) @ encode_texts(tuple(task["documents"])).T


def compute_reciprocal_rank(scores):
    """Ties are in document order, as in crosstopic."""
    top = np.argsort(-np.array(scores), axis=1, kind="stable")[:, :10]
    _, positions = np.nonzero(top == np.arange(len(top))[:, None])
    return float((1 / (positions + 1)).sum() / len(top))


score_task = {"bm25": score_bm25, "stemmed": score_stemmed_bm25, "minilm": score_minilm}[sys.argv[1]]
print(json.dumps([compute_reciprocal_rank(score_task(task)) for task in json.load(open(sys.argv[2]))]))
