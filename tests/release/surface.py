"""What the code in use offers to other programs, as one line for each promise."""

import dataclasses
import inspect
import re
from pathlib import Path

import click

import miner
from jobs.cli import main
from miner.models import model_files
from miner.runs.tables import SCHEMAS, candidates_schema

ROOT = Path(miner.__file__).parent.parent


def surface():
    return sorted({*_commands(), *_columns(), *_python_names(), *_scripts()})


def _commands():
    for name, command in main.commands.items():
        for parameter in command.params:
            spellings = parameter.opts if isinstance(parameter, click.Option) else [parameter.human_readable_name]
            for spelling in spellings:
                yield f"command {name} {spelling}"
                yield from (f"command {name} {spelling} {choice}" for choice in getattr(parameter.type, "choices", ()))
    yield from (f"model {name}" for name in model_files.BUNDLED)


def _columns():
    schemas = SCHEMAS | {"candidates": candidates_schema(model_files.load("fast").clauses.feature_names)}
    del schemas["counts"]  # only the jobs read it
    return (f"column {table}.{field.name} {field.type}" for table, schema in schemas.items() for field in schema)


def _python_names():
    for name in miner.__all__:
        thing = getattr(miner, name)
        yield f"python miner.{name}"
        if dataclasses.is_dataclass(thing):
            attributes = [*(field.name for field in dataclasses.fields(thing)), *dir(thing)]
            yield from (f"python miner.{name}.{attribute}" for attribute in attributes if attribute[0] != "_")
        elif inspect.isfunction(thing):
            for parameter in inspect.signature(thing).parameters.values():
                need = "required" if parameter.default is parameter.empty else "optional"
                yield f"python miner.{name}({parameter.name}) {parameter.kind.description}, {need}"


def _scripts():
    yield from (f"make {target}" for target in re.findall(r"(?m)^([a-z-]+):", (ROOT / "Makefile").read_text()))
    for file in (ROOT / "jobs").glob("*.py"):
        if 'if __name__ == "__main__":' in file.read_text():
            yield f"spark-submit jobs/{file.name}"
