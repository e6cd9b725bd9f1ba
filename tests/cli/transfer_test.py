"""pack and unpack."""

import os
import struct
import unittest
from pathlib import Path

from harness import CommandTest, ints

ODD = "'vector(3, 1, 2, int)'"
MEMORY, PACKED, NEW = Path("memory"), Path("packed"), Path("new")


class Transfer(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        MEMORY.write_bytes(ints(*range(10)))
        PACKED.write_bytes(ints(-1, -2, -3))


class Pack(Transfer):
    def packs(self, arguments: str) -> bytes:
        self.assertEqual(self.succeeds(f"pack {arguments} -i memory -o packed"), "")
        return PACKED.read_bytes()

    def test_options(self) -> None:
        self.assertEqual(self.packs(f"{ODD} --count 2"), ints(0, 2, 4, 5, 7, 9))
        self.assertEqual(self.packs(f"{ODD} --range 3:9"), ints(0, 2, 4)[3:9])
        self.assertEqual(self.packs(f"{ODD} --external32"), struct.pack(">3i", 0, 2, 4))
        self.assertEqual(self.packs(f"{ODD} --external32 --range 7:11"), b"\2\0\0\0")
        self.assertEqual(self.packs("'vector(3, 1, -2, int)' --base 20"), ints(5, 3, 1))
        self.assertEqual(self.packs("'hindexed([1], [4100], int)' --base -4096"), ints(1))
        self.assertEqual(self.packs("'hindexed([1], [4104], int)' --base -0x1000"), ints(2))

    def test_only_the_data_has_to_lie_in_memory(self) -> None:
        self.assertEqual(self.packs("'resized(int, -100, 1000)' --base 36"), ints(9))

    def test_nothing_to_pack(self) -> None:
        MEMORY.write_bytes(b"")
        self.assertEqual(self.packs("int --count 0 --base 8"), b"")
        self.assertEqual(self.packs("'contiguous(0, int)'"), b"")

    def test_replacing_keeps_a_link_and_the_mode(self) -> None:
        PACKED.chmod(0o640)
        os.symlink("packed", "link")
        os.symlink("new", "dangling")
        self.succeeds("pack int --base 4 -i memory -o link")
        self.succeeds("pack int --base 8 -i memory -o dangling")
        self.assertEqual((PACKED.read_bytes(), NEW.read_bytes()), (ints(1), ints(2)))
        self.assertEqual(PACKED.stat().st_mode & 0o777, 0o640)
        self.assertEqual(NEW.stat().st_mode, MEMORY.stat().st_mode)

    def test_to_standard_output(self) -> None:
        self.assertEqual(self.run_weft(f"pack {ODD} -i memory -o -", 0).stdout, ints(0, 2, 4))

    def test_refusals(self) -> None:
        for output in ("packed", "new"):
            files = f"-i memory -o {output}"
            self.refuses(f"pack int --count 11 {files}", "'memory'", "40", "44")
            self.refuses(f"pack 'vector(3, 1, -2, int)' {files}", "-16", "--base 16")
            self.refuses(f"pack int --base -1 {files}", "--base -1")
            self.refuses(f"pack int --base 9223372036854775807 {files}", "64 bits")
            self.refuses(f"pack int --range 0:5 {files}", "0:5", "0:4")
            self.refuses(f"pack int --range 3:2 {files}", "3:2")
            self.refuses(f"pack 'hvector(1000000000000000, 1, 0, int)' {files}", "disk")
        self.refuses("pack int -i absent -o packed", "'absent'")
        self.refuses("pack int -i . -o packed", "regular file")
        self.refuses("pack int -i memory -o .", "directory")
        self.refuses("pack int -i memory -o absent/packed", "absent/packed")

    def test_a_value_that_does_not_fit_late_in_a_long_file(self) -> None:
        count = 3_000_000
        MEMORY.write_bytes(bytes(8 * count) + struct.pack("q", 1 << 40))
        line = f"pack long --count {count + 1} --external32 -i memory -o packed"
        self.refuses(line, str(count), str(1 << 40))


class Unpack(Transfer):
    def unpacks(self, arguments: str) -> bytes:
        self.assertEqual(self.succeeds(f"unpack {arguments} -i packed -o memory"), "")
        return MEMORY.read_bytes()

    def test_in_place(self) -> None:
        os.link(MEMORY, "twin")
        self.assertEqual(self.unpacks(f"{ODD} --base 4"), ints(0, -1, 2, -2, 4, -3, 6, 7, 8, 9))
        self.assertEqual(Path("twin").read_bytes(), MEMORY.read_bytes())

    def test_creates_memory_up_to_the_last_data_byte(self) -> None:
        self.succeeds("unpack 'resized(int, 0, 8)' --count 3 --base 4 -i packed -o new")
        self.assertEqual(NEW.read_bytes(), ints(0, -1, 0, -2, 0, -3))

    def test_ranges_in_any_order(self) -> None:
        streams = {"": ints(7, 8, 9), "--external32": struct.pack(">3i", 7, 8, 9)}
        for flag, stream in streams.items():
            for first, end in [(7, 12), (0, 1), (1, 7), (5, 5)]:
                PACKED.write_bytes(stream[first:end])
                self.succeeds(f"unpack {ODD} {flag} --range {first}:{end} -i packed -o new")
            self.assertEqual(NEW.read_bytes(), ints(7, 0, 8, 0, 9))
            NEW.unlink()

    def test_op(self) -> None:
        self.assertEqual(self.unpacks(f"{ODD} --op MPI_SUM")[:24], ints(-1, 1, 0, 3, 1, 5))
        PACKED.write_bytes(struct.pack(">2i", 7, -7))
        result = self.unpacks(f"{ODD} --op max --external32 --range 4:12")
        self.assertEqual(result[:24], ints(-1, 1, 7, 3, 1, 5))

    def test_values_that_straddle_chunks(self) -> None:
        count = 1_500_000
        MEMORY.write_bytes(struct.pack("hxxi", 5, 1) * count)
        PACKED.write_bytes(struct.pack(">hi", 3, 2) * count)
        result = self.unpacks(f"short_int --count {count} --op minloc --external32")
        self.assertTrue(result == struct.pack("hxxi", 3, 2) * count)

    def test_refusals(self) -> None:
        for output in ("memory", "new"):
            files = f"-i packed -o {output}"
            self.refuses(f"unpack int --count 4 {files}", "too small", "12", "16")
            self.refuses(f"unpack int {files}", "too large", "--count 3")
            self.refuses(f"unpack {ODD} --range 0:4 {files}", "too large", "--range 0:4")
            self.refuses(f"unpack {ODD} --op plus {files}", "'plus'", "sum")
            self.refuses(f"unpack float --count 3 --op band {files}", "band", "float")
            self.refuses(f"unpack double --count 2 --op sum --range 0:12 {files}", "12")
            self.refuses(f"unpack double --count 2 --op sum --range 4:16 {files}", "4")
        self.refuses("unpack 'vector(3, 1, 5, int)' -i packed -o memory", "'memory'", "44")

    def test_a_long_range_that_ends_inside_a_value(self) -> None:
        size = 20_000_001
        MEMORY.write_bytes(bytes(24_000_000))
        PACKED.write_bytes(b"\1" * size)
        line = f"unpack int --count 6000000 --op sum --range 0:{size} -i packed -o memory"
        self.refuses(line, str(size))


class SameFile(Transfer):
    def test_under_any_name(self) -> None:
        os.link(MEMORY, "hard")
        os.symlink(MEMORY, "soft")
        for command in ("pack", "unpack"):
            for name in ("memory", "./memory", "hard", "soft"):
                self.refuses(f"{command} int --count 10 -i memory -o {name}", "same file")


if __name__ == "__main__":
    unittest.main()
