"""Reading and writing whole files, with refusals that a user can act on."""

import errno
import io
import os
import shutil
import time
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.inputs.attachments import Attachment
from engine.inputs.problems import InputError

MAX_FILE_BYTES = 250_000_000
_LONGEST_SAVE_S = 60
MAX_UNPACKED_BYTES = 1_000_000_000
BYTES_OF_ANY_FILE, _BYTES_PER_BYTE = 100_000_000, 200


def too_large(name: str, limit: int) -> InputError:
    return InputError(
        f"{name} holds more than {limit // 1_000_000:,} MB. Split it into smaller files."
    )


def most_bytes(packed: int) -> int:
    """Real tables, jobs and models unpack to at most 50 times their size."""
    return max(BYTES_OF_ANY_FILE, _BYTES_PER_BYTE * packed)


def check_bytes(name: str, packed: int, unpacked: int) -> None:
    if unpacked > most_bytes(packed):
        raise InputError(
            f"{name} expands to over {_BYTES_PER_BYTE} times its size, as no real file does. "
            "Ask for it again, or save it afresh from the program that made it."
        )


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large(path.name, MAX_FILE_BYTES)
        return path.read_bytes()
    except OSError as error:
        held = isinstance(error, PermissionError) and path.is_file()
        advice = " If it is open in another program, close it." if held else ""
        raise InputError(f"Cannot open {path}: {error.strerror}.{advice}") from error


def read_attachment(path: Path) -> Attachment:
    return Attachment(path.name, read_file(path))


def write_file(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a crash or a full disk leaves the old one whole."""
    target = path.resolve() if path.is_symlink() else path
    draft = target.with_name(f"{_draft_prefix(target)}{uuid.uuid4().hex[:12]}.tmp")
    try:
        _check_free(target)
        _remove_old_drafts(target)
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        advice = ""
        if isinstance(error, PermissionError) and draft.exists():
            advice = " If it is open in another program, close it."
        elif isinstance(error, PermissionError) or error.errno == errno.EROFS:
            advice = " You cannot save in that folder: choose another."
        raise InputError(f"Cannot write {path}: {error.strerror}.{advice}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _draft_prefix(target: Path) -> str:
    return f".wattwalk-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_old_drafts(target: Path) -> None:
    """Those that a crash left while saving this file. Another window's would be new."""
    if target.exists():
        for old in target.parent.glob(f"{_draft_prefix(target)}*.tmp"):
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > _LONGEST_SAVE_S:
                    old.unlink()


def _check_free(target: Path) -> None:
    """A rename would replace a read-only file, and outside Windows one that is open, too."""
    if not target.exists():
        return
    if not os.access(target, os.W_OK):
        raise InputError(f"{target.name} is read-only. Choose another name.")
    for program, mark in (("Excel", f"~${target.name}"), ("LibreOffice", f".~lock.{target.name}#")):
        if os.path.lexists(target.with_name(mark)):
            raise InputError(
                f"{target.name} is open in {program}. Close it there, or choose another name. "
                f"If it is closed, delete {mark} beside it."
            )


def pack(members: Mapping[str, bytes], level: int = 6) -> bytes:
    """A zip archive whose bytes depend only on its members. Members so repetitive that `unpack`
    would refuse them are stored as they are."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, level)
    if level and sum(map(len, members.values())) > most_bytes(buffer.tell()):
        return pack(members, level=0)
    return buffer.getvalue()


class _Archive(zipfile.ZipFile):
    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        """No more than the member's declared size is inflated, whatever it really holds."""
        info = name if isinstance(name, zipfile.ZipInfo) else self.getinfo(name)
        with self.open(info, pwd=pwd) as member:
            return member.read(info.file_size)


@contextmanager
def unpack(content: bytes, name: str, kind: str) -> Iterator[zipfile.ZipFile]:
    """Open a zip archive. Whatever proves malformed inside the block is refused as not a `kind`."""
    try:
        with _Archive(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > MAX_UNPACKED_BYTES:
                raise too_large(name, MAX_UNPACKED_BYTES)
            check_bytes(name, len(content), unpacked)
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
    ) as error:
        raise InputError(f"{name} is damaged, or is not {kind}.") from error


def check_format(found: int, newest: int, name: str) -> None:
    if found > newest:
        raise InputError(f"{name} was saved by a newer Wattwalk. Update Wattwalk to open it.")
