"""How far a small file may expand. What goes further is refused before it is laid out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from zipfile import ZipFile

from engine.files import MAX_FILE_BYTES, unpack
from engine.inputs.problems import InputError
from engine.sheets.grid import check_size

BYTES_OF_ANY_FILE, _BYTES_PER_BYTE = 100_000_000, 200
_CELLS_OF_ANY_FILE, _CELLS_PER_BYTE = 2_000_000, 20


def most_bytes(packed: int) -> int:
    """Real tables unpack to 5 to 50 times their size."""
    return max(BYTES_OF_ANY_FILE, _BYTES_PER_BYTE * packed)


def check_bytes(name: str, packed: int, unpacked: int) -> None:
    if unpacked > most_bytes(packed):
        raise InputError(
            f"{name} expands to over {_BYTES_PER_BYTE} times its size, as no real table does. "
            "Copy its cells to a new file."
        )


@contextmanager
def unpack_table(content: bytes, name: str, kind: str) -> Iterator[ZipFile]:
    with unpack(content, name, kind) as archive:
        check_bytes(name, len(content), sum(member.file_size for member in archive.infolist()))
        yield archive


@dataclass
class Allowance:
    """What the sheets of one workbook may hold together."""

    name: str
    file_bytes: int
    max_rows: int
    _cells: dict[str, int] = field(default_factory=dict)
    _characters: int = 0

    def reach(self, sheet: str, rows: int, columns: int) -> None:
        where = f"{self.name}, sheet {sheet},"
        check_size(where, rows, columns, self.max_rows)
        self._cells[sheet] = rows * columns
        if sum(self._cells.values()) > max(_CELLS_OF_ANY_FILE, _CELLS_PER_BYTE * self.file_bytes):
            raise InputError(
                f"{where} reaches row {rows:,}, far more than a file of its size can fill. "
                "Delete stray cells and repeated rows, or copy the table to a new file."
            )

    def add_text(self, characters: int) -> None:
        """A workbook stores a repeated text once."""
        self._characters += characters
        check_bytes(self.name, min(self.file_bytes, MAX_FILE_BYTES // 50), self._characters)
