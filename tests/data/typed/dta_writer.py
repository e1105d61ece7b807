"""Writes one small Stata file in any format from 102 to 121, in either byte order."""

import struct
from dataclasses import dataclass
from typing import Any

NUMBER_TYPES = "bhifd"
STRL, ALIAS = "strL", "alias"


@dataclass
class Writer:
    release: int
    byte_order: str = "<"
    codec: str = "utf-8"
    words: tuple[str, str, str] = ("São Paulo", "Não", "Avaliação geral")
    has_alias: bool = False
    # haven 2.5 writes format 119 with the strL cells of format 118.
    has_haven_cells: bool = False

    def list_variables(self) -> list[tuple[str, str | int, str, list[Any]]]:
        """Returns each variable's name, type (a struct code, or a string width), display format and cells."""
        city = self.words[0]
        first, last = (".a", ".z") if self.release >= 113 else (".", ".")
        variables: list[tuple[str, str | int, str, list[Any]]] = [
            ("rating", "h", "%8.0g", [1, 2, first, ".", -32767, 32740 if self.release >= 113 else 32766]),
            ("count", "i", "%12.0g", [-2147483647, 2147483620, ".", first, last, 0]),
            ("share", "f", "%9.0g", [0.1, -3.33, ".", first, last, 1234.56]),
            ("income", "d", "%10.0g", [2499.61, -1e300, ".", first, last, 0.1]),
            ("city", 24, "%24s", [city, "", "Rio", "x" * 24, ".a", city]),
        ]
        if self.has_alias:
            variables.insert(1, ("linked", ALIAS, "%9.0g", [None] * 6))
        if self.release >= 103:
            variables.append(("small", "b", "%8.0g", [-127, 100 if self.release >= 113 else 126, ".", first, last, 0]))
        if self.release >= 113:
            variables.append(("born", "i", "%td", [0, -1, 24166, ".", first, 3653]))
            variables.append(("started", "d", "%tc", [0, 2087976600250, -1000, ".", last, 86400000]))
        if self.release >= 117:
            # ReadStat does not transcode a strL, so only a UTF-8 file has a non-ASCII one.
            word = city if self.codec == "utf-8" else "c"
            variables.append(("essay", STRL, "%9s", [word + "y" * 2100, "", "b", "b", word, ""]))
        return variables

    def pack(self, codes: str, *values: float) -> bytes:
        return struct.pack(self.byte_order + codes, *values)

    def pack_integer(self, value: int, size: int) -> bytes:
        return value.to_bytes(size, "little" if self.byte_order == "<" else "big")

    def encode_field(self, text: str, size: int) -> bytes:
        # Stata leaves arbitrary bytes after the terminator.
        return (text.encode(self.codec) + b"\0").ljust(size, b"?" if self.release >= 108 else b"\0")[:size]

    def select(self, values: dict[int, int]) -> int:
        """Returns the value of the highest key that is at most the release."""
        return values[max(release for release in values if release <= self.release)]

    def wrap(self, tag: str, data: bytes) -> bytes:
        return f"<{tag}>".encode() + data + f"</{tag}>".encode() if self.release >= 117 else data

    def encode_type(self, kind: str | int) -> bytes:
        if self.release >= 117:
            codes = {code: 65530 - index for index, code in enumerate(NUMBER_TYPES)} | {STRL: 32768, ALIAS: 65525}
            return self.pack("H", kind if isinstance(kind, int) else codes[kind])
        if isinstance(kind, int):
            return bytes([kind if self.release >= 111 else kind + 127])
        return bytes([(range(251, 256) if self.release >= 111 else b"bilfd")[NUMBER_TYPES.index(kind)]])

    def encode_number(self, kind: str, cell: float | str) -> bytes:
        if not isinstance(cell, str):
            return self.pack(kind, cell)
        index = " abcdefghijklmnopqrstuvwxyz".index(cell[1:])
        if kind == "f":
            return self.pack("I", 0x7F000000 + (index << 11))
        if kind == "d":
            return self.pack("d", 2.0**333) if self.release <= 105 else self.pack("Q", (0x7FE << 52) + (index << 40))
        type_max = 2 ** (8 * struct.calcsize(kind) - 1) - 1
        return self.pack(kind, type_max - 26 + index if self.release >= 113 else type_max)

    def build_rows(self) -> tuple[bytes, bytes]:
        """Returns the data section and the strL section."""
        data, long_strings, keys = b"", b"", {"": (0, 0)}
        for row in range(6):
            for column, (_, kind, _, cells) in enumerate(self.list_variables()):
                cell = cells[row]
                if kind == STRL:
                    if cell not in keys:
                        keys[cell], text = (column + 1, row + 1), cell.encode(self.codec) + b"\0"
                        long_strings += b"GSO" + self.pack("II" if self.release == 117 else "IQ", *keys[cell])
                        long_strings += self.pack("BI", 130, len(text)) + text
                    size = 2 if self.has_haven_cells else self.select({117: 4, 118: 2, 119: 3, 120: 2, 121: 3})
                    data += self.pack_integer(keys[cell][0], size) + self.pack_integer(keys[cell][1], 8 - size)
                elif isinstance(kind, int):
                    data += self.encode_field(cell, kind)
                elif kind != ALIAS:
                    data += self.encode_number(kind, cell)
        return data, long_strings

    def build_value_labels(self, name_size: int) -> bytes:
        labels, name = {1: self.words[1], 2: "Other"}, self.encode_field("scale", name_size)
        if self.release < 108:
            fields = b"".join(self.encode_field(label, 8) for label in labels.values())
            return self.pack("H", 2) + name + b"\0" + self.pack("2h", *labels) + fields
        if self.release >= 113:
            labels[2147483622] = "Refused"
        texts = [label.encode(self.codec) + b"\0" for label in labels.values()]
        offsets = [sum(map(len, texts[:index])) for index in range(len(texts) + 1)]
        table = self.pack(f"{2 + 2 * len(texts)}i", len(texts), offsets.pop(), *offsets, *labels) + b"".join(texts)
        return self.wrap("lbl", self.pack("i", len(table)) + name + bytes(3) + table)

    def build_file(self) -> bytes:
        release, variables = self.release, self.list_variables()
        names, kinds, formats, _ = zip(*variables, strict=True)
        name_size, label_size = self.select({102: 9, 110: 33, 118: 129}), self.select({102: 32, 108: 81, 118: 321})
        format_size, index_size = self.select({102: 7, 105: 12, 114: 49, 118: 57}), 4 if release in (119, 121) else 2
        counts = self.wrap("K", self.pack_integer(len(names), index_size))
        counts += self.wrap("N", self.pack_integer(6, self.select({102: 2, 103: 4, 118: 8})))
        note = self.encode_field("_dta", name_size) + self.encode_field("note1", name_size) + b"A note\0"
        if release >= 117:
            characteristics = self.wrap("ch", self.pack("I", len(note)) + note)
        else:
            codes = "BI" if release >= 110 else "BH"
            characteristics = self.pack(codes, 1, len(note)) + note + self.pack(codes, 0, 0) if release >= 105 else b""

        def join_fields(texts: list[str], size: int) -> bytes:
            return b"".join(self.encode_field(text, size) for text in [*texts, *[""] * (len(names) - len(texts))])

        data, long_strings = self.build_rows()
        sections = [
            self.wrap("variable_types", b"".join(map(self.encode_type, kinds))),
            self.wrap("varnames", join_fields(names, name_size)),
            self.wrap("sortlist", bytes(index_size * (len(names) + 1))),
            self.wrap("formats", join_fields(formats, format_size)),
            self.wrap("value_label_names", join_fields(["scale"], name_size)),
            self.wrap("variable_labels", join_fields([self.words[2]], label_size)),
            self.wrap("characteristics", characteristics),
            self.wrap("data", data),
            self.wrap("strls", long_strings),
            self.wrap("value_labels", self.build_value_labels(name_size)),
        ]
        if release < 117:
            order_code = 0 if release == 102 else 2 if self.byte_order == "<" else 1
            timestamp = b"01 Jan 2026 12:00\0" if release >= 105 else b""
            return bytes([release, order_code, 1, 0]) + counts + bytes(label_size) + timestamp + b"".join(sections)
        header = self.wrap("release", str(release).encode())
        header += self.wrap("byteorder", b"LSF" if self.byte_order == "<" else b"MSF") + counts
        header += self.wrap("label", bytes(1 if release == 117 else 2)) + self.wrap("timestamp", b"\0")
        start = b"<stata_dta>" + self.wrap("header", header)
        sections.append(b"</stata_dta>")
        offsets = [0, len(start), len(start) + len(self.wrap("map", bytes(14 * 8)))]
        for section in sections:
            offsets.append(offsets[-1] + len(section))
        return start + self.wrap("map", self.pack("14Q", *offsets)) + b"".join(sections)
