import pytest

TEXT = "open(data, read, S)"
BYTES = "open(data, read, S, [type(binary), alias(bytes)])"


@pytest.fixture(autouse=True)
def data(empty_folder):
    (empty_folder / "data").write_bytes(b"ab\ncd")
    return empty_folder / "data"


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        (f"{TEXT}, peek_char(S, A), get_char(S, B), get_code(S, C), X = A/B/C", "[a/a/98]"),
        (f"{TEXT}, skip(S, d), peek_code(S, A), get_char(S, B), X = A/B", "[-1/end_of_file]"),
        (f"{BYTES}, peek_byte(S, A), get_byte(bytes, B), get_byte(S, C), X = A/B/C", "[97/97/98]"),
        (f"{TEXT}, skip(S, b), get(S, X)", "[99]"),
        (f"{TEXT}, set_input(S), get_char(X), close(S), current_input(user_input)", "[a]"),
        (f"{TEXT}, member(N, [4, 1]), read_string(S, N, X), at_end_of_stream(S)", '["d"]'),
        (f"{TEXT}, read_string(S, _, _), stream_property(S, end_of_stream(X))", "[at]"),
        (f"{TEXT}, skip(S, d), get0(S, _), stream_property(S, end_of_stream(X))", "[past]"),
        (f"{TEXT}, skip(S, c), line_count(S, L), line_position(S, C), X = L:C", "[2:1]"),
        (f"{TEXT}, stream_property(T, file_name(X)), T == S", "[data]"),
        (f"{TEXT}, between(1, 3, _), read_line_to_string(S, X)", '["ab","cd",end_of_file]'),
        (f"{TEXT}, between(1, 2, _), read_line_to_codes(S, X, _)", "[[97,98,10|A],[99,100]]"),
        (
            f'{TEXT}, between(1, 2, _), read_string(S, "c", "a\\n", E, T), X = E/T',
            '[99/"b",-1/"d"]',
        ),
        (
            "see(data), get0(A), see(user), see(data), get0(B), seen, seeing(S), X = A/B/S",
            "[97/98/user]",
        ),
        (
            "tell(a), write(1), tell(b), told, write(2), told, read_file_to_string(a, X, [])",
            '["12"]',
        ),
        ("append(data), put(e), told, read_file_to_string(data, X, [])", '["ab\\ncde"]'),
        (
            "open(data, update, S), stream_property(S, position(P)), write(S, xx),"
            " set_stream_position(S, P), write(S, y), close(S), read_file_to_string(data, X, [])",
            '["yx\\ncd"]',
        ),
        (
            "open(out, write, S, [type(binary)]), forall(member(B, [13, 10, 255]), put_byte(S, B)),"
            " close(S), read_file_to_codes(out, X, [type(binary)])",
            "[[13,10,255]]",
        ),
    ],
)
def test_answers(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    ("goal", "error"),
    [
        ("open(_, read, _)", "instantiation_error"),
        ("open(f, _, _)", "instantiation_error"),
        ("open(f, write, _, [_])", "instantiation_error"),
        ("open(f, write, _, [type(text)|_])", "instantiation_error"),
        ("open(f, 1, _)", "type_error(atom,1)"),
        ("open(f, write, _, x)", "type_error(list,x)"),
        ("open(f, write, s)", "uninstantiation_error(s)"),
        ("open(f(1), write, _)", "domain_error(source_sink,f(1))"),
        ("open(f, red, _)", "domain_error(io_mode,red)"),
        ("open(f, write, _, [bar])", "domain_error(stream_option,bar)"),
        ("open(missing, read, _)", "existence_error(source_sink,missing)"),
        ("open('.', read, _)", "permission_error(open,source_sink,'.')"),
        (
            f"{BYTES}, open(f, write, _, [alias(bytes)])",
            "permission_error(open,source_sink,alias(bytes))",
        ),
        (
            "open(f, append, _, [reposition(true)])",
            "permission_error(open,source_sink,reposition(true))",
        ),
        ("close(_)", "instantiation_error"),
        ("close(1)", "domain_error(stream_or_alias,1)"),
        ("close(user_input, [x])", "domain_error(close_option,x)"),
        (f"{BYTES}, close(S), close(bytes)", "existence_error(stream,bytes)"),
        ("current_output(foo)", "domain_error(stream,foo)"),
        ("set_input(user_output)", "permission_error(input,stream,user_output)"),
        ("flush_output(user_input)", "permission_error(output,stream,user_input)"),
        ("stream_property(foo, _)", "domain_error(stream,foo)"),
        ("stream_property(_, foo)", "domain_error(stream_property,foo)"),
        ("set_stream_position(user_input, x)", "domain_error(stream_position,x)"),
        (
            "stream_property(user_input, position(P)), set_stream_position(user_input, P)",
            "permission_error(reposition,stream,user_input)",
        ),
        (
            f"set_prolog_flag(iso, true), {BYTES}, get_char(bytes, _)",
            "permission_error(input,binary_stream,bytes)",
        ),
        ("put_byte(user_output, 1)", "permission_error(output,text_stream,user_output)"),
        (f"{BYTES}, get_byte(S, 256)", "type_error(in_byte,256)"),
        ("get_char(1)", "type_error(in_character,1)"),
        ("peek_code(a)", "type_error(integer,a)"),
        ("get_code(-2)", "representation_error(in_character_code)"),
        ("put_char(ab)", "type_error(character,ab)"),
        ("put_code(a)", "type_error(integer,a)"),
        ("put_code(-1)", "representation_error(character_code)"),
        ("tab(10 ** 12)", "resource_error(memory)"),
    ],
)
def test_errors(prolog, goal, error):
    assert prolog.all("_", goal) == error


