"""Sheetloom's commands on one database, and a Postgres for them that needs no web app."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adbc_driver_postgresql import dbapi

SIZES = """SELECT relname::text, pg_total_relation_size(oid) FROM pg_class
    WHERE relnamespace = 'sheetloom'::regnamespace AND relkind = 'r' AND relname <> 'file_chunks'"""


@dataclass
class Database:
    binary: str
    database: str

    def settings(self) -> dict[str, str]:
        return {"DATABASE_URL": self.database}

    def run(self, *arguments: str | Path) -> str:
        command, environment = [self.binary, *arguments], os.environ | self.settings()
        done = subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
        return done.stdout

    def measure(self, *command: str | Path) -> tuple[str, float]:
        """A program's output, and its peak memory in megabytes."""
        # A child's peak counts its parent's memory, so a small program starts this one.
        command, environment = ("time", "--format=%M", *command), os.environ | self.settings()
        done = subprocess.run(command, env=environment, check=False, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout, int(done.stderr.split()[-1]) / 1024

    def settle(self) -> None:
        """Writes out what came before, so that it does not count for what is timed next."""
        with self.cursor() as cursor:
            cursor.execute("CHECKPOINT")

    @contextmanager
    def cursor(self) -> Iterator[Any]:
        with dbapi.connect(self.database, autocommit=True) as own, own.cursor() as cursor:
            yield cursor

    def disk(self) -> dict[str, float]:
        """The megabytes of each table but the kept files, with its indexes, after a vacuum."""
        with self.cursor() as cursor:
            cursor.execute("VACUUM sheetloom.event_blocks, sheetloom.replaced_blocks")
            cursor.execute(SIZES)
            return {table: size / 1e6 for table, size in cursor.fetchall()}


@contextmanager
def empty_database(binary: str) -> Iterator[Database]:
    programs = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
    # Postgres refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:

        def control(*arguments: str) -> None:
            command = [str(programs / "pg_ctl"), "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, capture_output=True)

        if user:
            shutil.chown(folder, user)
        control("initdb", "-o", "--username sheetloom --encoding UTF8 --locale C")
        # Loads follow within seconds here, and a vacuum frees nothing that a running analysis sees.
        control("start", "--log", f"{folder}/log", "-o", f"-h '' -k {folder} -c autovacuum=off")
        try:
            yield Database(binary, f"postgresql://sheetloom@localhost/postgres?host={folder}")
        finally:
            control("stop", "--mode", "fast")
