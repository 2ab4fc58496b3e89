"""Runs on typed numbers give the answers that an exam's key would."""

import json
import re
from fractions import Fraction
from io import BytesIO
from itertools import accumulate
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_lab.kit.chains.choices import DENSITIES
from sampling_lab.kit.decisions import in_full, landing
from sampling_lab.kit.one_dimension.on_paper import built_in_formula
from sampling_lab.kit.packed_scene import PackedScene
from sampling_lab.kit.replay import without_figures
from sampling_lab.kit.typed_numbers import read_point, read_uniforms
from sampling_lab.lectures.slide import Slide
from sampling_lab.lessons import LESSONS
from sampling_lab.practice.replays import file_of
from sampling_lab.scene import Text, value_at
from sampling_lab.scene.numbers import fields_in
from sampling_lab.sharing.links import relative_link
from tests.lessons.looking import readouts

VIEWS = [(path, view.id) for path in LESSONS for view in LESSONS[path].views if view.replay]


def listed(seed, count):
    """In tenths, so that many fall on a border."""
    return [Fraction(int(x), 10) for x in np.random.default_rng(seed).integers(0, 10, count)]


def replay(path, numbers, **settings):
    text = numbers if isinstance(numbers, str) else " ".join(str(float(x)) for x in numbers)
    return LESSONS[path].scene(numbers=text, **settings)


def answers(scene, word):
    tasks = [turn.task for turn in scene.turns() if word in turn.task.question]
    return [task.choices[task.answer[0]] if task.choices else task.answer for task in tasks]


def last_caption(scene):
    return scene.text_at(scene.caption, scene.steps)


def captions(scene):
    return [scene.text_at(scene.caption, step) for step in range(scene.steps + 1)]


def tasks_of(scene):
    return [turn.task.told_apart() for turn in scene.turns()]


def diagnosis(task, given):
    return next(words for wrong, words in task.mistakes if task.matches(given, wrong))


def printed(scene, name="Worksheet"):
    show = PackedScene.of(scene)
    return file_of(name, show.facts["problem"], show.turns).decode()


def exact(row):
    return [Fraction(str(round(float(p), 9))) for p in row]


def pick(weights, u):
    return sum(end <= u * sum(weights) for end in accumulate(weights))


def row_of(net, node, values):
    return exact(node.table[tuple(net[p].states.index(values[p]) for p in node.parents)])


def test_a_published_solution_by_rejection():
    """The triangular density and the table of numbers are Hillier and Lieberman's."""
    numbers = "0.096,0.569,0.665,0.764,0.842,0.492,0.224,0.950,0.610,0.145,0.484,0.552,0.350,0.590"
    target = {"target": "typed", "formula": "1 - |z - 1|", "range": "0 to 2"}
    scene = replay("rejection", numbers, proposal="uniform", k=2, **target)
    assert answers(scene, "value z") == pytest.approx([0.192, 1.33, 1.684, 0.448, 1.22, 0.968, 0.7])
    chances = [0.192, 0.67, 0.316, 0.448, 0.78, 0.968, 0.7]
    assert answers(scene, "probability") == pytest.approx(chances)
    assert scene.samples["z"][scene.samples["kept"]] == pytest.approx([1.22, 0.968, 0.7])


def test_a_number_that_equals_the_acceptance_probability_is_accepted():
    numbers = [x for z in range(1, 20) for x in (z / 20, z / 20)]
    target = {"target": "typed", "formula": "z", "range": "0 to 1"}
    assert replay("rejection", numbers, proposal="uniform", k=1, **target).samples["kept"].all()


def test_a_published_sample_of_the_sprinkler_network():
    scene = replay("ancestral", "0.4, 0.2, 0.71, 0.2", view="prior")
    assert answers(scene, "which value") == ["yes", "no", "yes", "yes"]


