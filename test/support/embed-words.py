"""Embeds words with sentence-transformers, the reference for the encoder.

Standard input is a JSON list of {model, words, saveDirectory?}. Standard output is a JSON list with the vectors of each.
"""

import json
import sys

from sentence_transformers import SentenceTransformer


def embed_words(request):
    model = SentenceTransformer(request["model"], device="cpu", model_kwargs={"dtype": "float32"})
    if "saveDirectory" in request:
        model.save(request["saveDirectory"], create_model_card=False)
    return model.encode(request["words"]).tolist()


json.dump([embed_words(request) for request in json.load(sys.stdin.buffer)], sys.stdout)
