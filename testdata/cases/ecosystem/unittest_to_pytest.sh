# After the pack unittest-to-pytest, pytest gives each test the outcome that it had.
cat >test_outcomes.py <<'EOF'
import os
import unittest
from datetime import datetime, timedelta


def explode():
    raise KeyError("no such key")


class Outcomes(unittest.TestCase):
    def test_comparisons_pass(self):
        eq = self.assertEqual
        eq(1, 1.0)
        self.assertIs(1 < 2, True)
        self.assertNotIn(member=3, container=[1, 2], msg="why")
        self.assertListEqual(sorted({2, 1}), [1, 2])
        self.assertRegex("abc", "b")
        self.assertAlmostEqual(float("inf"), float("inf"))
        self.assertAlmostEqual(1.004, 1, places=2)
        self.assertAlmostEqual(datetime(2020, 1, 1), datetime(2020, 1, 2), delta=timedelta(2))

    def test_precedence_fails(self):
        self.assertEqual(1 or 2, 2)

    def test_places_fail(self):
        self.assertAlmostEqual(1.006, 1, 2)

    def test_relative_closeness_fails(self):
        self.assertAlmostEqual(1e9 + 1, 1e9)

    def test_type_of_container_fails(self):
        pair = (1, 2)
        self.assertListEqual(pair, pair)

    def test_raises_passes(self):
        self.assertRaisesRegex(KeyError, "such", explode)
        with self.assertRaises(KeyError) as caught:
            explode()
        self.assertEqual(caught.exception.args, ("no such key",))

    def test_raising_argument_fails(self):
        self.assertRaises(KeyError, print, explode())

    def test_nothing_raised_fails(self):
        self.assertRaises(KeyError, lambda: None)

    def test_caught_failure_passes(self):
        try:
            self.fail("caught")
        except AssertionError:
            pass

    def test_is_skipped(self):
        self.skipTest("not today")

    @unittest.skipIf(os.name, "a string is true, and no code")
    def test_marked_is_skipped(self):
        self.fail()

    @unittest.expectedFailure
    def test_expected_failure(self):
        self.assertTrue([])

    @unittest.expectedFailure
    def test_unexpected_success_fails(self):
        self.assertFalse([])
EOF
outcomes() { python -m pytest -v --tb=no -p no:cacheprovider | grep '^test_outcomes' | cut -d' ' -f1,2; }
before=$(outcomes) || true
pleach rewrite --rules unittest-to-pytest --write test_outcomes.py
[[ $(grep -c 'self\.assert' test_outcomes.py) == 1 ]] || fail "left: $(grep 'self\.assert' test_outcomes.py)"
after=$(outcomes) || true
[[ $before == *FAILED* && $after == "$before" ]] || fail "$(diff <(echo "$before") <(echo "$after"))"
