"""What a message is evidence of."""

from typing import Literal

Hall = Literal["facts", "events", "preferences", "discoveries", "voice"]
