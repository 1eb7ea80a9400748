"""The stochastic adjacency grammar: its file format and its parser. Nothing here knows a notation."""
