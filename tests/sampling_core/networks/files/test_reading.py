import gzip
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sampling_core as sc
from sampling_core.networks.files.draft import MAX_BYTES, MAX_NODES
from sampling_core.networks.files.reading import NETWORK_ENDINGS
from tests.sampling_core.networks.files.helpers import SAMPLES, contents, networks, sample

FILES = sorted(path.name for path in SAMPLES.iterdir())
COMMUTE = [
    ("Weather", ("dry", "rain", "snow"), (), [0.6, 0.3, 0.1]),
    ("Strike", ("1", "0"), (), [0.05, 0.95]),
    (
        "Late",
        ("yes", "no"),
        ("Weather", "Strike"),
        [[[0.6, 0.4], [0.1, 0.9]], [[0.7, 0.3], [0.2, 0.8]], [[0.95, 0.05], [0.45, 0.55]]],
    ),
]


def edited(file, old, new):
    assert old in sample(file)
    return sc.parse_network(sample(file).replace(old, new).encode())


@pytest.mark.parametrize("file", FILES)
def test_every_format_gives_the_same_network(file):
    assert contents(sc.read_network(SAMPLES / file)) == ("commute", COMMUTE)


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8", "\n"),
        ("utf-8", "\r"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("cp1252", "\r\n"),
    ],
)
def test_encodings_and_line_ends_change_nothing(file, encoding, newline):
    text = "\n" + sample(file).replace("snow", "gelée").replace("dry", "été")
    network = sc.parse_network(text.replace("\n", newline).encode(encoding))
    assert network["Weather"].states == ("été", "rain", "gelée")
    assert network["Late"].table.tolist() == COMMUTE[2][3]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("commute.bif", "(dry, 0) 0.1, 0.9", "default 0.1, 0.9"),
        ("commute.bif", "probability", "PROBABILITY"),
        ("commute.bif", "network commute {\n}", ""),
        ("commute.bif", "network commute", "network my own commute"),
        ("commute.bif", "network commute", "My network\n\nnetwork commute"),
        ("commute.bif", "  (dry, 0)", "  // (dry, 0) 1, 0;\n  property x = 1\n  (dry, 0)"),
        ("commute.net", "net {", "% title\nNET {"),
        ("commute.xml", "OUTCOME", "value"),
        ("commute.xml", "DEFINITION", "PROBABILITY"),
        ("commute.dsc", "(2, 1) :", "default :"),
        ("commute.dsc", "node Late {", 'node Late { name : "Late; {again}"; position = (1, 2);'),
        ("commute.dsc", "node Weather", 'properties { type a = string, "b"; } node Weather'),
        ("commute.dsc", "belief", "My network\nbelief"),
        ("commute.dne", "states = (yes, no)", 'statetitles = ("yes", "no")'),
        ("commute.dne", "states = (yes, no);", 'states = (yes, no); statetitles = (, "No!");'),
        ("commute.dne", "// ~->[DNET-1]->~", "My network"),
    ],
)
def test_other_spellings_give_the_same_tables(file, old, new):
    assert contents(edited(file, old, new))[1] == COMMUTE


@pytest.mark.parametrize("file", FILES)
def test_a_gzipped_file_is_unpacked(file, tmp_path):
    path = tmp_path / f"{file}.gz"
    path.write_bytes(gzip.compress(sample(file).encode()))
    assert contents(sc.read_network(path)) == ("commute", COMMUTE)
    assert file.endswith(NETWORK_ENDINGS) and path.name.endswith(NETWORK_ENDINGS)


