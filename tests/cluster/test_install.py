import os
import shutil
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from tests.cluster.processes import ROOT, bare_python, run
from tests.helpers import rows


@pytest.fixture
def source(tmp_path):
    """A repository of the working tree, so that uncommitted work is tested and no build litters the checkout."""
    folder = tmp_path / "source"
    for package in ("miner", "udfs", "jobs"):
        shutil.copytree(ROOT / package, folder / package)
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=Tests", "-c", "user.email=tests@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Copy"]):
        run(*git, *step, cwd=tmp_path)
    return folder


def pip_options():
    """Nothing is downloaded, unless our own setuptools is too old to build with."""
    recent = any(int(found.version.split(".")[0]) >= 77 for found in metadata.distributions(name="setuptools"))
    return ["--no-deps", "--disable-pip-version-check", *["--no-build-isolation", "--no-index"] * recent]


@pytest.mark.parametrize(("origin", "name", "table"), [("wheel", "resolve", "sluices"), ("git", "pmi", "pmi")])
def test_the_installed_command_runs_a_job(origin, name, table, source, expected, corpus, out, tmp_path):
    python, _ = bare_python(tmp_path / "python")
    wanted = f"git+{source.as_uri()}"
    if origin == "wheel":
        run(python, "-m", "pip", "wheel", *pip_options(), source, cwd=tmp_path)
        (wanted,) = tmp_path.glob("*.whl")
        with zipfile.ZipFile(wanted) as wheel:
            texts = {Path(name).name: wheel.read(name) for name in wheel.namelist() if ".dist-info/" in name}
        assert b"License-Expression: MIT AND CC-BY-4.0" in texts["METADATA"] and b"deepset" in texts["NOTICE"]
    # Without --ignore-installed, pip would take the editable install for this one.
    run(python, "-m", "pip", "install", "--ignore-installed", *pip_options(), wanted, cwd=tmp_path)
    shutil.rmtree(source)
    path = os.pathsep.join(entry for entry in os.get_exec_path() if Path(entry) != Path(sys.executable).parent)
    run(python.parent / "sluice-miner", name, corpus, "-o", out, cwd=tmp_path, PATH=path)
    assert rows(out / table) == expected[table]