def test_the_particle_filter_of_the_berkeley_cs188_textbook():
    states = range(10, 21)

    def row(now):
        near = [each for each in states if abs(each - now) <= 1]
        best = min(near, key=lambda each: abs(each - 15))
        return [0.8 if x == best else 0.2 / (len(near) - 1) if x in near else 0 for x in states]

    scene = replay(
        "particles",
        "[0.467, 0.452, 0.583, 0.604, 0.748, 0.932, 0.609, 0.372, 0.402, 0.026]\n"
        "[0.315, 0.829, 0.304, 0.368, 0.459, 0.891, 0.282, 0.980, 0.898, 0.341]",
        states=" ".join(map(str, states)),
        transition="; ".join(" ".join(map(str, row(now))) for now in states),
        signs="13, other",
        emission="; ".join("0.8 0.2" if now == 13 else "0.02 0.98" for now in states),
        observations="13",
        starting_particles="[15, 12, 12, 10, 18, 14, 12, 11, 11, 10]",
        scheme="by-state",
    )
    assert " ".join(answers(scene, "before resampling")) == "15 13 13 11 17 15 13 12 12 10"
    assert answers(scene, "total weight") == pytest.approx([0.9449], abs=5e-5)
    assert " ".join(answers(scene, "after resampling")) == "13 13 13 13 13 13 13 15 13 13"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("method", "finish"), [("rejection", False), ("rejection", True), ("weighting", False)]
)
def test_one_pass_samplers_against_exact_arithmetic(method, finish, seed):
    net, evidence = sc.example_network("student"), {"Intelligence": "low", "SAT": "low"}
    numbers, expected, weights = listed(seed, 23), [], []
    coming = iter(numbers)
    with pytest.raises(StopIteration):
        while True:
            values, weight, shown = {}, 1, []
            for node in net.nodes:
                row, seen = row_of(net, node, values), evidence.get(node.name)
                if method == "weighting" and seen:
                    values[node.name] = seen
                    weight *= row[node.states.index(seen)]
                    continue
                values[node.name] = node.states[pick(row, next(coming) if weight or finish else 0)]
                shown.append(values[node.name] if weight else "not sampled")
                weight *= seen in (None, values[node.name])
            expected += shown
            weights.append(float(weight))
    given = {"network": "student", "evidence": "Intelligence=low,SAT=low", "finish": finish}
    scene = replay("ancestral", numbers, view="evidence", method=method, **given)
    assert answers(scene, "which value") == expected
    assert scene.samples["weight"] == pytest.approx(weights)


@pytest.mark.parametrize("seed", range(3))
def test_gibbs_in_a_network_follows_the_typed_order_and_may_stop_inside_a_sweep(seed):
    net, numbers, expected = sc.example_network("student"), listed(seed, 10), []
    values = {"SAT": "high", "Intelligence": "low", "Grade": "B", "Difficulty": "hard"}
    start = "; ".join(f"{name.lower()}: {state.upper()}" for name, state in values.items())
    order, values = list(values), values | {"Letter": "weak"}

    def joint(values):
        return np.prod([row_of(net, n, values)[n.states.index(values[n.name])] for n in net.nodes])

    for name, u in zip(order * 3, numbers, strict=False):
        states = net[name].states
        values[name] = states[pick([joint(values | {name: state}) for state in states], u)]
        expected.append(values[name])
    scene = replay("gibbs", numbers, view="network", starting_state=start)
    assert answers(scene, "which value") == expected
    assert list(scene.samples["Intelligence"]) == expected[1:8:4]


@pytest.mark.parametrize("moving", [True, False])
@pytest.mark.parametrize("scheme", ["multinomial", "by-state", "systematic"])
def test_particles_against_exact_arithmetic(scheme, moving):
    numbers, particles, moved, copied = listed(5, 40), [1, 0, 1, 0], [], []
    coming = iter(numbers)
    for time, seen in enumerate([0, 0, 1, 0]):
        if time or moving:
            particles = [pick([[7, 3], [3, 7]][x], next(coming)) for x in particles]
            moved += particles
        old = sorted(particles) if scheme == "by-state" else particles
        first = next(coming)
        rest = [(first + i) / 4 for i in range(4)] if scheme == "systematic" else []
        points = rest or [first, *(next(coming) for _ in range(3))]
        particles = [old[pick([[[9, 1], [2, 8]][x][seen] for x in old], u)] for u in points]
        copied += particles
    given = {"starting_particles": "dry rain dry rain", "scheme": scheme, "moving": moving}
    scene = replay("particles", numbers, observations="umbrella umbrella none umbrella", **given)
    assert answers(scene, "before resampling") == [["rain", "dry"][x] for x in moved]
    assert answers(scene, "after resampling") == [["rain", "dry"][x] for x in copied]
    assert readouts(scene)["numbers used"] == f"{40 - len(list(coming))} of 40"
    assert "no more observations" in last_caption(scene)


