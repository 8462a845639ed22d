"""Draws a turntable on a Dask cluster, split as `rastrum --shard K/N` splits it.

Every worker needs the rastrum module, and must see the model and the folder at the same paths.
"""

import argparse
from pathlib import Path

from distributed import Client

import rastrum


def draw_shard(shard: int, shards: int, model: Path, frames: int, folder: Path) -> int:
    """Draws every Nth frame from K, and returns their number. A scene cannot be pickled."""
    scene = rastrum.load(model)
    renderer = rastrum.Renderer(threads=1)  # Dask runs a task on each core.
    share = list(enumerate(scene.turntable(frames)))[shard::shards]
    for number, camera in share:
        renderer.render(scene, camera).save(folder / f"{number:04}.png")
    return len(share)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--frames", type=int, default=36)
    parser.add_argument("--scheduler", help="its address; without one, a local cluster starts")
    options = parser.parse_args()

    model, folder = options.model.resolve(), options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with Client(options.scheduler) as client:
        client.wait_for_workers(1)
        shards = sum(client.nthreads().values())
        tasks = [
            client.submit(draw_shard, shard, shards, model, options.frames, folder, pure=False)
            for shard in range(shards)
        ]
        print(f"{sum(task.result() for task in tasks)} frames in {shards} shards")


if __name__ == "__main__":
    main()
