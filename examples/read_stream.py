"""Reads Kobushi's streams into NumPy arrays, as kobushi-stream(5) specifies them.

As a program, it lists what the stream on standard input holds.
"""

import json
import struct
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np


def records(file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    """Each record's kind and payload. Raises unless the input is one or more whole streams."""
    is_open, is_empty = False, True
    while head := file.read(8):
        kind, size = struct.unpack("<4sI", head.ljust(8, b"\xff"))
        if size > 16 << 20 or len(payload := file.read(size)) < size or is_open == (kind == b"KBST"):
            raise ValueError("not a stream, or a cut one")
        if kind == b"KBST" and payload[:4] != struct.pack("<I", 1):
            raise ValueError("the stream's version is not 1")
        is_open, is_empty = kind != b"SEND", False
        yield kind, payload
    if is_open or is_empty:
        raise ValueError("the stream is cut short")


def utterances(file: BinaryIO) -> Iterator[dict[str, Any]]:
    """Each utterance's header, with "seconds", "frames" (arrays of frames x width) and "labels" (start, end, text)."""
    for kind, payload in records(file):
        if kind == b"UTTR":
            header = json.loads(payload)
            parts = {track["name"]: [np.empty((0, track["width"]), "<f4")] for track in header["tracks"]}
            labels: dict[str, list[tuple[float, float, str]]] = {name: [] for name in header["label_tracks"]}
        elif kind == b"FRMS":
            (count,), at = struct.unpack_from("<I", payload), 4
            for track in header["tracks"]:
                values = np.frombuffer(payload, "<f4", count * track["width"], at)
                parts[track["name"]].append(values.reshape(count, track["width"]))
                at += values.nbytes
        elif kind == b"LABL":
            (index,), at = struct.unpack_from("<I", payload), 4
            while at < len(payload):
                start, end, length = struct.unpack_from("<qqI", payload, at)
                at += 20 + length
                text = payload[at - length : at].decode()
                labels[header["label_tracks"][index]].append((start / 1e7, end / 1e7, text))
        elif kind == b"UEND":
            frames = {name: np.concatenate(arrays) for name, arrays in parts.items()}
            yield header | {"seconds": struct.unpack("<q", payload)[0] / 1e7, "frames": frames, "labels": labels}


if __name__ == "__main__":
    for utterance in utterances(sys.stdin.buffer):
        print(utterance["key"], utterance["seconds"], "s")
        for name, array in utterance["frames"].items():
            print(" ", name, array.shape)
        for name, found in utterance["labels"].items():
            print(" ", name, len(found), "labels")
