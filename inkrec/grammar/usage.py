"""Which of a grammar's rules can take part in a parse."""

from collections.abc import Collection

from inkrec.grammar.rules import Grammar


def restricted(grammar: Grammar, starts: Collection[str]) -> Grammar:
    """With these start names, and only the rules that they lead to."""
    reached: set[str] = set()
    fresh = set(starts)
    while fresh:
        reached |= fresh
        fresh = {part.kind for rule in grammar.rules if rule.name in fresh for part in rule.parts} - reached
    rules = tuple(rule for rule in grammar.rules if rule.name in reached)
    return Grammar(frozenset(starts), grammar.terminals, rules, grammar.relations)


def buildable(grammar: Grammar) -> set[str]:
    """The names that some ink could be read as: the rest have only rules that never bottom out in terminals."""
    built: set[str] = set()
    fresh = set(grammar.terminals)
    while fresh:
        built |= fresh
        fresh = {rule.name for rule in grammar.rules if all(part.kind in built for part in rule.parts)} - built
    return built