def test_particles_are_not_resampled_with_too_few_numbers():
    scene = replay("particles", "0.1 0.9 0.5 0.2", particles=3)
    assert not answers(scene, "after resampling")
    assert scene.samples["resampled from"].tolist() == [None] * 3
    assert "the last number is not enough for all the particles" in last_caption(scene)


def test_continuous_samplers_use_the_inverse_cdf():
    u = np.array([0.8, 0.3, 0.9, 0.7, 0.4, 0.95])
    scene = replay("importance", u, target="typed", proposal="student", placed="1; 0,5")
    assert scene.samples["z"] == pytest.approx(stats.t(3, 1, 0.5).ppf(u))
    assert answers(scene, "value z") == pytest.approx(scene.samples["z"])

    noise, z = stats.norm.ppf(u), [2, -1.25]
    for each in noise:
        z.append(0.8 * z[-1] + 0.6 * each)
    scene = replay("gibbs", u, origin="(2, −1.25)")
    assert answers(scene, "which value") == pytest.approx(z[2:])
    assert scene.samples["z2"] == pytest.approx(z[3::2])

    chain = [0.25]
    for move, bar in zip(1.5 * noise[::2], u[1::2], strict=True):
        new = chain[-1] + move
        chain.append(new if bar < np.exp((chain[-1] ** 2 - new**2) / 2) else chain[-1])
    assert 1 < len(set(chain)) < 4
    scene = replay("metropolis", u, target="gaussian", stride=1.5, origin="0,25")
    assert scene.samples["z"] == pytest.approx(chain[1:])
    assert f"p̃(z) = {np.exp(-(0.25**2) / 2):.4g} at" in list(scene.turns())[1].task.setting


@pytest.mark.parametrize("count", [20, 100])
@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_a_replay_says_its_rule_and_its_end_and_claims_no_error(path, view, count):
    numbers = " ".join(f"{x:.3f}" for x in np.random.default_rng(0).uniform(0.01, 0.99, count))
    selection = LESSONS[path].select({"view": view, "numbers": numbers})
    assert Slide("", relative_link(selection)).select().settings == selection.settings
    assert "seed" not in selection.texts
    scene = selection.build()
    assert "from left to right" in scene.text_at(scene.caption, scene.opening)
    assert "The numbers have run out" in last_caption(scene)
    templates = [scene.caption, *(part for r in scene.readouts for part in (r.value, r.note))]
    shown = " ".join(scene.text_at(t, step) for t in templates for step in range(scene.steps + 1))
    assert "±" not in shown and "standard error" not in shown
    assert not any(np.isfinite(getattr(fact, "error", np.nan)) for fact in scene.facts.values())
    befores = [turn.before for turn in scene.turns()]
    assert befores and befores == sorted(befores)
    for text in (selection.view.why, selection.view.fails):
        assert not fields_in(kept := without_figures(text)) and kept.count("$") % 2 == 0


def test_the_worksheet_has_the_problem_once_and_gives_no_answer_away():
    show = PackedScene.of(replay("rejection", "0.7 0.2 0.4 0.9", k=12))
    problem, tasks = show.facts["problem"], [task for *_, task in json.loads(show.turns)]
    sheet, key = (file_of(name, problem, show.turns).decode() for name in ("Worksheet", "Key"))
    assert sheet.count("0.7, 0.2, 0.4, 0.9") == 1 and "k = 12" in sheet and "exp(" in sheet
    for answer in (f"{task['answer']:.4g}".lstrip("-") for task in tasks if not task["choices"]):
        assert answer in key and answer not in sheet
    moodle = fromstring(file_of("Moodle XML", problem, show.turns))
    canvas = ZipFile(BytesIO(file_of("Canvas QTI", problem, show.turns)))
    quiz = fromstring(canvas.read(canvas.namelist()[1]))
    assert len({each.text for each in moodle.findall("*/category/text")}) == 1
    for texts in (
        moodle.findall("*/questiontext/text"),
        quiz.findall(".//{*}presentation/*/{*}mattext"),
    ):
        assert ["0.7, 0.2, 0.4, 0.9" in each.text for each in texts] == [True] * 6


@pytest.mark.parametrize("text", ["1/3", "2/7", "0.3", "0.333333", "0.29999999", "0.0625", "0"])
def test_a_number_is_printed_without_rounding(text):
    assert in_full(read_uniforms(text)[0]) == text
    assert f"numbers are 0.5, {text}." in printed(replay("rejection", f"0.5 {text}"))


