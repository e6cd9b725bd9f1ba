"""Files past 4 GiB, which are sparse here, and work that takes long."""

import os
import pty
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import WEFT, CommandTest, files, ints

GIB = 1 << 30


class Large(CommandTest):
    def test_displacements_past_4_gib(self) -> None:
        Path("packed").write_bytes(ints(1, 2, 3))
        far = f"'hvector(3, 1, {3 * GIB}, int)' --base {5 * GIB}"
        self.succeeds(f"unpack {far} -i packed -o memory")
        with open("memory", "rb") as memory:
            memory.seek(11 * GIB - 4)
            self.assertEqual(memory.read(), ints(0, 3))
        self.succeeds(f"pack {far} -i memory -o again")
        self.assertEqual(Path("again").read_bytes(), ints(1, 2, 3))

        stream = f"byte --count {11 * GIB} --range {8 * GIB - 4}:{8 * GIB + 4}"
        self.succeeds(f"pack {stream} -i memory -o again")
        self.assertEqual(Path("again").read_bytes(), ints(0, 2))

    def test_progress_on_a_terminal_only(self) -> None:
        self.assertEqual(self.slow_pack(subprocess.PIPE), b"")
        reader, terminal = pty.openpty()
        self.slow_pack(terminal)
        os.close(terminal)
        self.assertRegex(os.read(reader, 4096), rb"\rpacking +\d+% of 32\.0 MiB")
        os.close(reader)

    def slow_pack(self, errors: int) -> bytes:
        """The pack waits for the reader of its pipe, so it is long on any machine."""
        size = 32 << 20
        Path("memory").write_bytes(bytes(size))
        command = [WEFT, "pack", "byte", "--count", str(size), "-i", "memory", "-o", "-"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process:
            assert process.stdout is not None
            first = os.read(process.stdout.fileno(), 1)
            time.sleep(0.4)
            rest, messages = process.communicate()
        self.assertEqual((process.returncode, len(first + rest)), (0, size))
        return messages

    def test_a_signal_leaves_nothing_behind(self) -> None:
        """A limit on file size sends the signal at a known point, in the middle of the output."""
        Path("memory").write_bytes(bytes(8192))
        Path("packed").write_bytes(b"old")
        before = files()

        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        command = [WEFT, "pack", "byte", "--count", "8192", "-i", "memory", "-o", "packed"]
        self.assertEqual(subprocess.run(command, preexec_fn=limit).returncode, -signal.SIGXFSZ)
        self.assertEqual(files(), before)


if __name__ == "__main__":
    unittest.main()