@pytest.mark.parametrize("again", ["get_char(S, _)", "peek_code(S, _)", "read(S, _)"])
def test_reading_past_the_end_can_be_an_error(prolog, again):
    goal = "open(data, read, S, [eof_action(error)]), skip(S, d), get_char(S, end_of_file)"
    assert prolog.all("_", f"{goal}, {again}").startswith(
        "permission_error(input,past_end_of_stream"
    )


@pytest.mark.parametrize("option", ["type(txt)", "eof_action(stop)", "encoding(x)", "alias(1)"])
def test_a_bad_option_leaves_the_file_as_it_was(prolog, data, option):
    assert (
        prolog.all("_", f"open(data, write, _, [{option}])")
        == f"domain_error(stream_option,{option})"
    )
    assert data.read_bytes() == b"ab\ncd"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_and_added_to_in_its_own_encoding(prolog, data, encoding):
    data.write_bytes("drink('café').\r\n".encode(encoding))
    assert prolog.succeeds("append(data), writeq(drink('thé')), write('.'), told")
    assert prolog.all("Ts", "read_file_to_terms(data, Ts, [])") == "[[drink(café),drink(thé)]]"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_any_letter_can_be_added_to_a_file_of_ascii_letters(prolog, data, encoding):
    data.write_bytes("sunny, windy, ".encode(encoding))
    assert prolog.succeeds("append(data), write('дождь'), told")
    assert data.read_bytes() == "sunny, windy, дождь".encode(encoding)


@pytest.mark.parametrize("start", ["\x1b[1mbold\x1b[0m ", "line\n" * 200 + "\f"])
def test_control_characters_do_not_change_what_is_added(prolog, data, start):
    data.write_bytes(start.encode())
    assert prolog.succeeds("append(data), write('thé, дождь'), told")
    assert data.read_bytes() == f"{start}thé, дождь".encode()


def test_an_encoding_that_does_not_fit_is_an_error(prolog, data):
    data.write_bytes(b"caf\xe9")
    assert prolog.all("T", "read_file_to_string(data, T, [encoding(iso_latin_1)])") == '["café"]'
    assert prolog.all("T", "read_file_to_string(data, T, [encoding(utf8)])").startswith("io_error")


def test_an_empty_file_has_only_an_end(prolog, data):
    data.write_bytes(b"")
    assert prolog.all("T", f"{TEXT}, read(S, T)") == "[end_of_file]"


def test_a_single_character_takes_its_whole_line(new_prolog):
    prolog = new_prolog(" yes\n\nn")
    assert prolog.all("C", "between(1, 4, _), get_single_char(C)") == "[121,10,110,-1]"
