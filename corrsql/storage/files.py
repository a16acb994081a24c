"""Writes a file whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from corrsql.engine import Run
from corrsql.errors import InputError

FilePath = str | os.PathLike[str]


def destination(path: FilePath) -> Path:
    """`path` in full, if it is in a folder that exists."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a file to write, not {path!r}.")
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {str(Path(path).parent)!r} to write in.")
    return target


@contextmanager
def _staging(run: Run, target: Path) -> Iterator[Path]:
    """A private folder beside `target`, from which files can be moved into place in one step."""
    cause = f"Cannot write {str(target)!r}"
    try:
        with (
            TemporaryDirectory(prefix=".corrsql-", dir=target.parent) as folder,
            run.engine.blame(cause),
        ):
            yield Path(folder)
    except OSError as error:
        raise InputError(f"{cause}: {error.strerror or error}.") from error


@contextmanager
def replacing(run: Run, target: Path) -> Iterator[Path]:
    """A path to write, which takes the place of `target` if the block ends well."""
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {str(target)!r}, which is not an ordinary file.")
    with _staging(run, target) as folder:
        draft = folder / "draft"
        yield draft
        flush(draft)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def replacing_folder(run: Run, target: Path) -> Iterator[Path]:
    """An empty folder to fill, which takes the place of `target` if the block ends well."""
    with _staging(run, target) as folder:
        draft = folder / "draft"
        draft.mkdir()
        yield draft
        if not target.exists():
            draft.rename(target)
            return
        shutil.copymode(target, draft)
        if not _exchanged(draft, target):
            earlier = target.rename(folder / "earlier")
            try:
                draft.rename(target)
            except BaseException:
                earlier.rename(target)
                raise


def _exchanged(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system and the disk can."""
    import ctypes

    if sys.platform == "win32":
        return False
    libc = ctypes.CDLL(None)
    exchange = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS.
    rename = getattr(libc, "renameat2", None) or getattr(libc, "renameatx_np", None)
    # The paths are absolute, so the two folder handles are not used.
    return rename is not None and rename(0, bytes(first), 0, bytes(second), exchange) == 0


def flush(file: Path) -> None:
    with file.open("rb+") as opened:
        os.fsync(opened.fileno())
