import pytest

from bayeslog.frontends.transcript.recorder import recording
from bayeslog.session.rendering import print_events
from tests.transcripts import check_transcript


@pytest.fixture
def record(prolog, tmp_path):
    def recorded(*queries, retries=0):
        with recording(prolog.engine, tmp_path / "log.txt") as recorder:
            for query in queries:
                keys = iter(range(retries))
                print_events(
                    recorder.ask(query),
                    prolog.engine.streams.user_output.write,
                    lambda keys=keys: next(keys, None) is not None,
                )
        return (tmp_path / "log.txt").read_text(encoding="utf-8").split("\n\n", 1)[1]

    return recorded


def test_further_answers_and_errors_are_recorded(record):
    text = record(
        "?- between(1, 9, X), write(X)", "(X = a ; fail).", "(X = 1 ; throw(x)).", retries=1
    )
    assert text == (
        "?- between(1, 9, X), write(X).\n1\nX = 1 ;\n2\nX = 2\nYes\n\n"
        "?- (X = a ; fail).\nX = a ;\nNo\n\n"
        "?- (X = 1 ; throw(x)).\nX = 1 ;\nError: nothing caught the exception x\n"
    )
    assert check_transcript(text) == []


def test_an_interrupted_query_is_not_replayed(prolog, record):
    class Keyboard:
        def readline(self):
            raise KeyboardInterrupt

    with prolog.engine.streams.redirect(stdin=Keyboard()):
        text = record("read(_),\nfail.", "true.")
    assert text.startswith("% ?- read(_),\n%    fail.\n")
    assert check_transcript(text) == []
