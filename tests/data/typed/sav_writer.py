"""Writes one small SPSS file in layouts that no installable program writes."""

import struct
import sys
import zlib
from dataclasses import dataclass, field
from typing import Any

SYSTEM_MISSING, HIGHEST = -sys.float_info.max, sys.float_info.max
LOWEST = struct.unpack(">d", bytes.fromhex("ffeffffffffffffe"))[0]
DAY = 86400
NUMBER, STRING, DATE, TIME, DATETIME = 5, 1, 20, 21, 22


@dataclass
class Variable:
    name: str
    cells: list[float | str | None]
    width: int = 0
    format_type: int = NUMBER
    label: str = ""
    value_labels: dict[Any, str] = field(default_factory=dict)
    missing_values: tuple[float | str, ...] = ()
    missing_range: tuple[float, ...] = ()


@dataclass
class Layout:
    byte_order: str = "<"
    compression: int = 1
    bias: int = 100
    has_row_count: bool = True
    has_continuations: bool = True
    repeats_missing_size: bool = False
    codec: str = "utf-8"
    code_page: int = 65001
    encoding_record: str = "UTF-8"
    words: tuple[str, str, str] = ("São Paulo", "Não sei", "Avaliação geral")


def build_variables(words: tuple[str, str, str]) -> list[Variable]:
    city, refusal, question = words
    return [
        Variable("comment", [city, "", "no answer", "NONE", "REFUSED", city], 20, STRING,
                 value_labels={"NONE": refusal}, missing_values=("NONE", "REFUSED")),
        Variable("rating", [1, 2, 9, None, 5, 8], label=question, value_labels={1: city, 5: "High", 9: refusal},
                 missing_values=(8, 9)),
        Variable("income", [2499.61, -3, 1e9, 151, 152, -99], missing_range=(LOWEST, -1)),
        Variable("score", [0, -99, -100, 97, 1e300, 0.1], missing_range=(90, HIGHEST), missing_values=(-99,)),
        Variable("essay_with_a_long_name", ["x" * 254 + city + "y" * 300, "", "z" * 600, "a" * 255, "b" * 256, city],
                 600, STRING),
        Variable("sex", ["M", "F", "X", "", "F", "M"], 1, STRING, missing_values=("X",), value_labels={"M": "Male"}),
        Variable("region", ["1", "2", "9", "1", "2", "3"], 12, STRING, value_labels={"1": city, "2": "North"},
                 missing_values=("9",)),
        Variable("born", [150000 * DAY, DAY, None, 141428 * DAY, 120000 * DAY, DAY], 0, DATE, missing_values=(DAY,)),
        Variable("started", [160000 * DAY + 34200.25, 160000 * DAY, None, 141428 * DAY - 1, 9, 9], 0, DATETIME,
                 missing_values=(9,)),
        Variable("duration", [61.5, 0, None, 3600, 99, 7], 0, TIME, missing_values=(99,)),
    ]  # fmt: skip


