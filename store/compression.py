"""Texts as the archive holds them: zstd frames with a checksum."""

from __future__ import annotations

import zstandard

from fonn.store.record import ArchiveError, to_bytes, to_text


def pack(text: str) -> bytes:
    return zstandard.ZstdCompressor(level=3, write_checksum=True).compress(to_bytes(text))


def unpack(frame: bytes) -> str:
    try:
        return to_text(zstandard.ZstdDecompressor().decompress(frame))
    except (zstandard.ZstdError, TypeError) as error:
        raise ArchiveError(f"the stored text is damaged: {error}") from None
