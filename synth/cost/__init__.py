"""The one model of how likely a program is. Its weights are data, in `weights.json`.

A *description length* is minus the logarithm of a probability, in nats. A *cost* is the same on the
scale of a library's lines. A *feature* is a named amount, such as the share of inputs on which a
program fails; its weight turns it into a cost.
"""
