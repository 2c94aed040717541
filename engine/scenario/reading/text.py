"""The text of a file, however an editor or a spreadsheet saved it."""

import re
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from fairfight.engine.base.errors import InputError, did_you_mean, nearest
from fairfight.engine.base.limits import MAX_FILE_BYTES
from fairfight.engine.scenario.reading.disk import locate, unsaved_text
from fairfight.engine.scenario.reading.tree import Place, refusal

ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# The library ranks readings by how like prose they are, which garbles a UTF-8 euro sign. Its
# threshold for mess is set high for the same reason: a table of die codes is not prose.
RANK = {"utf_8": 0, "cp1252": 1}
NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a word processor's document",
    b"\xd0\xcf\x11\xe0": "a workbook or a word processor's document",
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF",
}
ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f]")
UNSEEN = re.compile("[\ufeff\u200b\u2060\u00ad]")
LINE_END = re.compile("\r\n|[\r\x85\u2028\u2029\f\v]")
CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def read_text(path: Path) -> str:
    """A file's text, with plain spaces and line ends."""
    text = unsaved_text(path)
    return tidy_text(decode(read_bytes(path), str(path)) if text is None else text, str(path))


def read_bytes(path: Path) -> bytes:
    """What a file holds, if that is within the limit."""
    try:
        if not (found := locate(path)).is_file():
            raise InputError(no_file(path))
        with found.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise too_large(str(path))
    return data


def no_file(path: Path) -> str:
    """Why there is nothing to read at a path, with the name of a file that is nearly it."""
    if (found := locate(path)).exists():
        return f"{path} is {'a folder, not a' if found.is_dir() else 'not an ordinary'} file."
    beside = [other.name for other in found.parent.iterdir()] if found.parent.is_dir() else []
    stems = {
        Path(name).stem: name
        for name in sorted(beside[:2000], key=lambda n: n.endswith(path.suffix))
    }
    near = stems.get(nearest(path.stem, stems) or "")
    fix = did_you_mean(path, [str(path.with_name(near))]) if near and path.name else ""
    return f"There is no file {path}. {fix}".strip()


def too_large(what: str) -> InputError:
    return InputError(f"{what} is too large: the limit is {MAX_FILE_BYTES:,} bytes.")


def decode(data: bytes, file: str) -> str:
    """Bytes as UTF-8, UTF-16, UTF-32 or Windows-1252, whichever they are."""
    return str(best_reading(data, file))


def best_reading(data: bytes, file: str) -> CharsetMatch:
    """The text of some bytes, with the encoding that they are in."""
    for start, kind in NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(
                f"{file} is {kind}. Save it as plain text, or a roster as .xlsx or CSV."
            )
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.5, preemptive_behaviour=False)
    if not readings:
        raise InputError(f"{file} is damaged, or is not text. Save it as plain text in UTF-8.")
    return min(readings, key=lambda reading: RANK.get(reading.encoding, len(RANK)))


def unfence(text: str) -> str:
    """Text without the code fence of a forum post around it, on the same lines."""
    found = re.fullmatch(r"(\s*+)```\w*+ *+(\n.*\n) *+```\s*+", text, re.DOTALL)
    return found[1] + found[2] if found else text


def tidy_text(text: str, file: str) -> str:
    """Text without the differences that cannot be seen on a screen."""
    if len(text) > MAX_FILE_BYTES:
        raise too_large(file or "The text")
    text = UNSEEN.sub("", ODD_SPACE.sub(" ", text)).rstrip("\x1a\x00")
    text = LINE_END.sub("\n", text.replace("\r\r\n", "\n"))
    if found := CONTROL.search(text):
        raise refusal(
            Place(file, text.count("\n", 0, found.start()) + 1),
            f"There is a control character here (U+{ord(found[0]):04X}). "
            "Take it out, and save the file as plain text in UTF-8.",
        )
    return text