@pytest.mark.parametrize(
    ("fields", "outcomes", "states"),
    [
        ("states = (a, b)", "((a, b), (b, b), (b, a))", ("a", "b")),
        ("numstates = 2", "(#0, #1, #1, #1, #1, #0)", ("state0", "state1")),
        ("discrete = TRUE; levels = (5, 2)", "(5, 2, 2.0, 2, 2, 5)", ("5", "2")),
        (
            "discrete = FALSE; levels = (0, 10, INFINITY)",
            "(0, 10, 11, 1e3, 40, 9.5)",
            ("0 to 10", "10 to inf"),
        ),
    ],
)
def test_a_deterministic_netica_node_becomes_a_table(fields, outcomes, states):
    node = f"node Delay {{ {fields}; parents = (Weather, Strike); functable = {outcomes}; }};"
    delay = edited("commute.dne", "node Late", f"{node} node Late")["Delay"]
    assert delay.states == states
    assert delay.table[..., 1].tolist() == [[0, 1], [1, 1], [1, 0]]


def test_reported_files(shared):
    folder = shared / "reports"
    for file in ("rain.dne", "rain.dsc", "rain.bif.gz", "xmlbif_02.xml"):
        assert sc.exact_posterior(sc.read_network(folder / file), "Rain", {})["yes"] == 0.2
    written = sc.read_network(folder / "agrum_written.xdsl")
    assert sc.exact_posterior(written, "Y", {})["y"] == pytest.approx(0.21)
    with pytest.raises(sc.InputError, match="UAI"):
        sc.read_network(folder / "rain.uai")


def test_the_example_in_the_manual_is_read():
    manual = (SAMPLES.parents[4] / "docs" / "networks.md").read_text(encoding="utf-8")
    network = sc.parse_network(manual.split("```")[3])
    assert network["Road"].table == pytest.approx(np.array([[1 / 3] * 3, [0.9, 0.1, 0]]))


def test_a_hugin_class_is_read():
    body = sample("commute.net").partition("\n")[2]
    network = sc.parse_network(f"class commute {{ inputs = (); {body} }}")
    assert contents(network) == ("commute", COMMUTE)


