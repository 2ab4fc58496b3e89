import numpy as np
import pytest
from hypothesis import assume, given

import sampling_core as sc
from sampling_core.networks.files.packed import pack
from sampling_lab import course
from sampling_lab.kit.networks.control import MAX_LINK, OwnNetwork
from sampling_lab.lessons.compare import LESSON
from tests.sampling_core.networks.files.helpers import contents, networks


def select(own=None, **link):
    shelf = {"own:a": OwnNetwork("own:a", "mine", pack(own))} if own else {}
    return LESSON.select(link, {"own_networks": shelf})


def test_evidence_is_read_as_typed_and_written_in_the_networks_order():
    selection = select(network="asia", evidence=" xray = yes, smoke=no,", query="lung")
    assert selection.settings.evidence == (("smoke", "no"), ("xray", "yes"))
    assert selection.texts["evidence"] == "smoke=no,xray=yes"
    assert selection.settings == LESSON.select(selection.texts).settings


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("network", "own", "this browser does not have"),
        ("network", "course:absent", "must be one of"),
        ("network", "1.AAAA", "cut short"),
        ("network", "2.AAAA", "newer"),
        ("evidence", "Rain", "variable=value"),
        ("evidence", "Rain=0", "no state '0'"),
        ("evidence", "Rain=yes,Rain=no", "two different values"),
        ("evidence", "Cloudy=no,Sprinkler=no,Rain=no,WetGrass=no", "at least one"),
        ("query", "WetGrass", "observed"),
        ("query", "Snow", "no variable"),
    ],
)
def test_a_bad_link_says_why_and_gives_the_default(name, text, message):
    selection = select(**{name: text})
    assert message in selection.problems[name]
    assert selection.texts == select().texts


def test_defaults_that_do_not_fit_the_network_give_way():
    settings = select(network="student").settings
    assert (settings.evidence, settings.query) == ((), "Letter")


@given(networks())
def test_a_shared_link_carries_the_network_and_its_evidence_to_another_browser(net):
    assume(len(pack(net)) <= MAX_LINK)
    observed = tuple((node.name, node.states[-1]) for node in net.nodes[1:])
    text = LESSON.views[0].controls["evidence"].write(observed)
    link = select(net, network="own", evidence=text).shared_texts()
    elsewhere = LESSON.select(link)
    assert not elsewhere.problems
    assert contents(elsewhere.settings.network) == contents(net)
    assert elsewhere.settings.evidence == observed


def test_a_network_too_large_for_a_link_says_what_to_do():
    table = np.random.default_rng(0).dirichlet(np.ones(500))
    net = sc.Network([sc.Node("A", tuple(map(str, range(500))), (), table)])
    with pytest.raises(sc.InputError, match=r"too large.*Download"):
        select(net, network="own").shared_texts()


def test_an_own_network_is_never_taken_for_an_experiment_that_visitors_share():
    assert select(sc.example_network("sprinkler"), network="own").experiment is None


def test_the_instructors_networks_can_be_linked_to(monkeypatch):
    offered = course.Course({"week 3": sc.example_network("student")}, {}, {}, [])
    monkeypatch.setattr(course, "current", lambda: offered)
    selection = select(network="course:week 3")
    assert "Grade" in selection.settings.network
    assert selection.shared_texts()["network"] == "course:week 3"


def test_a_network_that_packs_small_and_unpacks_large_gets_no_link():
    coins = [sc.Node(f"c{i}", ("a", "b"), (), [0.5, 0.5]) for i in range(16)]
    table = np.full((2,) * 17, 0.5)
    net = sc.Network([*coins, sc.Node("x", ("a", "b"), tuple(c.name for c in coins), table)])
    assert len(pack(net)) < MAX_LINK
    with pytest.raises(sc.InputError, match="too large to fit"):
        select(net, network="own").shared_texts()