def round_up(size: int, multiple: int = 8) -> int:
    return -(-size // multiple) * multiple


def list_segment_widths(width: int) -> list[int]:
    count = 1 if width <= 255 else -(-width // 252)
    return [255] * (count - 1) + [width - (count - 1) * 252]


class Writer:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.variables = layout, build_variables(layout.words)

    def pack(self, codes: str, *values: float) -> bytes:
        return struct.pack(self.layout.byte_order + codes, *values)

    def encode(self, value: float | str | None, width: int = 8) -> bytes:
        if isinstance(value, str):
            return value.encode(self.layout.codec).ljust(width)
        return self.pack("d", SYSTEM_MISSING if value is None else value)

    def encode_prefixed(self, text: str, width: int = 0) -> bytes:
        return self.pack("i", len(self.encode(text, width))) + self.encode(text, width)

    def build_extension(self, subtype: int, size: int, data: bytes) -> bytes:
        return self.pack("4i", 7, subtype, size, len(data) // size) + data if data else b""

    def build_variable_records(self, variable: Variable, short_name: str) -> bytes:
        records = b""
        for index, width in enumerate(list_segment_widths(variable.width)):
            missing = variable.missing_range + variable.missing_values if width <= 8 else ()
            missing_count = -len(missing) if variable.missing_range else len(missing)
            print_format = variable.format_type << 16 | (width or 20) << 8
            records += self.pack("6i", 2, width, bool(variable.label), missing_count, print_format, print_format)
            records += self.encode(f"{short_name}S{index}" if index else short_name)
            if variable.label:
                label = self.encode_prefixed(variable.label)
                records += label.ljust(round_up(len(label), 4))
            records += b"".join(map(self.encode, missing))
            if self.layout.has_continuations:
                records += (self.pack("6i", 2, -1, 0, 0, 0, 0) + b" " * 8) * (round_up(width) // 8 - 1)
        return records

    def build_dictionary(self) -> bytes:
        records, labels, long_labels, long_missing, names, widths, index = b"", b"", b"", b"", [], b"", 1
        for number, variable in enumerate(self.variables):
            records += self.build_variable_records(variable, f"V{number}")
            names.append(f"V{number}={variable.name}")
            if variable.width > 255:
                widths += f"V{number}={variable.width:05}\0\t".encode()
            if variable.value_labels and variable.width <= 8:
                labels += self.pack("2i", 3, len(variable.value_labels))
                for code, text in variable.value_labels.items():
                    label = self.encode(text, 0)
                    labels += self.encode(code) + (bytes([len(label)]) + label).ljust(round_up(len(label) + 1))
                labels += self.pack("3i", 4, 1, index)
            elif variable.value_labels:
                long_labels += self.encode_prefixed(variable.name)
                long_labels += self.pack("2i", variable.width, len(variable.value_labels))
                for code, text in variable.value_labels.items():
                    long_labels += self.encode_prefixed(code, variable.width) + self.encode_prefixed(text)
            if variable.missing_values and variable.width > 8:
                separator = self.pack("i", 8) if self.layout.repeats_missing_size else b""
                long_missing += self.encode_prefixed(variable.name) + bytes([len(variable.missing_values)])
                long_missing += self.pack("i", 8) + separator.join(map(self.encode, variable.missing_values))
            index += len(self.build_elements(variable, variable.cells[0]))
        endianness = 2 if self.layout.byte_order == "<" else 1
        extensions = [
            (3, 4, self.pack("8i", 25, 0, 0, -1, 1, 1, endianness, self.layout.code_page)),
            (4, 8, self.pack("3d", SYSTEM_MISSING, HIGHEST, LOWEST)),
            (13, 1, "\t".join(names).encode()),
            (14, 1, widths),
            (20, 1, self.layout.encoding_record.encode()),
            (21, 1, long_labels),
            (22, 1, long_missing),
            (99, 1, b"an unknown extension"),
        ]
        document = self.pack("2i", 6, 1) + b"A document line".ljust(80)
        return records + labels + document + b"".join(self.build_extension(*fields) for fields in extensions)

    def build_elements(self, variable: Variable, cell: float | str | None) -> list[tuple[int, bytes]]:
        """Returns the bytecode and the 8 bytes of each element of a cell."""
        if variable.width == 0:
            if isinstance(cell, int) and 1 <= cell + self.layout.bias <= 251:
                return [(cell + self.layout.bias, self.encode(cell))]
            return [(255 if cell is None else 253, self.encode(cell))]
        text, widths = self.encode(cell, 0), list_segment_widths(variable.width)
        data = b"".join(text[255 * index :][:255].ljust(round_up(width)) for index, width in enumerate(widths))
        elements = [data[start : start + 8] for start in range(0, len(data), 8)]
        return [(254 if element == b" " * 8 else 253, element) for element in elements]

    def compress_blocks(self, data: bytes, offset: int) -> bytes:
        block_size, blocks, descriptors = 1000, b"", b""
        for start in range(0, len(data), block_size):
            block = data[start : start + block_size]
            compressed = zlib.compress(block)
            descriptors += self.pack("2q2i", offset + start, offset + 24 + len(blocks), len(block), len(compressed))
            blocks += compressed
        trailer = self.pack("2q2i", -self.layout.bias, 0, block_size, len(descriptors) // 24) + descriptors
        return self.pack("3q", offset, offset + 24 + len(blocks), len(trailer)) + blocks + trailer

    def build_file(self) -> bytes:
        layout, row_count, elements = self.layout, len(self.variables[0].cells), []
        for row in range(row_count):
            for variable in self.variables:
                elements += self.build_elements(variable, variable.cells[row])
        start = (b"$FL3" if layout.compression == 2 else b"$FL2") + b"@(#) SPSS DATA FILE".ljust(60)
        start += self.pack("4i", 2, len(elements) // row_count, layout.compression, 0)
        start += self.pack("id", row_count if layout.has_row_count else -1, layout.bias)
        start += b"01 Jan 2612:00:00".ljust(84) + self.build_dictionary() + self.pack("2i", 999, 0)
        if layout.compression == 0:
            return start + b"".join(element for _, element in elements)
        data = b""
        for index in range(0, len(elements), 8):
            group = elements[index : index + 8]
            data += bytes(code for code, _ in group).ljust(8, b"\0")
            data += b"".join(element for code, element in group if code == 253)
        return start + (data if layout.compression == 1 else self.compress_blocks(data, len(start)))
