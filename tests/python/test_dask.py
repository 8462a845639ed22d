import subprocess
import sys

from conftest import EXAMPLES, ROOT
from distributed import LocalCluster


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_the_shards_together_are_one_run_of_the_command_line(command_line, tmp_path):
    model, example = EXAMPLES / "leg.lua", ROOT / "api/python/examples/dask_turntable.py"
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        options = [tmp_path / "dask", "--frames", "5", "--scheduler", cluster.scheduler_address]
        said = subprocess.check_output([sys.executable, example, model, *options])
    assert said == b"5 frames in 2 shards\n"

    (tmp_path / "whole").mkdir()
    command_line(model, "--camera", "auto", "--turntable", 5, "-o", "whole/{frame:04}.png")
    assert contents(tmp_path / "dask") == contents(tmp_path / "whole")
