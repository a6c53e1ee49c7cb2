"""Recording a run in a grid world, against a plain loop that records nothing."""

import random
from functools import partial

from tests.benchmarks.measuring import Result, medians
from tests.support import run
from tests.worlds import Textbook

EPISODES = 500
WORLDS = (("q-learning", "maze"), ("q-learning", "cliff"), ("policy-gradient", "maze"))


def rivals(name, dataset, seed):
    """The loop draws from Python's own generator, so it plays other episodes, of about the same length."""
    world = Textbook(dataset)
    plain = world.q_learning if name == "q-learning" else world.reinforce
    ours = partial(run, name, dataset, episodes=EPISODES, seed=seed)
    return ours, lambda: plain([random.Random(seed).random] * EPISODES)


def measure(seed):
    for name, dataset in WORLDS:
        ours, theirs = medians(*rivals(name, dataset, seed))
        yield Result(f"Engine: {name}, {dataset}", ours / theirs, "×", 10, f"{ours:.3g} ms against {theirs:.3g}")
