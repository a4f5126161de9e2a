"""How questions are worded."""

import re

UNMARKED_QUESTION = re.compile(
    r"(?:(?:so|and|but) )?(?:what(?! an? )|whats|hows?|where|why|who"
    r"|(?:do|did|are|r|have|can|would|will|should) (?:you|u|i))\b[^.!]*$"
)
"""At the start of a lower-case line that has no question mark."""
ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date)\b", re.IGNORECASE)
OPENS_A_QUESTION = re.compile(
    r"\W*(?:\w+ ){0,2}?(?:what|which|who|whose|where|when|why|how)\b"
    r"|\W*(?:do|does|did|is|are|was|were|has|have|had|can|could|will|would|should)(?:n['’]t)? \S+ \w.*\?",
    re.IGNORECASE,
)
"""At the start of a query."""
