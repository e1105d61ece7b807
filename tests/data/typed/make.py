"""Writes generated/ and expected.json, which holds every cell as an independent reader returns it.

Run it with the Python that benches/setup installs.
"""

import datetime
import json
import re
import uuid
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import dta_writer
import numpy
import pandas
import pyarrow
import pyarrow.parquet
import pyreadstat
import sav_writer
from sav_writer import Layout

Json = dict[str, Any]
# A file, the name of its reader, and its columns as that reader returns them.
Fixture = tuple[Path, str, Json]

HERE = Path(__file__).parent
RUSSIAN = ("Москва", "Нет", "Общая оценка качества обслуживания")
JAPANESE = ("東京都", "いいえ", "全体の評価")
CYRILLIC: Json = {"codec": "cp1251", "words": RUSSIAN}

SAV_LAYOUTS = {
    "bytecode": Layout(),
    "uncompressed": Layout(compression=0),
    "zlib": Layout(compression=2),
    "big-endian-bytecode": Layout(">"),
    "big-endian-uncompressed": Layout(">", 0),
    "big-endian-zlib": Layout(">", 2),
    "bias-50": Layout(bias=50),
    "no-row-count-bytecode": Layout(has_row_count=False),
    "no-row-count-uncompressed": Layout(compression=0, has_row_count=False),
    "no-row-count-zlib": Layout(compression=2, has_row_count=False),
    "no-continuations": Layout(has_continuations=False),
    "repeated-missing-size": Layout(repeats_missing_size=True),
    "code-page-28591": Layout(codec="latin-1", code_page=28591, encoding_record=""),
    "code-page-1251": Layout(code_page=1251, encoding_record="", **CYRILLIC),
    "code-page-932": Layout(codec="cp932", code_page=932, encoding_record="", words=JAPANESE),
    "record-overrides-code-page": Layout(code_page=1252, encoding_record="windows-1251", **CYRILLIC),
    "undeclared-1251": Layout(code_page=2, encoding_record="", **CYRILLIC),
}


def format_cell(cell: object) -> object:
    """Returns null, a number or a string, as the manual describes each type."""
    if cell is None or cell is pandas.NaT or cell != cell or cell in ("", b""):
        return None
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | Decimal) and re.fullmatch(r"-?\d{16,}", str(cell)):
        return [float(cell), str(cell)]
    if isinstance(cell, int | float | Decimal | numpy.floating):
        return float(str(cell))
    if isinstance(cell, datetime.datetime | datetime.time):
        return re.sub(r"(\.\d{3})000$", r"\1", str(cell).removesuffix("+00:00")).removesuffix(" 00:00:00")
    text = cell.decode() if isinstance(cell, bytes) else str(cell)
    if re.fullmatch(r"0\d+", text):
        return [float(text), text]
    return float(text) if text.isdigit() else text


def format_column(label: str | None, cells: list[Any], value_labels: dict[Any, str]) -> Json:
    labels = {format_cell(code): text for code, text in value_labels.items()}
    cells = [[cell, labels[cell]] if isinstance(cell, float) and cell in labels else cell for cell in cells]
    return {"label": label or None, "cells": cells}


def read_with_readstat(path: Path, encoding: str | None = None) -> Json:
    read_file = pyreadstat.read_dta if path.suffix == ".dta" else pyreadstat.read_sav
    data, metadata = read_file(str(path), encoding=encoding, output_format="dict")
    columns = {}
    for name, cells in data.items():
        if metadata.readstat_variable_types[name] == "float":
            cells = [numpy.float32(cell) if isinstance(cell, float) else cell for cell in cells]
        if metadata.original_variable_types[name] and metadata.original_variable_types[name].startswith("TIME"):
            cells = read_file(str(path), disable_datetime_conversion=True, output_format="dict")[0][name]
        label, value_labels = metadata.column_names_to_labels[name], metadata.variable_value_labels.get(name, {})
        columns[name] = format_column(label, list(map(format_cell, cells)), value_labels)
    return columns


