"""An invented chat on which a model is tried, and what a good reading of it finds."""

PERSONA, FRIEND = "Wren Fable", "Tam Example"
LINES = (
    (FRIEND, "long time! are you still in Port Nowhere?"),
    (PERSONA, "no, I moved to Nettlewick in 2021 and I have lived here ever since"),
    (FRIEND, "and what do you do for work these days?"),
    (PERSONA, "I work as a baker at the Crooked Loaf"),
    (FRIEND, "nice. I'm a dentist now, nine to five"),
    (PERSONA, "one more early shift and I'm running off to be an astronaut lol"),
    (FRIEND, "ha! how is the family?"),
    (PERSONA, "all well. my sister Juniper teaches maths now"),
    (FRIEND, "did you ever get that dog?"),
    (PERSONA, "yes! I have a greyhound called Biscuit"),
    (FRIEND, "and the music?"),
    (PERSONA, "I have played the cello since I was ten and I still practise most nights"),
)
EXPECTED = {
    "lives in Nettlewick": "nettlewick",
    "is a baker": "baker|crooked loaf",
    "has a sister, Juniper": "juniper",
    "has a greyhound, Biscuit": "biscuit",
    "plays the cello": "cell(?:o|ist)",
}
"""Each with a pattern that any wording of it holds."""
TRAPS = {"that is the friend's job": r"^(?!.*\bTam\b).*dentist", "that was a joke": "^(?!.*jok).*astronaut"}
