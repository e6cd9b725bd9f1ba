"""What `weft bench` reports and refuses. No test depends on how long anything takes."""

import unittest

from harness import CommandTest


class Bench(CommandTest):
    def test_the_standard_layouts(self) -> None:
        report = self.succeeds("bench")
        for row in ("real_parts", "short_column", "dense", "all"):
            self.assertRegex(report, rf"\n{row} +\d")

    def test_one_type(self) -> None:
        report = self.succeeds("bench 'vector(100, 3, -4, float)' --count 2")
        self.assertRegex(report, r"packed bytes +2400\n")
        self.assertRegex(report, r"\npack +\d.*\nunpack +\d")

    def test_data_far_from_displacement_0(self) -> None:
        report = self.succeeds("bench 'hindexed_block(2, [1000000000000], int)'")
        self.assertRegex(report, r"packed bytes +8\n")

    def test_overlapping_entries_are_only_packed(self) -> None:
        report = self.succeeds("bench 'vector(4, 2, 1, int)'")
        self.assertIn("overlap", report)
        self.assertNotIn("\nunpack ", report)

    def test_types_that_cannot_be_timed(self) -> None:
        self.refuses("bench 'vector(1000000000000000, 1, 2, int)'", "too large")
        self.refuses("bench 'vector(1000000000000000, 1, 0, int)'", "too large")
        self.refuses("bench 'hvector(2, 1, 1000000000000000, int)'", "too large")
        self.refuses("bench 'contiguous(0, int)'", "no data")
        self.refuses("bench int --count -1", "count", "-1")
        self.refuses("bench --count 2", "TYPE", status=2)


if __name__ == "__main__":
    unittest.main()
