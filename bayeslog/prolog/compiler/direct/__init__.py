"""Goals without side effects as plain Python functions, which the machine calls in one step.

Such a function takes the arguments that are given, and hands back those for which its caller had
only a new variable. That saves the variables, the steps and the choice points. It gives up if it
needs too much of Python's stack, or meets anything else that it was not written for. As it has had
no effects, the machine can then run the goal again from the start.
"""
