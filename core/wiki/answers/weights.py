"""How much each signal counts. `training/fit_answers.py` prints these."""

WEIGHTS = {
    "cover": 3.9,
    "own_cover": 0.3,
    "least": 0.8,
    "missing": -0.6,
    "echo": -0.4,
    "covered": 1.8,
    "cosine": 1.7,
    "context": 2.8,
    "found": 1.8,
    "fact": 0.1,
    "worded": 0.8,
    "users": 2.0,
    "lasting": 1.0,
    "unreal": -0.8,
    "of_others": -2.1,
    "standing": 2.5,
    "kind": 1.8,
    "relation": 1.7,
    "to_you": -0.5,
    "defines": 3.0,
    "role": 1.0,
    "shape": 1.0,
    "outdated": -5.1,
    "former": 3.8,
    "date": 0.5,
}
LEAST_SCORE = 8.3
"""Below this, nothing is given as the answer."""
MATCH_WEIGHTS = {"match": 0.9, "whole": -0.9, "constant": 2.2}
"""What is added to a score once the matcher has read the candidate."""
