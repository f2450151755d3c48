import importlib.util
import traceback
import unittest

import hedge


class Hedge(unittest.TestCase):
    def test_height(self):
        self.assertEqual(hedge.height("lime", 3), 73)

    def test_what_is_compiled(self):
        self.assertEqual([module.__spec__.origin[-3:] for module in (hedge, hedge.growth, hedge.plain)], [".so", ".so", ".py"])

    def test_pleach_is_absent(self):
        self.assertIsNone(importlib.util.find_spec("pleach"))

    def test_tracebacks_quote_the_source(self):
        try:
            hedge.height("oak", 1)
        except ValueError:
            shown = traceback.format_exc()
        self.assertIn("raise ValueError(species)", shown)
