"""The file: read line by line, and appended to under a lock."""

import os
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from ..rules.errors import WillboundError
from .records import (
    FORMAT,
    MOST_RECORD_BYTES,
    Record,
    TranscriptError,
    format_of,
    link,
    read_record,
    seal,
    unseal,
)


class SaveError(WillboundError):
    """Nothing was written, and the file is as it was."""


class Stale(SaveError):
    """Another process has written to the game since this one read it."""


class Scanned(NamedTuple):
    number: int
    record: Record | None
    hash: str
    problem: str


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.hash = ""
        self.torn = b""
        """A last line that a crash cut short. The next write moves it to a file beside this."""
        self._end = 0
        self._last = b""

    def scan(self) -> Iterator[Scanned]:
        """Every line, with what is wrong with it. It stops only for a file that isn't ours."""
        try:
            with self.path.open("rb") as file:
                lines = iter(lambda: file.readline(MOST_RECORD_BYTES), b"")
                for number, raw in enumerate(lines, 1):
                    if scanned := self._take(number, raw):
                        yield scanned
        except OSError as error:
            raise TranscriptError(f"Can't read {self.path}: {error.strerror}.") from None
        if not self.hash:
            raise TranscriptError(f"{self.path} is not a Willbound transcript: it holds no game.")

    def _take(self, number: int, raw: bytes) -> Scanned | None:
        line = (raw.removeprefix(BOM_UTF8) if number == 1 else raw).strip()
        if line and not self._last.strip() and not self.hash:
            self._need_header(line)
        if len(raw) >= MOST_RECORD_BYTES:
            raise TranscriptError(
                f"{self.path} is damaged: line {number} is over {MOST_RECORD_BYTES:,} bytes."
            )
        sealed = unseal(line)
        if line and not sealed and not raw.endswith(b"\n"):
            self.torn = raw
            return None
        self._end += len(raw)
        self._last = raw
        if not line:
            return None
        if sealed is None:
            self.hash = self.hash or "?"
            return Scanned(number, None, "", "it is not a record with a hash")
        (body, claimed), problem, record = sealed, "", None
        if link(self.hash, body) != claimed:
            problem = "it was altered, or a record before it was removed or moved"
        try:
            record = read_record(body)
        except TranscriptError as error:
            problem = problem or str(error)
        self.hash = claimed
        return Scanned(number, record, claimed, problem)

    def _need_header(self, line: bytes) -> None:
        version = format_of(line)
        if line.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise TranscriptError(f"{self.path} was saved as UTF-16. Save it again as UTF-8.")
        if version is None and unseal(line):
            raise TranscriptError(f"{self.path} is damaged: line 1 is not its header.")
        if version is None:
            raise TranscriptError(f"{self.path} is not a Willbound transcript.")
        if version > FORMAT:
            raise TranscriptError(
                f"{self.path} has the newer format {version}, and this Willbound reads "
                f"format {FORMAT}. Upgrade Willbound."
            )

    def is_stale(self) -> bool:
        try:
            return self.path.stat().st_size != self._end + len(self.torn)
        except OSError:
            return True

    def append(self, records: Sequence[Record]) -> None:
        """All of them, synced, or none."""
        digest, lines = self.hash, list[bytes]()
        for record in records:
            line, digest = seal(record, digest)
            lines.append(line)
        unended = self._last and not self._last.endswith(b"\n")
        data = (b"\n" if unended else b"") + b"".join(lines)
        with self._locked() as file:
            self._need_current(file)
            if self.torn:
                self._set_aside(file)
            try:
                written = 0
                while written < len(data):
                    written += file.write(data[written:])
                os.fsync(file.fileno())
            except BaseException:
                with suppress(OSError):
                    file.truncate(self._end)
                raise
            self.hash, self._end, self._last = digest, self._end + len(data), lines[-1]

    @contextmanager
    def _locked(self) -> Generator[FileIO]:
        import portalocker

        try:
            if not self._end:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileIO(self.path, "r+" if self._end else "a+") as file:
                portalocker.lock(file, portalocker.LOCK_EX)
                yield file
        except (OSError, portalocker.LockException) as error:
            cause = error.strerror if isinstance(error, OSError) else "it can't be locked"
            raise SaveError(f"Can't save to {self.path}: {cause}. Nothing has changed.") from None

    def _need_current(self, file: FileIO) -> None:
        file.seek(self._end - len(self._last))
        expected = self._last + self.torn
        if file.read(len(expected) + 1) == expected:
            return
        if not self._end:
            raise SaveError(f"There is a file at {self.path} already. Choose another name.")
        raise Stale(f"{self.path.stem} was changed by another program, so that was not saved.")

    def _set_aside(self, file: FileIO) -> None:
        with self.path.with_name(f"{self.path.name}.torn").open("ab") as aside:
            aside.write(self.torn + b"\n")
        file.truncate(self._end)
        file.seek(self._end)
        self.torn = b""
