"""Words that point to something outside their sentence."""

import re

THIRD_PERSON = frozenset({"he", "he's", "she", "she's", "him", "his", "her", "hers", "himself", "herself"})
SECOND_PERSON = frozenset({"you", "your", "yours", "yourself", "you're", "you've", "you'll", "you'd", "u", "ur", "ya"})
PRONOUNS = THIRD_PERSON | {"it", "it's", "its", "they", "they're", "them", "their", "one", "ones", "these", "those"}
POINTING = PRONOUNS | {"this", "that", "that's", "here", "there", "then", "too", "either", "else", "other", "such"}
DANGLING = re.compile(
    r"""(?ix)^(?:
    (?:it|that|they|he|she)(?:['’]\w+)?|(?:this|these|those)(?!\ (?:morning|week|year|month|summer|evening|days))
    |his|her|their|its|them|then|there(?!['’]s|\ is|\ are|\ was|\ were)|which|such|thus|hence|however|therefore
    |accordingly|otherwise|instead|both|neither|here(?:['’]s)?|hereby|mainly|mostly|not\ only|especially\ (?:with|for)
    |every(?:one|body)|(?:once|twice|\w+\ times)\ a\ \w+[;,.]
    )\b"""
)
"""An opening that leans on what came before. Passages are cut by it, so a change gives their pairs new ids."""
BOUNCES = re.compile(r"(?i)\b(?:what|how) (?:about|bout|abt)\b|\b(?:wbu|hbu)\b|\b(?:and|or|,) (?:you|u)\W*$")
"""A question that only hands back another, which is not there."""
PLAIN_QUESTION = re.compile(
    r"(?i)(?:so,? )?(?:what|where|which|who|how|(?:do|have|are) (?:you|u))\b(?!.*\b(?:my|me|i)\b)"
)
"""It opens as a question does, and is not about the one who asks."""
ABOUT_THE_MOMENT = re.compile(
    r"(?i)\b(?:how (?:are|have|was|were|did|is your (?:day|week|morning|night))|how'?s|did you|were you|up to"
    r"|(?:are you|you) (?!major|study|liv)\w+ing|plans?|planning|yet|now|think|mean|say|said)\b"
)
"""A question about the day, or about what was just said."""
YES_OR_NO = re.compile(r"(?i)\W*(?:ye(?:s|ah?|p)|no|nope|nah|not really|i do|i don'?t)\b")
