"""How much each signal counts. `training/fit_answers.py` prints these."""

WEIGHTS = {
    "cover": 3.8,
    "own_cover": 0.3,
    "least": 1.5,
    "whole": 0.3,
    "missing": -0.2,
    "echo": -0.4,
    "covered": 1.6,
    "cosine": 2.3,
    "context": 2.7,
    "found": 1.8,
    "fact": 0.6,
    "worded": 0.2,
    "users": 2.0,
    "lasting": 0.5,
    "unreal": -0.5,
    "of_others": -2.1,
    "standing": 2.0,
    "kind": 1.8,
    "relation": 1.7,
    "to_you": -0.5,
    "defines": 2.8,
    "role": 0.8,
    "shape": 0.7,
    "outdated": -5.1,
    "former": 3.5,
    "date": 0.4,
}
LEAST_SCORE = 8.7
"""Below this, nothing is given as the answer."""
