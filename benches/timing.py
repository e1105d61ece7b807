"""Times a whole process."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class ProcessCost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure_process(command: Sequence[str | Path]) -> ProcessCost:
    """Runs `command`, and returns its wall time, peak memory and output.

    A child's peak memory starts from its parent's, so the caller must not have loaded any data.
    """
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        if status:
            raise RuntimeError(f"{command} failed:\n{output.read()}")
        return ProcessCost(seconds, usage.ru_maxrss / 1024, output.read())
