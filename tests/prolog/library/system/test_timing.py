import pytest


def test_time_reports_success_and_failure_and_keeps_every_solution(prolog):
    assert prolog.all("X", "time(member(X, [a, b]))") == "[a,b]"
    assert not prolog.succeeds("time(fail)")
    assert prolog.messages.count(" CPU in ") == 3


@pytest.mark.parametrize("key", ["runtime", "walltime", "real_time"])
def test_a_stopwatch_gives_the_time_since_it_was_last_read(prolog, key):
    assert prolog.succeeds(f"statistics({key}, [A, A]), statistics({key}, [B, D]), D =:= B - A")


def test_an_unknown_statistic_is_an_error(prolog):
    assert prolog.all("X", "statistics(luck, X)") == "domain_error(statistics_key,luck)"


def test_a_time_limit_wakes_a_sleeper(prolog):
    assert prolog.all("E", "catch(call_with_time_limit(0.01, sleep(1000)), E, true)") == (
        "[time_limit_exceeded]"
    )
