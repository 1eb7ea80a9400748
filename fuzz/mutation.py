"""The mutator that the fuzzers share."""

import random
import re

import atheris

TOKEN = re.compile(rb'"[^"<>]*"|\[[^][]*\]|\{[^{}]*\}|<[^<>]*/>|-?[\d.]+|\w+')
VALUES = rb'null true [] {} [[]] [{}] "" "#" "#a" "\ud800" 0 -1 1e15 1e308 1e-320 NaN 99999999999 ? * ,'.split()


def mutate(data, max_size, seed):
    """Random bytes seldom get past a parser, so most mutations replace a whole token."""
    rng = random.Random(seed)
    tokens = list(TOKEN.finditer(data))
    if not tokens or rng.random() < 0.25:
        return atheris.Mutate(data, max_size)
    old = rng.choice(tokens)
    new = rng.choice([rng.choice(VALUES), b'"%s"' % rng.choice(VALUES), rng.choice(tokens)[0], old[0] * 2, b""])
    return (data[: old.start()] + new + data[old.end() :])[:max_size]
