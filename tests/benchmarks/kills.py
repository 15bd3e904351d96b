"""Kill `play` at random moments: python tests/benchmarks/kills.py [KILLS]"""

import random
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.kills import kill_once, narrate
from support.server import serve

if __name__ == "__main__":
    kills, chance = int(sys.argv[1]) if sys.argv[1:] else 200, random.Random()
    with tempfile.TemporaryDirectory() as folder, serve(narrate) as server:
        games = (Path(folder, f"{n // 5}.jsonl") for n in range(kills))
        shown = sum(kill_once(game, server.url, chance) for game in games)
    print(f"{kills} kills: all {shown:,} roll lines and sentences shown were saved, and verified.")
