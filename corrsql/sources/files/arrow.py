"""Reads Arrow's IPC files, also called Feather, and its streams."""

from pathlib import Path

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.source import ArrowStream, Source

FILE, STREAM = b"ARROW1\0\0", b"\xff\xff\xff\xff"


def read(run: Run, path: Path, label: str, *, is_stream: bool) -> Source:
    try:
        import pyarrow
    except ImportError as error:
        raise InputError(f"Reading {label} needs pyarrow: pip install 'corrsql[arrow]'.") from error
    try:
        with pyarrow.OSFile(str(path)) as file, run.engine.blame(f"Cannot read {label}"):
            if is_stream:
                reader = pyarrow.ipc.open_stream(file)
            else:
                whole = pyarrow.ipc.open_file(file)
                batches = map(whole.get_batch, range(whole.num_record_batches))
                reader = pyarrow.RecordBatchReader.from_batches(whole.schema, batches)
            table = run.load(ArrowStream(reader.__arrow_c_stream__))
    except pyarrow.ArrowException as error:
        raise InputError(f"Cannot read {label}: {error}.") from error
    columns = run.columns(table)
    return Source(
        table, columns, label, headings=dict(zip(columns, reader.schema.names, strict=True))
    )
