"""Runs the command that $WEFT names, in a folder that each test has to itself."""

import os
import shlex
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

WEFT = os.path.abspath(os.environ["WEFT"])


def ints(*values: int) -> bytes:
    return struct.pack(f"{len(values)}i", *values)


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def run_weft(self, line: str, status: int) -> subprocess.CompletedProcess[bytes]:
        result = subprocess.run([WEFT, *shlex.split(line)], capture_output=True, input=b"")
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def succeeds(self, line: str) -> str:
        result = self.run_weft(line, 0)
        self.assertEqual(result.stderr, b"")
        return result.stdout.decode()

    def refuses(self, line: str, *words: str, status: int = 1) -> None:
        """The error holds `words`, and no file has changed, come or gone."""
        before = files()
        result = self.run_weft(line, status)
        self.assertEqual(result.stdout, b"")
        for word in words:
            self.assertIn(word, result.stderr.decode())
        self.assertTrue(files() == before, "a file changed")


def files() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
