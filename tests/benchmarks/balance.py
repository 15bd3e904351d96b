"""How often each shipped scenario is won from the menu: `python tests/benchmarks/balance.py`."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.plans import SENSIBLE, leads
from support.walking import Walker

RANDOM = "at random"
_leads = cache(leads)


def one_game(name, lead, plan, seed):
    walker = Walker(_leads(name)[lead], seed)
    walker.wander() if plan == RANDOM else walker.follow(SENSIBLE[name][plan])
    return walker.ending, walker.turns, walker.won_first_fight


def row(pool, name, lead, plan, games):
    played = pool.map(partial(one_game, name, lead, plan), range(games), chunksize=10)
    endings, turns, fights = zip(*played, strict=True)
    wins = sum(bool(one) and one.result == "win" for one in endings)
    fought = [won for won in fights if won is not None]
    first = f"{sum(fought) / len(fought):.0%} of {len(fought)}" if fought else "-"
    titles = Counter(one.title if one else "UNFINISHED" for one in endings).most_common()
    seen = ", ".join(f"{title} {count}" for title, count in titles)
    return f"  {plan:20} {wins / games:4.0%} {median(turns):6.0f}  {first:12} {seen}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each row")
    parser.add_argument("--scenario", choices=SENSIBLE, help="only this one")
    parser.add_argument("--heroes", action="store_true", help="also under three other leads")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for name in [options.scenario] if options.scenario else SENSIBLE:
            for lead in list(_leads(name))[: None if options.heroes else 1]:
                print(f"{name}, {lead}\n  {'plan':20}  won  turns  {'first fight':12} endings")
                for plan in (*SENSIBLE[name], RANDOM):
                    print(row(pool, name, lead, plan, options.games), flush=True)


if __name__ == "__main__":
    main()
