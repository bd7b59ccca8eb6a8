"""A sweep on a Dask cluster: dask_sweep.py FOLDER [SCHEDULER]

Without a scheduler's address it starts two workers on this machine. Each worker needs foesmith, and FOLDER.
"""

import sys
from statistics import mean

import foesmith
from dask.distributed import Client


def wins(folder: str, hp: int, seed: int) -> bool:
    return bool(foesmith.run(folder, "boss", seed, {"player.script": "bot", "golem.hp": hp})["won"])


if __name__ == "__main__":
    with Client(sys.argv[2]) if sys.argv[2:] else Client(n_workers=2, dashboard_address=None) as client:
        runs = {hp: [client.submit(wins, sys.argv[1], hp, seed) for seed in range(1, 5)] for hp in (2000, 9000)}
        for hp, futures in runs.items():
            print(f"golem.hp={hp}: the bot wins {mean(client.gather(futures)):.0%}")
