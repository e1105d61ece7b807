#!/usr/bin/env python3
"""Saves clean.csv again with other libraries. Needs pandas, pyarrow, pyreadstat, openpyxl, odfpy and xlwt."""

import datetime
import decimal
import zipfile
from pathlib import Path

import pandas
import pyarrow
import pyarrow.parquet
import pyreadstat
import xlwt

HERE = Path(__file__).parent
REGIONS = {1: "Goiás", 2: "Paraná", 3: "São Paulo"}
WHEN = datetime.date(2026, 3, 1)


def write_workbooks(survey: pandas.DataFrame) -> None:
    survey.to_excel(HERE / "open-document.ods", index=False, engine="odf")
    old = xlwt.Workbook()
    sheet = old.add_sheet("Survey")
    for row, cells in enumerate([list(survey), *survey.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            if not pandas.isna(cell):
                sheet.write(row, column, cell)
    old.save(HERE / "excel-97.xls")
    questions = pandas.DataFrame([["Start Date", *(f"How about {name}?" for name in survey)]])
    dated = survey.copy()
    dated.insert(0, "StartDate", WHEN)
    with pandas.ExcelWriter(HERE / "qualtrics.xlsx") as book:
        pandas.DataFrame({"item": ["x1", "x2"], "wording": ["a", "b"]}).to_excel(book, sheet_name="Notes", index=False)
        pandas.concat([questions.set_axis(dated.columns, axis=1), dated]).to_excel(book, sheet_name="Data", index=False)
    with pandas.ExcelWriter(HERE / "two-sheets.xlsx") as book:
        survey[:30].to_excel(book, sheet_name="Pilot", index=False)
        survey.to_excel(book, sheet_name="Main", index=False)
    with zipfile.ZipFile(HERE / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(HERE / "clean.csv", "Survey.csv")


def write_statistical_package_files(survey: pandas.DataFrame) -> None:
    coded = survey.assign(região=survey["região"].map({name: code for code, name in REGIONS.items()}), when=WHEN)
    pyreadstat.write_sav(
        coded.fillna({"x2": 98, "N1": 99, "N2": 97, "N3": 99}),
        str(HERE / "compressed.zsav"),
        compress=True,
        variable_value_labels={"região": dict(REGIONS), "N1": {1: "Never", 6: "Always", 99: "Refused"}},
        missing_ranges={name: [{"lo": 97, "hi": 99}] for name in ["x2", "N1", "N2", "N3"]},
    )
    lettered = coded.drop(columns="when").astype({"x2": object}).fillna({"x2": "a"})
    pyreadstat.write_dta(
        lettered,
        str(HERE / "lettered.dta"),
        variable_value_labels={"região": dict(REGIONS)},
        missing_user_values={"x2": ["a"]},
    )
    singles = survey.astype({"x1": "float32", "x3": "float32"}).assign(when=pandas.Timestamp(WHEN))
    singles.to_stata(HERE / "long-texts.dta", write_index=False, version=118, convert_strl=["região"])
    singles = singles.rename(columns={"região": "regiao"})
    singles.to_stata(HERE / "stata-11.dta", write_index=False, version=114, convert_dates={"when": "td"})


def write_misleading_labels() -> None:
    answers = {"x": [1.5, 2.5, 4.5, 3.1], "unsure": [1, 2, 3, 4], "encoded": [2, 3, 1, 1], "sound": [1, 2, 3, 3]}
    frame = pandas.concat([pandas.DataFrame(answers)] * 5)
    rising = {1: "Disagree", 2: "Neutral", 3: "Agree"}
    alphabetical = {1: "Agree", 2: "Disagree", 3: "Neutral"}
    labels = {"unsure": {**rising, 4: "Don't know"}, "encoded": alphabetical, "sound": rising}
    pyreadstat.write_sav(frame, str(HERE / "mislabelled.sav"), variable_value_labels=labels)
    falling = {4 - code: label for code, label in rising.items()}
    second = frame.assign(sound=4 - frame["sound"])
    pyreadstat.write_sav(second, str(HERE / "relabelled.sav"), variable_value_labels={"sound": falling})


def write_typed_parquet(survey: pandas.DataFrame) -> None:
    typed = survey.astype({"x1": "float32", "N1": "Int8", "N2": "UInt16", "região": "category"})
    typed["x3"] = [None if pandas.isna(value) else decimal.Decimal(f"{value:.2f}") for value in survey["x3"]]
    table = pyarrow.Table.from_pandas(typed.assign(when=WHEN, agreed=True, tags=[[1, 2]] * len(typed)))
    pyarrow.parquet.write_table(table, HERE / "typed.parquet", compression="zstd", row_group_size=50)


if __name__ == "__main__":
    clean = pandas.read_csv(HERE / "clean.csv", dtype={"id": str})
    write_workbooks(clean)
    write_statistical_package_files(clean)
    write_typed_parquet(clean)
    write_misleading_labels()
