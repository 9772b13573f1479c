"""Several hosts on one machine. Each is a network namespace, and they reach nothing but each other."""

import os
import shlex
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import pytest


class Host(NamedTuple):
    namespace: str
    address: str

    @property
    def prefix(self):
        """Runs a command on this host."""
        return ["ip", "netns", "exec", self.namespace]

    @property
    def variables(self):
        return {"SPARK_LOCAL_IP": self.address, "SPARK_LOCAL_HOSTNAME": self.address}

    def ip(self, arguments):
        subprocess.run(["ip", "-n", self.namespace, *arguments.split()], check=True)

    def isolated(self, mounts, hidden):
        """Runs a command on this host, with some folders mounted elsewhere, and then some hidden under empty ones."""
        steps = [["mount", "--bind", source, target] for source, target in mounts.items()]
        steps += [["mount", "-t", "tmpfs", "none", folder] for folder in sorted(hidden, reverse=True)]
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        return [*self.prefix, "unshare", "--mount", "sh", "-c", f'{script} && exec "$@"', "sh"]


@contextmanager
def network(count):
    """Gives hosts whose `eth0` hang on one bridge, which has a namespace of its own."""
    switch, *hosts = (Host(f"sluice-{os.getpid()}-{n}", f"192.0.2.{n}") for n in range(count + 1))
    if not shutil.which("ip"):
        pytest.skip("network namespaces need `ip`, from iproute2")
    with ExitStack() as stack:
        for host in (switch, *hosts):
            made = subprocess.run(["ip", "netns", "add", host.namespace], capture_output=True, text=True)
            if made.returncode:
                pytest.skip(f"network namespaces cannot be made here: {made.stderr.strip()}")
            stack.callback(subprocess.run, ["ip", "netns", "delete", host.namespace])
        try:
            switch.ip("link add name switch up type bridge")
            for n, host in enumerate(hosts):
                switch.ip(f"link add name port{n} master switch up type veth peer name eth0 netns {host.namespace}")
        except subprocess.CalledProcessError:
            pytest.skip("network namespaces cannot be linked here: that takes a bridge and veth")
        for host in hosts:
            for arguments in (f"address add {host.address}/24 dev eth0", "link set eth0 up", "link set lo up"):
                host.ip(arguments)
        yield hosts
