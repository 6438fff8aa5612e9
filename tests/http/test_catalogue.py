"""The Japanese catalogue against the source."""

import subprocess
import sys
import unittest

import contract

sys.path.insert(0, str(contract.ROOT / "tests/messages"))
import catalogue  # noqa: E402


class Catalogue(unittest.TestCase):
    def test_no_translation_is_missing_stale_or_mismatched(self):
        folders = {str(path.parent.relative_to(contract.ROOT)) for path in catalogue.sources()}
        self.assertLessEqual(folders | {"core/base", "examples"}, set(catalogue.rooms()))
        self.assertEqual([fault for room in catalogue.rooms() for fault in catalogue.faults(room)], [])

    def test_gettext_takes_each_file(self):
        for po in catalogue.LOCALE.glob("*.po"):
            subprocess.run(["msgfmt", "-o", "-", po], check=True, capture_output=True)

    def test_arguments_match_by_position_and_conversion(self):
        wanted = catalogue.arguments_of("%d of '%.40s' at 95%%")
        self.assertEqual(catalogue.arguments_of("%2$.40s %1$d"), wanted)
        for wrong in "%.40s %d", "%d", "%d %s", "%1$d %2$.40s %2$.40s":
            self.assertNotEqual(catalogue.arguments_of(wrong), wanted)
