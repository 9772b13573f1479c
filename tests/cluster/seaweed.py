"""SeaweedFS's S3 server, with one identity. As a script, this copies a folder to or from it, once it is ready."""

import json
import shutil
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest
from pyarrow import fs

from tests.cluster.processes import PATIENCE, free_ports, started

KEY, SECRET = "TESTKEY4SLUICES", "unguessable/secret+4sluices"


@contextmanager
def seaweedfs(folder, host="127.0.0.1", prefix=()):
    """Gives the address. `prefix` is a command that runs the server in a network namespace."""
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS's `weed` is not on PATH; conda-forge has it as `seaweedfs`")
    identity = {"name": "tests", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    options = f"""-dir=. -ip={host} -ip.bind={host} -master.telemetry=false -master.volumeSizeLimitMB=16
        -volume.max=128 -volume.minFreeSpace=10MiB -filer -filer.localSocket=filer.sock
        -s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock""".split()
    options += [f"-{name}={port}" for name, port in ports.items()]
    address = f"{host}:{ports['s3.port']}"
    with started([*prefix, "weed", "server", *options], folder / "weed.log") as server:
        if not prefix:
            server.until(lambda: has_bucket(address))
            assert server.addresses() == {host}
        yield address
    for part in ("master", "volume", "filer", "s3"):  # no option puts these in our folder
        Path("/tmp", f"seaweedfs-{part}-grpc-{ports[part + '.port.grpc']}.sock").unlink(missing_ok=True)


def has_bucket(endpoint):
    """Makes the bucket, if the server is ready."""
    try:
        store(endpoint).create_dir("bucket")
        store(endpoint).open_output_stream("bucket/probe").close()
    except OSError:
        return False
    return True


def store(endpoint):
    place = {"endpoint_override": endpoint, "scheme": "http", "region": "us-east-1"}
    return fs.S3FileSystem(access_key=KEY, secret_key=SECRET, allow_bucket_creation=True, **place)


def uri(endpoint, path, secret=SECRET):
    return f"s3://{KEY}:{quote(secret, safe='')}@{path}?endpoint_override={endpoint}&scheme=http&region=us-east-1"


if __name__ == "__main__":
    endpoint, source, target = sys.argv[1:]
    deadline = time.monotonic() + PATIENCE
    while not has_bucket(endpoint) and time.monotonic() < deadline:
        time.sleep(0.1)
    side = "source" if source.startswith("bucket/") else "destination"
    fs.copy_files(source, target, **{f"{side}_filesystem": store(endpoint)})
