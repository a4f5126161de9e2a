"""How much each signal counts. `training/fit_answers.py` prints these."""

WEIGHTS = {
    "cover": 3.5,
    "own_cover": 0.5,
    "least": 2.0,
    "whole": 1.1,
    "missing": -0.9,
    "echo": -0.2,
    "covered": 1.2,
    "cosine": 1.3,
    "context": 2.1,
    "found": 1.0,
    "fact": 1.2,
    "worded": 1.0,
    "users": 2.0,
    "lasting": 1.3,
    "unreal": -1.4,
    "of_others": -1.8,
    "standing": 1.8,
    "kind": 1.4,
    "relation": 0.9,
    "to_you": -1.3,
    "defines": 2.8,
    "role": 0.7,
    "shape": 0.1,
    "outdated": -4.9,
    "former": 3.7,
    "date": 0.4,
}
LEAST_SCORE = 8.3
"""Below this, nothing is given as the answer."""
