"""`cluster.py COMMAND PATH OPTIONS` times `moveweave.dask` on two workers, and prints JSON."""

import json
import sys
import time

import moveweave.dask
from distributed import Client, LocalCluster

if __name__ == "__main__":
    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local) as client:
        client.run(exec, "import moveweave.dask")
        start = time.perf_counter()
        result = getattr(moveweave.dask, sys.argv[1])(
            client, sys.argv[2], quiet=True, **json.loads(sys.argv[3])
        )
        print(json.dumps(result.summary | {"seconds": time.perf_counter() - start}))