def test_a_number_on_a_border_is_told_the_rule():
    task = landing("x", "ABCD", np.array([1, 0, 1, 1]) / 3, 1 / 3, 2).told_apart()
    assert "includes its left end" in diagnosis(task, [0]) and len(task.mistakes) == 1
    assert "u = 1/3 is at least 1/3 and less than 2/3" in task.solution
    assert list(task.tables[0].rows[0]) == ["probability", "1/3", "0", "1/3", "1/3"]


ARCH = {"target": "typed", "formula": "z(1-z)", "range": "0 to 1", "proposal": "uniform"}


def test_a_dart_on_the_curve_has_the_height_u_from_the_number_v():
    scene = replay("rejection", "0.2 0.64 0.3", k="1/4", **ARCH)
    assert "u = v k q(z) = 0.64 × 0.25 = 0.16." in captions(scene)[2]
    assert "u = 0.16 is at most p̃(z) = 0.16" in captions(scene)[3]
    assert "not enough for another proposal" in last_caption(scene)
    first, _, fate = tasks_of(scene)
    assert "u =" not in first.setting + fate.setting and "v = 0.64" in fate.setting
    assert "below or equal to" in diagnosis(fate, [1]) and "is equal to 0.64" in fate.solution


def test_a_ratio_above_1_is_told_to_be_capped():
    task = tasks_of(replay("rejection", "0.5 0.9", k=0.2, **ARCH))[1]
    assert "min(1, ratio)" in (words := diagnosis(task, 1.25)) and "left out" not in words


def test_an_answer_near_0_has_an_absolute_margin():
    scene = replay("metropolis", ".8413 .6", target="gaussian", origin="-1", stride=1)
    task = tasks_of(scene)[0]
    assert [task.matches(x, task.answer) for x in (0, 0.0018, 0.002)] == [True, True, False]
    assert task.for_browser()["placeholder"] == "to within 0.002"
    assert re.findall(r"within (\S+) of", printed(scene)) == ["0.002", "1%"]


def test_the_usual_mistakes_with_a_gaussian_are_named():
    task = tasks_of(replay("gibbs", ".975 .5", correlation=0.8, origin="0, 1"))[0]
    assert "variance" in diagnosis(task, 0.8 + 0.36 * 1.96)
    assert "the number itself" in diagnosis(task, 0.975)


def test_importance_weights_can_be_checked_by_hand():
    target = {"target": "typed", "formula": "z^2", "range": "0 to 2", "proposal": "uniform"}
    scene = replay("importance", ".25 .5 3/4 90%", **target)
    assert readouts(scene)["effective sample size (ESS)"] == "2.73 of 4"
    task = tasks_of(scene)[1]
    assert "normalised density p(z) = p̃(z) / 2.667" in task.setting
    assert task.answer == pytest.approx(0.1875) and "unnormalised" in diagnosis(task, 0.5)


def test_a_state_is_named_at_its_own_estimate():
    scene = replay("ancestral", listed(0, 20), view="evidence", network="student", query="Grade",
                   evidence="SAT=high", method="weighting")  # fmt: skip
    texts = [mark for mark in scene.panels["result"].marks if isinstance(mark, Text)]
    heights = {
        value_at(text.text, scene.steps).strip(): value_at(text.y, scene.steps) for text in texts
    }
    for state in "ABC":
        share = np.average(scene.samples["Grade"] == state, weights=scene.samples["weight"])
        assert heights[state] == pytest.approx(share) and f"exact {state}" in heights
    assert sorted(tips := list(heights.values())[:3]) == tips
    assert scene.panels["stack"].marks[0].sheets[0].title == "Samples, newest first"


def test_captions_say_only_what_happened():
    assert "shows only" not in " ".join(captions(replay("gibbs", listed(0, 9), view="network")))
    assert "1 samples" not in replay("ancestral", listed(0, 10), view="prior").all_stops.values()
    scene = replay("particles", ".1 .9 .5 .2", particles=3, scheme="systematic")
    assert "evenly spaced" in last_caption(scene)
    assert "selects particle 1 (rain)" in (key := printed(scene, "Key")) and "table" not in key


