"""Run Likeness with weights from another folder, to score a chat that was left out of their fit.

python training/fit.py --chats CHATS --leave-out NAME --only english --output WEIGHTS
python training/leave_one_out.py WEIGHTS wiki build
"""

import sys
from pathlib import Path

from likeness.cli.main import main
from likeness.core.facts.selector import judging

judging.WEIGHTS = Path(sys.argv.pop(1))
main()
