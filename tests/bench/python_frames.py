"""What Python adds to a frame: the same frames from Python and from C, in turn, on one daemon.

The time is that for which the client's thread runs: changing every entity, sending the frame, and getting its
picture. Run it with client/python on PYTHONPATH.
"""
import argparse
import statistics
import subprocess
import time

import numpy as np

import kiln
from kiln.c.library import locate

WAYS = {
    "moved": "one batch, each entity moved in place",
    "copied": "one batch, given the matrices of kiln.transform",
    "rebuilt": "a new batch, from the same matrices",
}


def python_ms(endpoint: str, count: int, frames: int, way: str) -> float:
    with kiln.connect(endpoint) as client:
        model = client.mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)]).model()
        view = kiln.View(client.target(64, 64), kiln.look_at((50, 50, 150), (50, 50, 0)), outputs="ids")
        ids = np.arange(1, count + 1, dtype=np.uint32)
        matrices = kiln.transform(np.stack([(ids - 1) % 100, (ids - 1) // 100, 0 * ids], axis=1))
        entities = kiln.Entity(model, matrices, id=ids)
        times = []
        for _ in range(frames):
            start = time.thread_time()
            if way == "moved":
                entities.transform[:, 2, 3] -= 0.001
            elif way == "copied":
                entities.transform = matrices
            else:
                entities = kiln.Entity(model, matrices, id=ids)
            picture = client.render(entities, view).ids
            times.append(1e3 * (time.thread_time() - start))
    assert picture.any()
    return statistics.median(times)


def c_ms(endpoint: str, count: int, frames: int, way: str) -> float:
    return float(subprocess.check_output([locate("tests/bin", "c-frames"), endpoint, str(count), str(frames),
                                          way]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=10_000)
    parser.add_argument("--frames", type=int, default=100, help="in each round")
    parser.add_argument("--rounds", type=int, default=5, help="take the median of this many")
    args = parser.parse_args()
    print("| Each frame | C ms | Python ms | Python adds |\n| --- | --- | --- | --- |")
    with kiln.connect(flags="private") as daemon:
        for way, description in WAYS.items():
            rounds = [[measure(daemon.endpoint, args.entities, args.frames, way)
                       for measure in (c_ms, python_ms)]
                      for _ in range(args.rounds)]
            in_c, in_python = np.median(rounds, axis=0)
            print(f"| {description} | {in_c:.3f} | {in_python:.3f} | {in_python - in_c:.3f} |")


if __name__ == "__main__":
    main()