@pytest.mark.parametrize(
    ("name", "q"), [("gaussian", stats.norm), ("student", stats.t(3)), ("cauchy", stats.cauchy)]
)
def test_the_worksheet_gives_the_proposal_density(name, q):
    sheet = printed(replay("importance", "0.3", target="typed", proposal=name, placed="-1; 2"))
    formula, d = re.search(r"q\(z\) = (.*?), where d = (.*?)\. ", sheet).groups()
    z = np.array([-2, 0.3, 4])
    density = sc.parse_function(formula.replace("d", f"({d})"))
    assert density(z) == pytest.approx(q.pdf((z + 1) / 2) / 2)


@pytest.mark.parametrize("p", DENSITIES.values(), ids=list(DENSITIES))
def test_a_printed_formula_is_the_target(p):
    z = np.array([0.3, 1.1, 2.5])
    formula = sc.parse_function(built_in_formula(p).removesuffix(" for z > 0"))
    assert np.log(formula(z)) == pytest.approx(p.log_p(z))


@pytest.mark.parametrize(
    "text",
    [
        "0.25,0.5,0.07", ".25 .5 .07", "0.25\r\n0.50\r\n\r\n0.07\r\n", "0,25; 0,5; 0,07",
        "0,25, 0,5, 0,07.", "0,25,0,5,0,07", ".25+1/2+.07", "[0.25, 0.5, 0.07, …]", "1/4, ½, 7 %",
        "０．２５，０．５，０．０７", '"0,25","0,5","0,07"',
        "u1 = 0.25, u₂ = 0.5 and u_{3} = 7e-2", "\ufeffRandom numbers:\t0.25\t0.5\u00a00.07",
        "| 1 | 2 | 3 |\n|---|:-:|---|\n| 0.25 | 0.5 | 0.07 |", "#,u\n1,0.25\n2,0.5\n3,0.07",
        "i 0 1 2\nu 0.25 0.5 0.07", "i,0,1,2\nu,0.25,0.5,0.07", "i,u\n0,0.25\n1,0.5\n2,0.07",
        r"\begin{tabular}{|c|c|c|} \hline $0.25$ & 0.5 & 0.07 \\ \end{tabular}",
    ],
)  # fmt: skip
def test_a_list_as_people_type_it(text):
    assert read_uniforms(text) == pytest.approx([0.25, 0.5, 0.07])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.2 1", "Number 2 of the list is 1,"), ("37 05 61", "type 0.37"), ("0.2 -0.3", "“-0.3”"),
        ("0.2 O.5", "“O.5”"), ("0.20.5", "“0.20.5”"), ("none", "no numbers"),
        ("0.5 " * 101, "limit"), ("0.2 NaN 0.4", "“NaN”"), ("0 1 2 0.3 0.4 0.5 0.6", "is 1,"),
    ],
)  # fmt: skip
def test_a_bad_list_is_told_why(text, cause):
    with pytest.raises(sc.InputError, match=cause):
        read_uniforms(text)


def test_a_comma_in_a_point_is_read_by_how_many_numbers_it_needs():
    assert (read_point("-1,5", 1), read_point("-1,5", 2)) == ([-1.5], [-1, 5])
    assert read_point("x = 0,5; y = -2,5", 2) == [0.5, -2.5]


@pytest.mark.parametrize(
    ("path", "settings", "cause"),
    [
        ("rejection", {"numbers": "0.5"}, "ran out before the first proposal"),
        ("importance", {"numbers": "0"}, "number 0 cannot"),
        ("gibbs", {"starting_state": "Grade = A"}, "no value for Difficulty, Intelligence, SAT"),
        ("gibbs", {"starting_state": "Letter = strong"}, "must start as weak"),
        ("gibbs", {"network": "sprinkler", "evidence": "WetGrass=yes",
                   "starting_state": "Cloudy=no, Sprinkler=no, Rain=no"}, "probability 0"),
        ("metropolis", {"target": "banana", "origin": "1"}, "two numbers"),
        ("particles", {"starting_particles": "rain, snow"}, "Starting particle 2 is “snow”"),
    ],
)  # fmt: skip
def test_what_cannot_be_replayed_is_told_why(path, settings, cause):
    view = {"view": "network"} if path == "gibbs" else {}
    with pytest.raises(sc.InputError, match=cause):
        LESSONS[path].scene(**{"numbers": "0.1 0.2 0.3 0.4"} | view | settings)
