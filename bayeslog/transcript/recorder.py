"""Saves a session as a script that replays.

A Recorder is a Toplevel, so a front end needs no code for recording: it just calls `ask`.
"""

from bayeslog.toplevel.toplevel import Toplevel


class Recorder(Toplevel):
    pass
