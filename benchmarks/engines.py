"""Running exports where users run them. Each engine takes all its jobs at once.

A job is an export, the names of its columns, and rows of cells. Its result is a value for each
row, with None where the export failed.
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import frozen

from synth.export.short import Export

Results = list[list[str | None]]


@frozen
class Job:
    export: Export
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception:
        return None


def python(jobs: Sequence[Job]) -> Results:
    results = []
    for job in jobs:
        namespace: dict[str, Any] = {}
        exec(job.export.to_python(), namespace)
        results.append([attempt(namespace["f"], *cells) for cells in job.rows])
    return results


def _query(job: Job, dialect: str, rows: Sequence[Sequence[str]]) -> str:
    from sqlglot import exp

    def cell(text: str) -> exp.Expr:
        return exp.Literal.string(text) if text else exp.cast(exp.null(), "TEXT")

    names = [exp.to_identifier(name, quoted=True) for name in ["row number", *job.columns]]
    values = exp.values([(at, *map(cell, cells)) for at, cells in enumerate(rows)], "cells", names)
    source = exp.select("*").from_(values).sql(dialect)
    return f"SELECT {job.export.to_sql(dialect)} FROM ({source}) t ORDER BY {names[0].sql(dialect)}"


def _selected(jobs: Sequence[Job], dialect: str, run: Callable[[str], Any]) -> Results:
    """An error on one row spoils the query, so then each row is tried alone."""

    def values(job: Job, rows: Sequence[Sequence[str]]) -> list[str | None]:
        try:
            return [row[0] for row in run(_query(job, dialect, rows))]
        except Exception:
            if len(rows) == 1:
                return [None]
            return values(job, rows[: len(rows) // 2]) + values(job, rows[len(rows) // 2 :])

    return [values(job, job.rows) for job in jobs]


def duckdb(jobs: Sequence[Job]) -> Results:
    import duckdb

    with duckdb.connect(config={"threads": 1}) as connection:
        return _selected(jobs, "duckdb", lambda query: connection.execute(query).fetchall())


def postgres_programs() -> Path | None:
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


@contextmanager
def _private_server() -> Iterator[str]:
    """The folder of its Unix socket. PostgreSQL refuses to run as root."""
    programs, user = postgres_programs(), "nobody" if os.geteuid() == 0 else None
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program: str, *arguments: str) -> None:
            command = [f"{programs}/{program}", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        run("initdb", "--no-sync", "--username=tester", "--encoding=UTF8", "--locale=C.UTF-8")
        options = f"-c listen_addresses='' -c unix_socket_directories={folder} -c timezone=UTC"
        run("pg_ctl", "start", "--log", f"{folder}/log", "-o", options)
        try:
            yield folder
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def postgres(jobs: Sequence[Job]) -> Results:
    import psycopg

    with (
        _private_server() as folder,
        psycopg.connect(host=folder, user="tester", dbname="postgres", autocommit=True) as server,
    ):
        return _selected(jobs, "postgres", lambda query: server.execute(query.encode()).fetchall())


def spark(jobs: Sequence[Job]) -> Results:
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.master("local[1]")
    settings = {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1", "ui.enabled": False}
    settings |= {"sql.session.timeZone": "UTC", "sql.shuffle.partitions": 1}
    with builder.config(map={f"spark.{key}": settings[key] for key in settings}).getOrCreate() as s:
        return _selected(jobs, "spark", lambda query: s.sql(query).collect())


def excel(jobs: Sequence[Job]) -> Results:
    """Recalculated by LibreOffice."""
    import openpyxl
    from openpyxl.utils import get_column_letter

    book, number = openpyxl.Workbook(), 0
    for job in jobs:
        for cells in job.rows:
            number += 1
            for at, text in enumerate(cells, 2):
                cell = book.active.cell(number, at, text or None)
                cell.data_type = "s" if isinstance(text, str) else cell.data_type
            names = [f"{get_column_letter(at + 2)}{number}" for at in range(len(cells))]
            book.active.cell(number, 1, attempt(job.export.to_excel, names) or "=NA()")
    with TemporaryDirectory() as folder:
        book.save(f"{folder}/formulas.xlsx")
        command = ["soffice", f"-env:UserInstallation=file://{folder}/profile", "--headless"]
        command += ["--convert-to", "xlsx", "--outdir", f"{folder}/out", f"{folder}/formulas.xlsx"]
        subprocess.run(command, check=True, capture_output=True, timeout=600)
        sheet = openpyxl.load_workbook(f"{folder}/out/formulas.xlsx", data_only=True).active
    cells = (None if cell.data_type == "e" else cell.value or "" for cell in sheet["A"])
    return [[next(cells) for _ in job.rows] for job in jobs]


ENGINES = {each.__name__: each for each in (python, duckdb, postgres, spark, excel)}
