"""Run Likeness with weights from another folder, to score a chat that was left out of their fit.

python training/fit.py --chats CHATS --leave-out NAME --only english --output WEIGHTS
python training/leave_one_out.py WEIGHTS wiki build

With weights that `score_topics.py --keep` wrote, put `--topics` before their folder.
"""

import sys
from pathlib import Path

from likeness.cli.main import main
from likeness.core.facts.selector import judging
from likeness.core.topics import judge

if sys.argv[1] == "--topics":
    judge.WEIGHTS = Path(sys.argv[2])
    del sys.argv[1:3]
else:
    judging.WEIGHTS = Path(sys.argv.pop(1))
main()
