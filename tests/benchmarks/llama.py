"""Ours and the baseline on real llama.cpp, three against three: `python tests/benchmarks/llama.py`.

SmolLM2-135M can't choose a legal move, so both sides play one scripted fight (player.py), in which
the player attacks and talks by turns, and llama-server does all the work of each request:

1. The real prompt goes to `/completion` in ChatML, tools included. The model's own template would
   drop the tools, and so hide their cost.
2. The model writes exactly as many tokens as the script's answer has up to the first prose: every
   call, and then one word for the baseline but a whole sentence for us. This is timed, and the
   server says how many prompt tokens it processed.
3. What it wrote is thrown away. Off the clock and the count, the script's answer is put into the
   server's cache, as it would be there had the model written it.

Each side has a fresh server with one slot. No grammar is applied, and our own few milliseconds are
left to timings.py. The baseline outgrows the model's 8,192 tokens at once, so the limit is lifted
for both: that spoils the text, which nobody reads, and not the timing. The first turn reads the
whole head, so it is shown apart. Run enough turns for ours to fold, as that is part of its cost.

`--server embedded` uses the build of the same server that Willbound embeds. Try both: a build that
is slow over a long context takes hours here, and flatters us, whose prompts are the shorter.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median

import gguf
import httpx
import tenacity
import xllamacpp

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.baseline import replayed
from benchmarks.cost import tokens
from benchmarks.exchanges import CUE, laid_out, parts, play

from support.small_model import gguf_path

GOAL = 2
FIGURES = {
    "First turn: tokens": lambda turns: turns[0][0],
    "First turn: s": lambda turns: turns[0][1],
    "Later turns: mean tokens": lambda turns: mean(n for n, _ in turns[1:]),
    "Later: mean s": lambda turns: mean(s for _, s in turns[1:]),
    "Later attacks: median s": lambda turns: median(s for _, s in turns[1::2]),
    "Later talk: median s": lambda turns: median(s for _, s in turns[2::2]),
    "All turns: mean tokens": lambda turns: mean(n for n, _ in turns),
    "All: mean s": lambda turns: mean(s for _, s in turns),
}


def _prompt(request):
    return [token for text in (*map(laid_out, parts(request)), CUE) for token in tokens(text)]


def _complete(http, prompt, length):
    asked = {"prompt": prompt, "n_predict": length, "ignore_eos": True, "cache_prompt": True}
    answer = http.post("/completion", json=asked | {"temperature": 0}).raise_for_status()
    timings = answer.json()["timings"]
    if timings["predicted_n"] != length:
        raise RuntimeError(f"The server wrote {timings['predicted_n']} tokens, not {length}.")
    return timings["prompt_n"]


def _turn(http, turn):
    """The prompt tokens processed, and the seconds to the first prose."""
    processed = seconds = 0
    for exchange in turn.exchanges:
        prompt, awaited = _prompt(exchange.request), len(tokens(exchange.awaited))
        began = time.perf_counter()
        processed += _complete(http, prompt, max(awaited, 1))
        seconds += (time.perf_counter() - began) * bool(awaited)
        _complete(http, [*prompt, *tokens(exchange.answer)], 1)
    return processed, seconds


@contextmanager
def _lifted(context):
    """A copy of the model that claims to have been trained on this much."""
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copyfile(gguf_path(), Path(folder, "model.gguf"))
        reader = gguf.GGUFReader(path, "r+")
        reader.fields["llama.context_length"].parts[-1][0] = context
        reader.data.flush()
        yield path


@contextmanager
def _program(model, context, threads):
    program = shutil.which("llama-server") or sys.exit("llama-server is not on PATH.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "--model", model, "--parallel", "1", "--threads", str(threads)]
    command += ["--ctx-size", str(context), "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@contextmanager
def _embedded(model, context, threads):
    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.n_parallel = str(model), context, 1
    params.hostnames, params.verbosity, params.ui = ["127.0.0.1"], 1, False
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    server = xllamacpp.Server(params)
    yield server.listening_address


SERVERS = {"llama-server": _program, "embedded": _embedded}


def measure(name, played, options):
    context = 1024 + max(len(_prompt(one.request)) for turn in played for one in turn.exchanges)
    patiently = tenacity.Retrying(stop=tenacity.stop_after_delay(60), wait=tenacity.wait_fixed(0.2))
    with (
        _lifted(context) as model,
        SERVERS[options.server](model, context, options.threads) as url,
        httpx.Client(base_url=url, timeout=None, trust_env=False) as http,
    ):
        patiently(lambda: http.get("/health").raise_for_status())
        for number, turn in enumerate(played, 1):
            processed, seconds = _turn(http, turn)
            print(f"{name}, turn {number}: {processed:,} tokens, {seconds:.1f} s", file=sys.stderr)
            yield processed, seconds


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--turns", type=int, default=12, help="at least 3")
    parser.add_argument("-t", "--threads", type=int, default=os.cpu_count())
    parser.add_argument("--server", choices=SERVERS, default="llama-server")
    parser.add_argument("--modes", nargs="+", default=["native", "schema"])
    parser.add_argument("--context", type=int, default=8192, help="our budget")
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    if options.turns < 3:
        parser.error("It takes 3 turns to have a first, an attack and a talk.")
    sides = {}
    for mode in options.modes:
        game, played = play(
            "glasshouse", "fight", mode, options.context, options.turns, options.seed
        )
        sides[f"ours, {mode}"] = played
    sides["baseline"] = replayed(game, played)
    timed = {name: list(measure(name, played, options)) for name, played in sides.items()}
    print(f"| Prompt tokens processed, and seconds to the first prose | {' | '.join(timed)} |")
    print("|---|" + "--:|" * len(timed))
    for label, figure in FIGURES.items():
        theirs, digits = figure(timed["baseline"]), int(label.endswith(" s"))
        cells = [
            f"{figure(turns):,.{digits}f}"
            + f" ({theirs / figure(turns):.1f}x)" * (name != "baseline")
            for name, turns in timed.items()
        ]
        print(f"| {label} | {' | '.join(cells)} |")
    print(
        f"\n{options.turns} turns. In brackets, how far ahead of the baseline: the goal is {GOAL}x."
    )


if __name__ == "__main__":
    main()
