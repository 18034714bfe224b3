"""A file is replaced only when its new content is complete."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontobridge.toolkit.errors import OntobridgeError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, with the same endings, that takes the place of `path` on success."""
    target = path.resolve()
    if target.exists() and not target.is_file() and not target.is_dir():
        yield path  # A device or a named pipe can only be written in place.
        return
    scratch = target.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        scratch.touch()
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise OntobridgeError(
            f"cannot be written: {error.strerror or error}",
            fix="Check that its folder exists, is writable and has room.",
            source=path,
        ) from error
    finally:
        scratch.unlink(missing_ok=True)
