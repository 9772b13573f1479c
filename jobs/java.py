"""Whether Spark has the Java it needs. The Makefile runs this before spark-submit, whose own message says less."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from miner.errors import MinerError

JAVA_NEEDED = 17
_INSTALL_JAVA = (
    f"Spark needs Java {JAVA_NEEDED} or later. Install it (`apt install default-jre-headless`, `brew install "
    "openjdk@17` or `conda install -c conda-forge openjdk`), or point JAVA_HOME at it."
)


def check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(str(Path(home, "bin", "java")) if home else "java")
    answer = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
    version = re.search(r'version "(?:1\.)?(\d+)', answer)
    if not version:
        raise MinerError(f"Java was not found{f' in JAVA_HOME ({home})' if home else ''}. {_INSTALL_JAVA}")
    if int(version[1]) < JAVA_NEEDED:
        raise MinerError(f"{java} is Java {version[1]}. {_INSTALL_JAVA}")


if __name__ == "__main__":
    try:
        check_java()
    except MinerError as error:
        sys.exit(str(error))
