from bayeslog.prolog.machine.left_out import advice_on_lack


def test_nothing_that_the_library_has_is_said_to_be_lacking(prolog):
    exported = prolog.engine.database.source.exported()
    assert [key for key in exported if advice_on_lack(*key)] == []
