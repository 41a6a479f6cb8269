"""The gtest-ctx tool, as pip installs it."""

from pathlib import Path

SHARE = Path(__file__).parent / "share" / "gtest_ctx"
"""The folder that holds docs/, examples/ and scenarios/."""
