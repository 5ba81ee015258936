"""Texts as the archive holds them: zstd frames with a checksum."""

from __future__ import annotations

import sys

from fonn.store.record import ArchiveError, to_bytes, to_text

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["pack", "unpack", "zstd"]


def pack(text: str) -> bytes:
    return zstd.compress(to_bytes(text), options={zstd.CompressionParameter.checksum_flag: 1})


def unpack(frame: bytes) -> str:
    try:
        return to_text(zstd.decompress(frame))
    except (zstd.ZstdError, TypeError) as error:
        raise ArchiveError(f"the stored text is damaged: {error}") from None
