"""Read a ConvoKit corpus: utterances.jsonl, with the speakers' and conversations' fields from the files beside it."""

import json
import re
from collections.abc import Generator, Iterator
from dataclasses import replace

from miner import errors, limits
from miner.errors import Problem
from miner.formats.base import Format, Head, Item, ReadOptions
from miner.formats.fields import as_strings
from miner.formats.records import jsonl
from miner.io.compression import FAULTS
from miner.io.streams import InputFile, Stream
from miner.text.texts import Text

_UTTERANCES = "utterances.jsonl"
_SIDE_FILE = re.compile(r"(conversations|speakers|users|corpus|index)\.json|info\.\w+\.jsonl")


def is_side_file(file: InputFile) -> bool:
    return bool(_SIDE_FILE.fullmatch(file.location.name) and file.location.sibling(_UTTERANCES))


def _recognizes(head: Head) -> bool:
    is_utterances = head.file.location.name.lower() == _UTTERANCES
    return is_utterances and bool(re.search(rb'"(conversation_id|root)":', head.content))


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    """Yield the conversations. Early corpora have `root` for `conversation_id`, and `user` for `speaker`."""
    file, sample = stream.file, Head(stream.file).content
    is_early = b'"conversation_id":' not in sample
    options = replace(options, group_field=options.group_field or ("root" if is_early else "conversation_id"))
    if options.speaker_field == "speaker" and b'"speaker":' not in sample:
        options = replace(options, speaker_field="user")
    conversations = yield from _read_side_file(file, "conversations.json")
    speakers = (yield from _read_side_file(file, "speakers.json")) or (yield from _read_side_file(file, "users.json"))
    for item in jsonl.FORMAT.read(stream, options):
        if isinstance(item, Text):
            document = item.document
            document.meta = conversations.get(document.doc_id, {}) | document.meta
            document.turns = tuple(
                turn._replace(fields=speakers.get(turn.speaker or "", {}) | turn.fields) for turn in document.turns
            )
        yield item


def _read_side_file(file: InputFile, name: str) -> Generator[Problem, None, dict[str, dict[str, str]]]:
    """Return the fields under each id in a JSON file beside `file`, and yield a Problem if it cannot be read."""
    if not (location := file.location.sibling(name)):
        return {}
    try:
        with location.open() as handle:
            content = handle.read(limits.SIDE_BYTES + 1)
        if len(content) > limits.SIDE_BYTES:
            raise ValueError(f"it is over {limits.SIDE_BYTES >> 20} MB")
        return {key: as_strings(values) for key, values in json.loads(content).items()}
    except (*FAULTS, ValueError, AttributeError, RecursionError) as error:
        detail = f"{file.name} is read without {name} ({error}). Mend that, or give its fields with --metadata."
        yield Problem(file.name, None, errors.DOUBTFUL, detail)
        return {}


FORMAT = Format("convokit", _read, _recognizes, needs_parser=True, field_names=jsonl.FORMAT.field_names)
