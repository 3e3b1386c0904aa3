"""COMMAND [&& COMMAND]... Runs them in turn, and prints their wall time and peak memory."""

import itertools
import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
for is_separator, command in itertools.groupby(sys.argv[1:], lambda argument: argument == "&&"):
    if not is_separator:
        subprocess.run(list(command), check=True, stdout=subprocess.DEVNULL)
seconds = time.perf_counter() - start
print(json.dumps({"seconds": seconds, "megabytes": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024}))
