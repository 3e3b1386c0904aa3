"""tantivy_search.py TASK: the work of search-engines.js, with stemming, in memory and on one indexing thread."""

import json
import sys
import time
from pathlib import Path

from tantivy import Document, Filter, Index, Occur, Query, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

task = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
analyzer = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.lowercase())
    .filter(Filter.custom_stopword(task["stopwords"]))
    .filter(Filter.stemmer("english"))
    .build()
)
builder = SchemaBuilder()
builder.add_unsigned_field("row", fast=True)
builder.add_text_field("text", tokenizer_name="english", index_option="freq")
schema = builder.build()
index = Index(schema)
index.register_tokenizer("english", analyzer)


def build_index():
    writer = index.writer(num_threads=1)
    for row, passage in enumerate(task["documents"]):
        document = Document(text=passage["text"])
        document.add_unsigned("row", row)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index.searcher()


def search_ids(text, is_typed):
    terms = analyzer.analyze(text)
    clauses = [Query.term_query(schema, "text", term, index_option="freq") for term in terms]
    if is_typed:
        clauses += [Query.fuzzy_term_query(schema, "text", term, distance=1) for term in terms]
        clauses += [Query.fuzzy_term_query(schema, "text", term, distance=0, prefix=True) for term in terms[-1:]]
    hits = searcher.search(Query.boolean_query([(Occur.Should, clause) for clause in clauses]), limit=10).hits
    rows = searcher.fast_field_values("row", [address for _, address in hits])
    return [task["documents"][row]["id"] for row in rows]


def measure_time(work):
    start, start_cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, {"wallMs": 1000 * (time.perf_counter() - start), "cpuMs": 1000 * (time.process_time() - start_cpu)}


searcher, index_time = measure_time(build_index)
results = {"index": index_time}
for kind, queries in task["queries"].items():

    def count_found(batch=queries, is_typed=kind == "typed"):
        return sum(query["id"] in search_ids(query["text"], is_typed) for query in batch)

    count_found(task["warmUpQueries"][kind])
    found_count, query_time = measure_time(count_found)
    results[kind] = query_time | {"foundCount": found_count}
print(json.dumps(results))
