"""TASK ARGUMENTS... The peers of the `features` suite. A task sets itself up, and returns the work to be timed.

As in our cases, the work starts from JSON Lines of raw text and may use every core, and short work is repeated.
"""

import itertools
import json
import os
import re
import statistics
import sys
import tempfile
import time

REPEAT_SECONDS, MAX_REPEATS = 0.6, 200
WORD = re.compile(r"\w\w+")
temp_directory = tempfile.TemporaryDirectory()


def read_records(path):
    return [json.loads(line) for line in open(path)]


def read_texts(path):
    return [record["text"] for record in read_records(path)]


def create_tokenizer():
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return lambda text: [word for word in WORD.findall(text.lower()) if word not in ENGLISH_STOP_WORDS]


def cycle_through(items, call):
    items = itertools.cycle(items)
    return lambda: call(next(items))


def read(path):
    return lambda: read_records(path)


def align(path):
    """A line of the file is: tuple, language, word ids."""
    import eflomal

    lines = [line.split(" ", 2)[2] for line in open(path)]
    forward, backward = (f"{temp_directory.name}/{name}" for name in ("forward", "backward"))
    aligner = eflomal.Aligner(model=1, n_samplers=1)
    return lambda: aligner.align(lines[0::2], lines[1::2], links_filename_fwd=forward, links_filename_rev=backward)


def load_or_train_lda(training, topics):
    """Trained once for all tasks, and kept beside its corpus."""
    import tomotopy

    path = f"{training}.tomotopy"
    if not os.path.exists(path):
        model, tokenize = tomotopy.LDAModel(k=int(topics), min_df=2, seed=1), create_tokenizer()
        for words in filter(None, map(tokenize, read_texts(training))):
            model.add_doc(words)
        model.train(10)
        model.save(path)
    return tomotopy.LDAModel.load(path)


def save(training, _, topics):
    model = load_or_train_lda(training, topics)
    return lambda: model.save(f"{temp_directory.name}/model", full=False)


def load(training, _, topics):
    model = load_or_train_lda(training, topics)
    model.save(f"{temp_directory.name}/model", full=False)
    return lambda: type(model).load(f"{temp_directory.name}/model")


def infer_one(training, test, topics):
    model, tokenize = load_or_train_lda(training, topics), create_tokenizer()
    return cycle_through(filter(tokenize, read_texts(test)), lambda text: model.infer(model.make_doc(tokenize(text)), workers=1))


def infer(training, test, topics):
    model, tokenize = load_or_train_lda(training, topics), create_tokenizer()
    return lambda: model.infer([model.make_doc(words) for words in map(tokenize, read_texts(test)) if words])


def create_vectorizer():
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype="float32")


def index(training, *_):
    words = create_vectorizer()
    return lambda: words.fit_transform(read_texts(training)).T.tocsr()


def create_searcher(training):
    words = create_vectorizer()
    postings = words.fit_transform(read_texts(training)).T.tocsr()

    def find_top_matches(queries):
        scores = words.transform(queries) @ postings
        rows = (slice(*ends) for ends in itertools.pairwise(scores.indptr) if ends[1] > ends[0])
        return [scores.indices[row][scores.data[row].argpartition(-min(10, row.stop - row.start))[-10:]] for row in rows]

    return find_top_matches


def search_one(training, test, _):
    find_top_matches = create_searcher(training)
    return cycle_through(read_texts(test), lambda text: find_top_matches([text]))


def search(training, test, _):
    find_top_matches = create_searcher(training)
    return lambda: find_top_matches(read_texts(test))


def classify(training, test):
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import LinearSVC

    def run_task():
        labels, truth = ([record["labels"][0] for record in read_records(path)] for path in (training, test))
        words, svm = create_vectorizer(), GridSearchCV(LinearSVC(), {"C": [0.01, 0.1, 1, 10]})
        svm.fit(words.fit_transform(read_texts(training)), labels)
        return f"{100 * svm.score(words.transform(read_texts(test)), truth):.1f}% correct"

    return run_task


def coherence(training, _, __, lists):
    """UMass, since gensim's NPMI slides a window and is far slower. This one counts documents, as ours does."""
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    tokenize = create_tokenizer()

    def run_task():
        words = Dictionary()
        bags = [words.doc2bow(tokenize(text), allow_update=True) for text in read_texts(training)]
        topics = [[word.lower() for word in topic if word.lower() in words.token2id] for topic in read_records(lists)]
        return CoherenceModel(topics=topics, corpus=bags, dictionary=words, coherence="u_mass").get_coherence()

    return run_task


def report(training, _, topics):
    import numpy as np
    import pyLDAvis

    model = load_or_train_lda(training, topics)
    phi = np.stack([model.get_topic_word_dist(topic) for topic in range(model.k)])
    theta = np.stack([document.get_topic_dist() for document in model.docs])
    inputs = phi, theta, [len(document) for document in model.docs], list(model.used_vocabs), model.used_vocab_freq
    return lambda: pyLDAvis.save_html(pyLDAvis.prepare(*inputs, n_jobs=1), f"{temp_directory.name}/report.html")


def load_arpa(arpa):
    import kenlm

    return lambda: kenlm.Model(arpa)


def score(arpa, text):
    model = load_arpa(arpa)()
    tokens = sum(len(line.split()) + 1 for line in open(text))
    return lambda: f"perplexity {10 ** -(sum(map(model.score, open(text))) / tokens):.1f}"


work, times = globals()[sys.argv[1]](*sys.argv[2:]), []
while sum(times) < REPEAT_SECONDS and len(times) < MAX_REPEATS:
    result = None
    start = time.perf_counter()
    result = work()
    times.append(time.perf_counter() - start)
print(json.dumps({"seconds": statistics.median_low(times), "note": result if isinstance(result, str) else None}))