def read_with_pandas(path: Path) -> Json:
    with pandas.read_stata(path, iterator=True, convert_categoricals=False) as reader:
        frame, labels, value_labels = reader.read(), reader.variable_labels(), reader.value_labels()["scale"]
    columns = {}
    for name in frame:
        cells = frame[name].to_numpy() if frame[name].dtype == "float32" else frame[name].tolist()
        codes = {int(code): text for code, text in value_labels.items() if name == "rating"}
        columns[name] = format_column(labels[name], list(map(format_cell, cells)), codes)
    return columns


def read_with_pyarrow(path: Path) -> Json:
    table, columns = pyarrow.parquet.read_table(path, coerce_int96_timestamp_unit="us").flatten(), {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if not name.startswith("unreadable"):
            cells = column.to_numpy() if pyarrow.types.is_floating(column.type) else column.to_pylist()
            columns[name] = format_column(None, list(map(format_cell, cells)), {})
    return columns


def write_sav_files(directory: Path) -> Iterator[Fixture]:
    for name, layout in SAV_LAYOUTS.items():
        path = directory / f"{name}.sav"
        path.write_bytes(sav_writer.Writer(layout).build_file())
        # ReadStat uses only the code page, so it is given the encoding where that is wrong or absent.
        encoding = "cp1251" if layout.codec == "cp1251" and layout.code_page != 1251 else None
        yield path, "ReadStat", read_with_readstat(path, encoding)
    frame = pandas.DataFrame({"essay": ["é" * 400, "b" * 505, ""], "city": ["Belo Horizonte", "NONE", "N/K"]})
    frame["rating"] = [1, -5, 99]
    missing = {"city": ["NONE", "N/K"], "rating": [{"lo": -numpy.inf, "hi": -1}, 99]}
    path = directory / "readstat.sav"
    pyreadstat.write_sav(frame, str(path), missing_ranges=missing, variable_value_labels={"rating": {1: "Low"}})
    yield path, "ReadStat", read_with_readstat(path)


def write_dta_files(directory: Path) -> Iterator[Fixture]:
    for release in [102, 103, 104, 105, 108, 110, 111, 113, 114, 115, 117, 118, 119]:
        for byte_order, suffix in [("<", ""), (">", "-big-endian")][: 2 if release in (105, 114, 117, 118, 119) else 1]:
            path, codec = directory / f"{release}{suffix}.dta", "utf-8" if release >= 118 else "cp1252"
            path.write_bytes(dta_writer.Writer(release, byte_order, codec).build_file())
            reader, read_file = ("ReadStat", read_with_readstat) if release > 105 else ("pandas", read_with_pandas)
            columns = read_file(path)
            yield path, reader, columns
            if release >= 118:
                # ReadStat lacks formats 120 and 121, which are 118 and 119 with alias variables.
                path = directory / f"{release + 2}{suffix}.dta"
                path.write_bytes(dta_writer.Writer(release + 2, byte_order, has_alias=True).build_file())
                yield path, reader, columns
    path = directory / "119-haven.dta"
    path.write_bytes(dta_writer.Writer(119, has_haven_cells=True).build_file())
    yield path, "ReadStat", read_with_readstat(directory / "119.dta")
    for release, codec in [(114, "cp1251"), (117, "utf-8")]:
        path = directory / f"{release}-{codec}.dta"
        path.write_bytes(dta_writer.Writer(release, codec=codec, words=RUSSIAN).build_file())
        yield path, "ReadStat", read_with_readstat(path, codec)
    frame = pandas.DataFrame({"rating": [1.5, None, 3], "essay": ["a" * 2100, "b", "c"]})
    for version in [13, 14, 15]:
        path = directory / f"readstat-{version}.dta"
        pyreadstat.write_dta(frame, str(path), version=version)
        yield path, "ReadStat", read_with_readstat(path)


def build_parquet_table() -> pyarrow.Table:
    def parse_decimals(*texts: str) -> list[Decimal | None]:
        return [*map(Decimal, texts), None]

    timestamps = [
        datetime.datetime(2026, 1, 31, 9, 30, 0, 250000),
        datetime.datetime(1969, 12, 31, 23, 59, 59),
        datetime.datetime(2026, 3, 1),
        None,
    ]
    times = [datetime.time(9, 30), datetime.time(0, 0), datetime.time(23, 59, 59, 125000), None]
    columns = {
        "int8": ([-128, 127, 0, None], pyarrow.int8()),
        "uint8": ([255, 128, 0, None], pyarrow.uint8()),
        "uint32": ([2**32 - 1, 2**31, 1, None], pyarrow.uint32()),
        "int64": ([-(2**63), 2**53 + 1, 10**15 - 1, None], pyarrow.int64()),
        "uint64": ([2**64 - 1, 2**63, 3, None], pyarrow.uint64()),
        "float16": ([0.1, -3.33, 2048, None], pyarrow.float16()),
        "float32": ([0.1, -3.33, 0.00098, None], pyarrow.float32()),
        "float64": ([0.1, 3.321, -1e300, None], pyarrow.float64()),
        "decimal9": (parse_decimals("3.321", "-0.001", "1000.000"), pyarrow.decimal128(9, 3)),
        "decimal18": (parse_decimals("3.321", "-123456789012345.678", "0"), pyarrow.decimal128(18, 3)),
        "decimal38": (parse_decimals("3.321", "-12345.678", "0.000000000000000001"), pyarrow.decimal128(38, 18)),
        "decimal76": (parse_decimals("3.321", "-98765.4321", "0"), pyarrow.decimal256(76, 38)),
        "decimal_id": (parse_decimals("12345678901234567890123", "-7", "7"), pyarrow.decimal128(30, 0)),
        "boolean": ([True, False, True, None], pyarrow.bool_()),
        "date": ([datetime.date(2026, 3, 1), datetime.date(1, 1, 1), datetime.date(1969, 12, 31), None], None),
        "timestamp_ms": (timestamps, pyarrow.timestamp("ms")),
        "timestamp_us": ([datetime.datetime(9999, 12, 31, 1, 2, 3, 4), *timestamps[1:]], pyarrow.timestamp("us")),
        "timestamp_ns": (timestamps, pyarrow.timestamp("ns", "UTC")),
        "time_ms": (times, pyarrow.time32("ms")),
        "time_us": (times, pyarrow.time64("us")),
        "time_ns": (times, pyarrow.time64("ns")),
        "uuid": ([uuid.UUID(int=number).bytes for number in [1, 2**128 - 1, 7**45]] + [None], pyarrow.uuid()),
        "string": (["São Paulo", "", "12", None], None),
        "untyped_string": (["São Paulo".encode(), b"", b"12", None], None),
        "null": ([None] * 4, None),
        "struct": ([{"score": 1.5}, {"score": None}, {"score": 2.0}, None], None),
        "unreadable_binary": ([b"text", b"\x89PNG", b"\0\1", None], None),
        "unreadable_hash": ([b"\xff" * 4] * 4, pyarrow.binary(4)),
        "unreadable_map": ([[("a", 1)]] * 4, pyarrow.map_(pyarrow.string(), pyarrow.int8())),
    }
    return pyarrow.table({name: pyarrow.array(cells, kind) for name, (cells, kind) in columns.items()})


def write_parquet_files(directory: Path) -> Iterator[Fixture]:
    variants: dict[str, Json] = {
        "default": {},
        "integer-decimals": {"store_decimal_as_integer": True, "write_page_checksum": True, "compression": "zstd"},
        "int96": {"use_deprecated_int96_timestamps": True, "data_page_version": "2.0", "row_group_size": 3},
    }
    for name, options in variants.items():
        path = directory / f"{name}.parquet"
        pyarrow.parquet.write_table(build_parquet_table(), path, store_schema=False, write_statistics=False, **options)
        yield path, "pyarrow", read_with_pyarrow(path)


def main() -> None:
    directory = HERE / "generated"
    groups: dict[tuple[str, str], Json] = {}
    directory.mkdir(exist_ok=True)
    for write_files in [write_sav_files, write_dta_files, write_parquet_files]:
        for path, reader, columns in write_files(directory):
            group = groups.setdefault(
                (reader, json.dumps(columns)), {"files": [], "reader": reader, "columns": columns}
            )
            group["files"].append(path.name)
    lines = [json.dumps(group, ensure_ascii=False) for group in groups.values()]
    (HERE / "expected.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
