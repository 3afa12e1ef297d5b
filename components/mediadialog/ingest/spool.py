"""Records that wait on disk, so that memory does not grow with the corpus."""

import pickle
import tempfile
from typing import Generic, TypeVar

T = TypeVar("T")

_IN_MEMORY = 16 << 20


class Spool(Generic[T]):
    """A private temporary file, which nothing else can write, and so is safe to unpickle."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def put(self, record: T) -> int:
        """Returns the record's place. Put all before getting any."""
        place = self._file.tell()
        pickle.dump(record, self._file, pickle.HIGHEST_PROTOCOL)
        return place

    def get(self, place: int) -> T:
        self._file.seek(place)
        return pickle.load(self._file)

    def close(self) -> None:
        self._file.close()
