"""The signals of the ranking and their weights. A passage's score is the weighted sum.

Each signal runs from about 0 to 1. `ranking.py` measures them, and `training/fit_search.py` fits the weights.
A turn is a burst of messages by one speaker, and a stretch is a conversation up to a long silence.
"""

WEIGHTS = {
    # How well the query matches by keyword (BM25)...
    "words": 0.44,  # the passage itself
    "question_words": 0.46,  # the question that its turn answers
    "around_words": 0.1,  # the best of the turns from two before to one after
    # ...and by vector, as a share of the best match.
    "meaning": 1.62,
    "question_meaning": 0.6,
    "around_meaning": 0.89,
    "earlier_meaning": 0.22,  # the turn before last, which is usually the same speaker's
    "short_reply": 0.79,  # the message before it, the more so the shorter this one is
    "cosine": 1.13,  # the passage itself, whatever the others do
    # The facts that cite it, with the questions that they answer.
    "fact_meaning": 1.0,
    "fact_words": 0.6,
    "fact_gain": 1.09,  # how much closer the fact comes than the passage does
    # How much of the query is there. A share counts rare words for more.
    "akin_before": 2.12,  # its words, or words akin to them, in the passage and the three before
    "akin_nearby": 0.54,  # within eight passages
    "first_mention": 0.35,  # in this turn, and in none of the eight before
    # Words count for more in a query that has several rare ones, that asks when, or that is no question.
    "precise_words": 0.61,
    "precise_nearby_share": 1.27,  # within four turns
    "when_words": 0.59,
    "when_nearby_share": 0.81,
    "typed_words": 1.61,
    "every_word": 2.45,  # it is no question, and all of its words are in the passage
    # Who and when the query asks about.
    "speaker": 1.41,  # said by someone it names, or about them in their absence; "I" and "my" name the persona
    "first_named": 1.02,  # the same, for the first person it names
    "speaks_of_self": 0.74,  # and they say "I" or "my"
    "date": 2.25,  # said in a period that it names
    "soon_after_date": 1.03,  # or in the days after
    "tells_when": 1.12,  # it asks when, and the passage has a word of time
    # How it stands to the other good matches.
    "like_the_best": 0.75,  # its vector is close to those of the first ten
    "leads_up": 0.44,  # they follow it in its stretch
    "repeats": -0.79,  # it says what the passages just before it said
    # What kind of passage this is.
    "length": 0.35,
    "share_of_turn": 0.48,  # the main message of a burst
    "vague_about_self": 0.38,  # it says "I" or "my", and the query has few rare words
    "tells_time": 0.28,
    "has_number": 0.64,
    "opens": 0.24,  # news comes early in a stretch
    "asks": -0.58,
    "only_asks": -0.8,  # and does not say "I" or "my"
}
