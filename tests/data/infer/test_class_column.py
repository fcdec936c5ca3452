"""Which column is the class, in tables of the shapes that students bring."""

import random

import pytest

KINDS = {
    "real": lambda rng, row: f"{rng.uniform(1, 9):.2f}",
    "bit": lambda rng, row: rng.choice("01"),
    "yn": lambda rng, row: rng.choice("yn"),
    "pair": lambda rng, row: rng.choice(["left", "right"]),
    "word": lambda rng, row: rng.choice(["red", "green", "blue"]),
    "many": lambda rng, row: rng.choice("abcdefg"),
    "three": lambda rng, row: rng.choice("123"),
    "six": lambda rng, row: rng.choice("123456"),
    "count": lambda rng, row: str(row if row < 15 else rng.randrange(3)),
    "few": lambda rng, row: rng.choice("1111222346"),
    "even": lambda rng, row: str(row % 4),
    "cycle": lambda rng, row: str(row % 15),
    "cause": lambda rng, row: str(row % 3),
    "effect": lambda rng, row: str(row % 3 + rng.randrange(2)),
    "coarse": lambda rng, row: "ab"[row % 2],
    "fine": lambda rng, row: "cdefgh"[row % 6],
    "id": lambda rng, row: f"row_{row}",
    "same": lambda rng, row: "seen",
}


def table(shape):
    """`name:kind` for each column, or kinds alone for a table without a header."""
    names, _, kinds = zip(*(column.rpartition(":") for column in shape.split()), strict=True)
    rng = random.Random(0)
    rows = [[KINDS[kind](rng, row) for kind in kinds] for row in range(60)]
    return "".join(",".join(row) + "\n" for row in [names] * any(names) + rows)


@pytest.mark.parametrize(
    ("shape", "target"),
    [
        ("a:word b:word c:pair", "c"),
        ("Class:word b:word c:pair", "Class"),
        ("wing:coarse ward:fine pulse:real stayed:yn", "stayed"),
        ("a:effect b:effect c:effect d:effect e:yn", "e"),
        ("a:effect b:effect region:cause c:effect d:real e:yn", "e"),
        ("a:yn b:yn c:yn sex:pair d:yn e:yn f:yn ill:yn", "ill"),
        ("sky:word class:pair wind:yn", "class"),
        ("id:id diagnosis:pair radius:real", "diagnosis"),
        ("play_tennis:yn b:word c:pair", "play_tennis"),
        ("Class:word sex:pair Survived:yn", "Survived"),
        ("survived:bit sex:pair class:word alone:yn", "survived"),
        ("age:real Class:word satisfaction:pair", "satisfaction"),
        ("job:many default:yn balance:real y:yn", "y"),
        ("age:real default:yn term_deposit:yn", "term_deposit"),
        ("type:pair acid:real quality:six", "quality"),
        ("Category:many price:real Competitive:bit", "Competitive"),
        ("male:bit diabetes:bit TenYearCHD:bit", "TenYearCHD"),
        ("Gender:pair a:bit b:bit c:bit d:bit ill:bit", "ill"),
        ("Gender:pair height:real weight:real Index:six", "Index"),
        ("sex:bit age:real price_range:six", "price_range"),
        ("mood:word fever:yn cough:yn ache:yn flu:yn", "flu"),
        ("retired:bit tenure:real custcat:even", "custcat"),
        ("Class:pair hours:real Passed:yn", "Passed"),
        ("type:pair height:real tame:yn", "tame"),
        ("x:six y:six colour:word", "colour"),
        ("rain:real heat:real region:word", "region"),
        ("a:word b:pair Remarks:many", "b"),
        ("a:word b:pair status:same", "b"),
        ("a:word b:pair play:same", "play"),
    ],
)
def test_names_settle_it_or_nothing_speaks_against_the_last(load, shape, target):
    assert load(table(shape)).table.target.name == target


@pytest.mark.parametrize(
    "shape",
    [
        "real real six",
        "bit real real six",
        "real real cycle",
        "word many many many pair",
        "pair real many real yn",
        "yn yn yn yn yn word",
        "effect effect effect effect cause",
        "real cause cause real bit",
        "cause fine real real yn",
    ],
)
def test_without_a_header_it_is_the_last(load, shape):
    assert f"class column {len(shape.split())}" in load(table(shape)).notes


@pytest.mark.parametrize(
    ("shape", "likeliest"),
    [
        ("species:word island:many mass:real sex:pair", "species"),
        ("type:pair cap:many odor:many habitat:many", "type"),
        ("amount:real default:bit phone:yn job:many", "default"),
        ("id:id Personal_Loan:bit Online:bit CreditCard:bit", "Personal_Loan"),
        ("HeartDisease:yn BMI:real SkinCancer:yn", "HeartDisease"),
        ("satisfaction:pair Class:word delay:real", "Class"),
        ("pulse:real outcome:word lesion:yn", "outcome"),
        ("student:yn balance:real income:real", "student"),
        ("glyph:many wide:six edges:count", "glyph"),
        ("tilt:word a:six b:six c:six", "tilt"),
        ("am:bit mpg:real carb:few", "am"),
        ("work:word children:yn region:many", "work"),
        ("side:pair a:yn b:yn c:yn d:yn e:yn f:yn g:yn", "side"),
        ("income:pair age:real native.country:many", "income"),
        ("amount:real isFraud:bit isFlaggedFraud:bit", "isFraud"),
        ("bit real bit bit bit bit bit bit bit", "1"),
        ("k:bit V1:three V2:six V3:six V4:three", "k"),
        ("pair many many many many", "1"),
        ("pair yn yn yn yn", "1"),
        ("bit three three bit id", "1"),
        ("three real real real", "1"),
        ("cause effect effect effect real six", "1"),
        ("tilt:cause a:effect b:effect c:real d:six", "tilt"),
        ("a:effect b:effect tilt:cause c:effect d:real e:yn", "tilt"),
        ("a:yn b:yn c:yn side:pair d:yn e:yn f:yn g:yn", "side"),
    ],
)
def test_when_something_speaks_against_the_last_the_user_is_asked(load, shape, likeliest):
    first, *_ = load.choices(table(shape))
    assert first == f"--class {likeliest}"
    chosen = load(table(shape), class_column=likeliest).table.target.name
    assert chosen == ("class" if likeliest == "1" else likeliest)


def test_a_last_column_that_has_nothing_to_do_with_the_others_is_in_doubt_without_a_header(load):
    assert "--class 4" in load.choices(table("real effect effect cause effect bit"))


def test_measurements_are_no_classes_unless_they_are_called_nominal(load):
    content = "kind,size\n" + "".join(f"{'ab'[n % 2]},{n}.5\n" for n in range(6))
    message = load.error(content, class_column="size")
    assert "data.csv:2: '0.5' in column size is one of 6 measurements" in message
    assert len(load(content, nominal=("size",)).table.target.values) == 6


def test_the_last_nominal_attribute_of_an_arff_file_yields_only_to_a_class_name(load):
    def arff(name):
        return f"@attribute {name} {{a,b}}\n@attribute sex {{m,f}}\n@data\na,m\nb,f\n"

    for name in "species", "outcome":
        assert load(arff(name), "data.arff").table.target.name == "sex"
    assert load.choices(arff("class"), "data.arff") == ["--class class", "--class sex"]
