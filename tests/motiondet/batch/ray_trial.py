"""Run as a script, in a network of loopback alone: detect on two Ray nodes, and kill one of them midway."""

import subprocess
import sys
import time
from pathlib import Path

import ray
from ray.cluster_utils import Cluster


def main(videos, output, kill_after):
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100 * 2**20}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    try:
        doomed = cluster.add_node(**node)
        command = ["-m", "motiondet", "detect", videos, "-o", output, "--cluster", cluster.address]
        with subprocess.Popen([sys.executable, *command]) as run:
            while len(list(Path(output).glob("*.json"))) < int(kill_after) and run.poll() is None:
                time.sleep(0.02)
            assert run.poll() is None, "the batch ended before the node was killed"
            cluster.remove_node(doomed, allow_graceful=False)
    finally:
        ray.shutdown()
        cluster.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
