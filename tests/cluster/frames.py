"""For a fresh Python: uses a session of the user's own, and writes down what it gives."""

import pickle
import sys
import warnings
from pathlib import Path

from pyspark.sql import SparkSession

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[2])
    import miner
    from jobs.cli import main

    address, folder = sys.argv[1], Path(sys.argv[2])
    builder = SparkSession.builder
    spark = (builder.remote if address.startswith("sc:") else builder.master)(address).getOrCreate()
    results = {}
    try:
        main(["pmi", str(folder / "texts.txt"), "-o", str(folder / "out")])
    except SystemExit as ending:
        results["job"] = ending.code
    frame = spark.createDataFrame(pickle.loads((folder / "rows").read_bytes()), "`the key` int, body string")
    for model in ("best", folder / "model.json"):
        with warnings.catch_warnings(record=True) as caught:
            sluices = miner.resolve_spark(frame.coalesce(1), text="body", id="the key", model=model)
        results[Path(model).stem] = sluices.toArrow(), [str(w.message) for w in caught if w.category is UserWarning]
    (folder / "results").write_bytes(pickle.dumps(results))