def test_a_deterministic_genie_node_becomes_a_table():
    node = """<deterministic id="Wet"><state id="y"/><state id="n"/><parents>Weather</parents>
        <resultingstates>n y y</resultingstates></deterministic></nodes>"""
    table = edited("commute.xdsl", "</nodes>", node)["Wet"].table
    assert table.tolist() == [[0, 1], [1, 0], [1, 0]]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("commute.bif", "(rain, 0)", "(dry, 0)", r"Line 20.*Late.*\(dry, 0\) is given twice"),
        ("commute.bif", "(rain, 0) 0.2, 0.8;", "", r"Late has no row for \(rain, 0\)"),
        ("commute.bif", "(rain, 0)", "(1, 0)", "Late.*Weather has no state 1"),
        ("commute.bif", "(rain, 0)", "(rain)", "Late.*one state for each parent"),
        ("commute.bif", "0.2, 0.8", "0.2, 0.7", r"Late: row \(rain, 0\) sums to 0.9"),
        ("commute.bif", "0.2, 0.8", "-0.2, 1.2", "Late.*negative"),
        ("commute.bif", "0.2, 0.8", "20, 80", "Late.*20, which is not a probability"),
        ("commute.bif", "0.2, 0.8", "0.2, nan", "Late.*nan, which is not a probability"),
        ("commute.bif", "0.2, 0.8", "0_0, 1", "Line 20.*'0_0' is not a number"),
        ("commute.bif", "0.2, 0.8", "0,2 0,8", "Late.*decimals with a point"),
        ("commute.bif", "0.2, 0.8", "0.2", "Late.*1 number, not 2"),
        ("commute.bif", "0.2, 0.8;", "0.2, 0.8", "Line 2[01].*Late.*expected ';'"),
        ("commute.bif", "0.95, 0.05;\n}", "0.95", "ends inside the table of Late"),
        ("commute.bif", "| Weather", "| Wether", "Late.*Wether is not declared"),
        ("commute.bif", "( Strike )", "( Stroke )", "Stroke has a table but is not declared"),
        ("commute.bif", "( Strike )", "( Weather )", "Weather has two tables"),
        ("commute.bif", "variable Late", "variable Strike", "Two variables are named Strike"),
        ("commute.bif", "{ dry,", "{ very dry,", "Weather declares 3 states and lists 4.*quotes"),
        ("commute.bif", "{ dry,", "{ rain,", "Weather has two states named rain"),
        ("commute.bif", "(dry, 0) 0.1", "property function max; (dry, 0) 0.1", "Late.*noisy-max"),
        ("commute.bif", "(dry, 0) 0.1", "table 0.1", "Late has both"),
        ("commute.net", "discrete node", "continuous node", "Strike is marked 'continuous'"),
        ("commute.net", "data = (0.05 0.95);", "", "Strike: its table has no numbers"),
        ("commute.net", "(0.45 0.55)", "", "Late: its table has 10 numbers, not 12"),
        ("commute.xml", '"nature"', '"decision"', "Weather is a decision node"),
        ("commute.xml", "</NETWORK>", "", "Line 15: the XML is damaged"),
        ("commute.xml", "<!ELEMENT BIF (NETWORK)*>", '<!ENTITY a "b">', "entities"),
        ("commute.xml", "<TABLE>0.05 0.95</TABLE>", "", "Strike needs one <table>"),
        ("commute-0.2.xml", "<TABLE>0.05", "<ENTRY/><TABLE>0.05", "Strike.*XMLBIF 0.2.*as BIF"),
        ("commute-agrum.xdsl", "3.3.1", "4.0.0", "aGrUM 4.0.0.*another order.*as BIF"),
        ("commute.dsc", "(2, 1)", "(3, 1)", "Late.*Weather has no state 3, only 0, 1, 2"),
        ("commute.dsc", "(2, 1)", "(1, 1)", r"Line 23.*Late.*\(1, 1\) is given twice"),
        ("commute.dsc", "(0, 0)", "function : max; (0, 0)", "Late.*noisy-max"),
        ("commute.dsc", "[ 3 ]", "[ 4 ]", "Weather declares 4 states"),
        ("commute.dne", "NATURE", "DECISION", "Weather is a decision node"),
        ("commute.dne", "TRUE;\n\tlevels = (1, 0)", "FALSE", "Strike is continuous"),
        ("commute.dne", "probs = (0.05, 0.95)", 'equation = "1"', "Strike has an equation"),
        ("commute.dne", "probs = (0.05, 0.95);", "", "Strike: its table has no numbers"),
        ("commute.dne", "probs = (0.05, 0.95)", "functable = (7)", "Strike results in 7"),
        ("commute.dne", "(0.2,    0.8)", "(@undef, @undef)", "Late: '@undef' is not a number"),
        ("commute.dne", "chance = CHANCE", "delays = ((0), (1))", "dynamic network"),
        ("commute.dne", "node TITLE1", "define node TITLE1", "Line 12.*inherit"),
        ("commute.dne", "belief =", "probs =", "Weather.*'probs' is given twice"),
        ("commute.xdsl", "cpt", "noisymax", "Weather is a <noisymax> node"),
        ("commute.xdsl", "</nodes>", "</nodes><dynamic/>", "dynamic network"),
        ("commute.xdsl", "smile", "html", "not XMLBIF or XDSL"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(file, old, new, message):
    with pytest.raises(sc.InputError, match=message):
        edited(file, old, new)


def test_things_that_are_no_network_files(tmp_path):
    for content, message in [
        (b"", "empty"),
        (b" \n", "empty"),
        (b"a,b\n1,2\n", "Line 1"),
        (gzip.compress(bytes(range(256)), mtime=0), "not text"),
        (gzip.compress(sample("commute.bif").encode())[:-20], "cut short"),
        (b"\x1f\x8b" + bytes(range(50)), "damaged"),
        (b"BAYES\n1\n3\n1\n1 0\n3\n0.6 0.3 0.1\n", "UAI file.*as BIF"),
        (b"net commute\n{\n node Late { TYPE = CPT; };\n};", "DSL format.*as XDSL"),
    ]:
        with pytest.raises(sc.InputError, match=message):
            sc.parse_network(content)
    with pytest.raises(sc.InputError, match=r"absent\.bif cannot be opened"):
        sc.read_network(tmp_path / "absent.bif")


def coins(count):
    coin = "variable v{0} {{ type discrete [2] {{a, b}}; }} probability (v{0}) {{ table .5 .5; }}\n"
    return "".join(coin.format(i) for i in range(count))


def child_of_coins(count):
    parents = ", ".join(f"v{i}" for i in range(count))
    child = "variable c { type discrete [2] {a, b}; }"
    return f"{coins(count)} {child} probability (c | {parents}) {{ default .25 .75; }}"


def test_limits():
    assert len(sc.parse_network(coins(MAX_NODES) + " " * 10_000_000)) == MAX_NODES
    for content, message in [
        (coins(MAX_NODES + 1), "2,500 variables"),
        (b" " * (MAX_BYTES + 1), "16 MB"),
        (gzip.compress(b" " * (MAX_BYTES + 1)), "Unpacked.*16 MB"),
        (child_of_coins(30), "5,000,000 numbers"),
        (child_of_coins(70), "30 parents"),
        ("bnet n {" + "a = 1;" * 500_000, "400,000 fields"),
        ("<BIF>" * 500_000, "400,000 XML tags"),
    ]:
        with pytest.raises(sc.InputError, match=message):
            sc.parse_network(content)


@given(networks())
def test_bif_reads_back_the_same(network):
    assert contents(sc.parse_network(sc.to_bif(network).encode())) == contents(network)


def test_a_table_whose_labels_would_pass_the_size_limit_reads_back_the_same(tmp_path):
    network = sc.parse_network(child_of_coins(15).replace("{a,", "{" + "a" * 99 + ","))
    sc.write_network(network, tmp_path / "wide.bif")
    assert np.array_equal(sc.read_network(tmp_path / "wide.bif")["c"].table, network["c"].table)


FRAGMENTS = [*'{}()[];,|"\\/%<>&=\n\0', "/*", "//", "1e999", "-", "table", "default", "\ud800"]


@settings(max_examples=600)
@given(
    st.sampled_from(FILES),
    st.lists(
        st.tuples(
            st.floats(0, 1), st.integers(0, 30), st.sampled_from(FRAGMENTS) | st.text(max_size=3)
        ),
        min_size=1,
        max_size=3,
    ),
)
def test_a_damaged_file_gives_a_network_or_a_message(file, changes):
    text = sample(file)
    for place, cut, fragment in changes:
        start = int(place * len(text))
        text = text[:start] + fragment + text[start + cut :]
    assert_network_or_message(text)


@given(st.binary(max_size=200))
def test_random_bytes_give_a_network_or_a_message(data):
    assert_network_or_message(data)


def assert_network_or_message(content):
    try:
        network = sc.parse_network(content)
    except sc.InputError as error:
        assert 10 < len(str(error)) < 1000
    else:
        assert all(np.allclose(node.table.sum(axis=-1), 1) for node in network.nodes)


def test_files_of_other_programs(shared):
    folder = shared / "networks"
    for file, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        if "refuse" in expected:
            with pytest.raises(sc.InputError):
                sc.read_network(folder / file)
            continue
        network = sc.read_network(folder / file)
        assert len(network) == expected["variables"], file
        for variable, marginal in expected["marginals"].items():
            posterior = sc.exact_posterior(network, variable, {})
            assert posterior == pytest.approx(marginal, abs=1e-6), file
        assert contents(sc.parse_network(sc.to_bif(network).encode())) == contents(network), file


@pytest.mark.parametrize("read", [sc.read_network, sc.parse_network])
def test_what_is_neither_file_nor_text_is_refused(read):
    with pytest.raises(sc.InputError, match="Give the"):
        read(None)
