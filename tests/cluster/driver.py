"""For spark-submit: makes the calls of sluice-miner that its argument lists, in one Spark session."""

import json
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[2])
    from jobs.cli import main
    from jobs.runtime import spark

    with spark.session("tests", None, verbose=False):
        for call in json.loads(sys.argv[1]):
            try:
                main(call)
            except SystemExit as ending:
                if ending.code:
                    raise
