"""Bytes to text, for pages and for files as people really save them."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CHARSET = re.compile(r"(?i)charset\s{0,3}=\s{0,3}[\"']?([\w-]{1,30})")
_WEB_ENCODING = re.compile(r"utf-8$|cp\d+$|iso8859-|koi8-|mac-|gb|big5|euc_|shift_jis")
_RUSSIAN_ENCODINGS = ("cp1251", "koi8-r", "cp866", "mac-cyrillic")
_COMMON_LETTERS = frozenset("оеаинтсрвлкмдпуя")
_LETTERS = frozenset("абвгдеёжзийклмнопрстуфхцчшщъыьэюяАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ«»—–№\xa0")
_SAMPLE = 20_000


def declared_encoding(data: bytes, content_type: str = "") -> str | None:
    for name in _CHARSET.findall(f"{content_type} {data[:4096].decode('latin-1')}"):
        try:
            encoding = codecs.lookup(name).name
        except LookupError:
            continue
        if _WEB_ENCODING.match(encoding):
            return "cp1252" if encoding == "iso8859-1" else encoding
    return None


def decode(data: bytes, content_type: str = "") -> str:
    """What is plainly UTF-8 is read so whatever it declares: editors re-save a page and leave its header."""
    if encoding := _wide_encoding(data):
        return data.decode(encoding, "replace")
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    if broken * 4 <= len(text) - len(text.encode("ascii", "ignore")):
        return text
    declared = declared_encoding(data, content_type)
    return data.decode(declared if declared and declared != "utf-8" else _likeliest(data), "replace")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # In UTF-16, every other byte of Latin or Cyrillic text is 0 or 4.
    for encoding, high in (("utf-16-le", data[1:400:2]), ("utf-16-be", data[:400:2])):
        if (high.count(0) + high.count(4)) * 2 > len(high):
            return encoding
    return None


def _likeliest(data: bytes) -> str:
    """Detection libraries guess badly on a dozen short names; the commonest Russian letters do not."""
    sample = data.translate(None, bytes(range(128)))[:_SAMPLE]

    def russianness(encoding: str) -> int:
        return sum(
            (char in _COMMON_LETTERS) - 2 * (char not in _LETTERS) for char in sample.decode(encoding, "replace")
        )

    return max(_RUSSIAN_ENCODINGS, key=russianness)
