"""This module defines the Parquet tables that the jobs write. docs/tables.md describes every column."""

import re
from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from miner.errors import MinerError
from miner.io.locations import Location

FORMAT_VERSION = 1
JOBS = ("parse", "pmi", "resolve")
MINE = "mine"  # the command that does the last two in one reading
STATE = "_state"  # the jobs' own folder, beside the tables
PART_NAME = re.compile(rf"(?P<job>{'|'.join(JOBS)})-(?P<key>[0-9a-f]{{20}}|schema|all|trial)\.parquet")
_VERSION_KEY = b"sluice-miner.format"
_TYPES = {"str": pa.string(), "int": pa.int32(), "long": pa.int64(), "float": pa.float64(), "bool": pa.bool_()}
_TYPES |= {"date": pa.date32(), "strs": pa.list_(pa.string()), "ints": pa.list_(pa.int32())}
_TYPES["spans"] = pa.list_(_TYPES["ints"])
_TYPES |= {"bytes": pa.binary(), "map": pa.map_(pa.string(), pa.string())}
PIECE = pa.struct(
    dict.fromkeys(("sentence", "start", "end"), pa.int32()) | dict.fromkeys(("char_start", "char_end"), pa.int64())
)
_TYPES["pieces"] = pa.list_(PIECE)
_TYPES["shares"] = pa.list_(pa.struct({"speaker": pa.string(), "tokens": pa.int64(), "meta": _TYPES["map"]}))
_TYPES |= {"longs": pa.list_(pa.int64()), "dates": pa.list_(pa.date32())}
_TYPES |= {"offsets": pa.list_(_TYPES["longs"]), "time": pa.timestamp("us", "UTC")}


def _schema(columns: str) -> pa.Schema:
    """Build a schema from `name:type` pairs. A name alone is a text column."""
    fields = [column.partition(":") for column in columns.split()]
    return pa.schema([(name, _TYPES[kind or "str"]) for name, _, kind in fields], {_VERSION_KEY: str(FORMAT_VERSION)})


_PLACE = "doc_id shard source date:date sentence:int"
_SLUICE = f"""sluice_id {_PLACE} remnant_start:int remnant_end:int remnant wh_type sluice_type kind governor
    negated:bool sentence_text context_before context_after
    antecedent_sentence:int antecedent_start:int antecedent_end:int antecedent question confidence:float
    correlate_start:int correlate_end:int correlate
    remnant_char_start:long remnant_char_end:long antecedent_char_start:long antecedent_char_end:long
    probability:float antecedent_pieces:pieces antecedent_text speaker meta:map type
    construction preposition antecedent_distance:int antecedent_direction
    quote quote_before quote_after context_speakers:strs context_sentences:ints
    reading correlate_type multiple:bool mismatch speaker_change:bool context_offsets:offsets"""
SCHEMAS = {
    "pmi": _schema("wh_type governor count:long npmi:float"),
    "overt_questions": _schema("wh_type governor count:long"),
    "sluices": _schema(_SLUICE),
    "candidates": _schema("sluice_id sentence:int start:int end:int text score:float rank:int"),
    "lookalikes": _schema(
        f"""{_PLACE} start:int end:int phrase wh_type reason sentence_text
        sluice_id probability:float char_start:long char_end:long speaker meta:map type
        quote quote_before quote_after context_speakers:strs context_sentences:ints context_offsets:offsets"""
    ),
    "documents": _schema(
        """doc_id shard source date:date type sentences:long tokens:long gaps:long meta:map speakers:shares
        speaker_words:longs speaker_dates:dates words:long fingerprint:long sluice_ids:strs lookalike_ids:strs"""
    ),
    "problems": _schema("shard doc_id reason detail job"),
    "parsed": _schema(
        """doc_id shard place:long type source date:date sentence:int
        words:strs lemmas:strs tags:strs heads:ints relations:strs char_starts:ints char_ends:ints clauses:spans
        origin:long gaps:ints meta:map speaker turn:map word_count:int fingerprint:long branches:spans
        starts_paragraph:bool"""
    ),
    "repeats": _schema("sluice_id original_id copies:long"),
    "reviews": _schema(
        f"""reviewer sheet applied:time verdict edited:strs cells:map own:map checksum stratum stratum_size:long
        {_SLUICE}"""
    ),
    # One shard's share of `pmi` and `overt_questions`. With --count-repeats-once, a row for each phrase, under a key.
    # Embedded questions come with their document's fingerprint, so that those of a copy can be left out.
    "counts": _schema("wh_type governor count:long key:long embedder fingerprint:long"),
    # What `mine` keeps of a shard, for this code alone to read: a row for each batch.
    "windows": _schema("excerpts:bytes"),
}


def candidates_schema(features: Sequence[str]) -> pa.Schema:
    schema = SCHEMAS["candidates"]
    return pa.schema([*schema, *((name, pa.float32()) for name in features)], schema.metadata)


def parts(table: Location) -> list[Location]:
    """Return a table's files. If a job wrote it, only its parts count, since the user may keep other files there."""
    if table.info().is_file:
        return [table]
    files = [file for file, _ in table.files() if file.name.endswith(".parquet")]
    return [file for file in files if PART_NAME.fullmatch(file.name)] or files


def open_part(part: Location) -> pq.ParquetFile:
    try:
        file = pq.ParquetFile(part.open(), pre_buffer=False)
    except (OSError, pa.ArrowException) as error:
        raise MinerError(
            f"{part} is not a readable Parquet file ({error}): run the job that wrote it again."
        ) from error
    if int((file.schema_arrow.metadata or {}).get(_VERSION_KEY, 0)) > FORMAT_VERSION:
        raise MinerError(f"{part} was written by a later sluice-miner: upgrade to read it.")
    return file


def read(table: Location, columns: Sequence[str] | None = None) -> pa.Table:
    """Read a whole table, from its folder or its one file."""
    pieces = []
    for part in parts(table):
        file = open_part(part)
        if missing := set(columns or ()) - set(file.schema_arrow.names):
            raise MinerError(f"{part} has no column {min(missing)!r}.")
        pieces.append(file.read(columns))
    if not pieces:
        raise MinerError(f"There is no Parquet table at {table}.")
    return pa.concat_tables(pieces)


def rows_with(table: Location, column: str, values: Collection[str]) -> Iterator[pa.Table]:
    """Yield the rows that have one of the values in a column. Only the parts that have any are read whole."""
    wanted = pa.array(values, pa.string())
    for part in parts(table) if values else ():
        is_wanted = pc.is_in(read(part, [column])[column], wanted)
        if pc.any(is_wanted).as_py():
            yield read(part).filter(is_wanted)


def all_have_column(files: Sequence[Location], name: str) -> bool:
    return all(name in open_part(part).schema_arrow.names for part in files)


def write(part: Location, rows: pa.Table, drafts: Location | None = None) -> None:
    with part.writing(drafts) as stream:
        pq.write_table(rows, stream)
