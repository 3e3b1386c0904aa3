"""OUTPUT_DIRECTORY ENCODER TOPICS TIMEOUT FILE... Fits BERTopic with its defaults on JSON Lines files, and saves it.

After TIMEOUT seconds the process exits with status 0 and saves nothing, so that time_command.py still reports it.
"""

import gzip
import json
import os
import sys
import threading


def read_texts(path):
    open_file = gzip.open if path.endswith(".gz") else open
    with open_file(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def fit_and_save(output_directory, encoder, topic_count, paths):
    # The import is slow, so it runs after the timer has started.
    from bertopic import BERTopic

    model = BERTopic(language="multilingual", embedding_model=encoder, nr_topics=topic_count)
    model.fit([text for path in paths for text in read_texts(path)])
    # This format stores the encoder's name instead of its weights, and is the fastest to write.
    model.save(output_directory, serialization="safetensors", save_ctfidf=True, save_embedding_model=encoder)


if __name__ == "__main__":
    output_directory, encoder, topic_count, timeout, *paths = sys.argv[1:]
    timer = threading.Timer(float(timeout), os._exit, [0])
    timer.daemon = True
    timer.start()
    fit_and_save(output_directory, encoder, int(topic_count), paths)
