"""How questions are worded."""

import re

UNMARKED_QUESTION = re.compile(
    r"(?:(?:so|and|but) )?(?:what(?! an? )|whats|hows?|where|why|who"
    r"|(?:do|did|are|r|have|can|would|will|should) (?:you|u|i))\b[^.!]*$"
)
"""At the start of a lower-case line that has no question mark."""
ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date)\b", re.IGNORECASE)
