"""Hamiltonian Monte Carlo, leapfrog by leapfrog, with its energy beside it."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.chains.kernels.momentum import hamiltonian_step, leapfrog
from sampling_core.chains.trace import ChainTrace
from sampling_core.type_aliases import Floats, Ints
from sampling_lab import kit
from sampling_lab.kit.chains.choices import PLANES, Chosen, targets
from sampling_lab.kit.chains.deciding import DECIDE, verdict_fields
from sampling_lab.kit.chains.shapes import frame
from sampling_lab.kit.chains.stage import (
    ACCEPTED,
    RECORD,
    Stage,
    first_chain,
    with_late_draws,
    worded,
)
from sampling_lab.scene import (
    Axis,
    Coded,
    Knob,
    Mark,
    Panel,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
    Track,
    label,
)

DETAILED_STEPS, SHOWN_LEAPS = 80, 500
PHASES = {
    "start": Phase(
        "", "Think of −log p as a bowl, lowest where p is highest. A puck rests at the ring."
    ),
    "flick": Phase(
        "flick: a random momentum",
        "Draw {n}: the puck is flicked. Its energy is height in the bowl {height:.2f} + motion "
        "{motion:.2f} = "
        "{energy:.2f}.",
        stop="Flick",
    ),
    "leap": Phase(
        "leapfrog: push, glide, push",
        "Leapfrog {leap}, with ε = {epsilon:g}: add (ε/2)∇log p to r, then εr to z, then "
        "(ε/2)∇log p at the new z to r.",
        when={"is_out": "Leapfrog {leap}: here p is zero, so the puck is out of the bowl."},
        stop="A leapfrog",
    ),
    "ratio": Phase(
        "ratio = exp(−rise in energy)",
        "The energy should not have changed. It rose by {rise:.3g}, so the ratio is {ratio:.3g}.",
        when={
            "fell": "The energy should not have changed. It fell by {rise:.3g}, so the ratio is "
            "{ratio:.3g}.",
            "is_out": "The path ended where p is zero, so the ratio is 0.",
        },
        stop="The energy",
    ),
    "decide": DECIDE,
    "record": RECORD,
}


@dataclass(frozen=True)
class Settings(Chosen):
    target: str = targets("correlated", PLANES)
    stride: float = kit.slider("Step", 0.3, 0.01, 1.5, 0.01)
    leapfrogs: int = kit.slider("Leapfrogs", 7, 1, 40)
    flick_x: float = kit.slider("First flick, across", 1.5, -3.0, 3.0, 0.1, tucked=True)
    flick_y: float = kit.slider("First flick, up", -0.5, -3.0, 3.0, 0.1, tucked=True)
    draws: int = kit.ladder("Draws", 400, [200, 400, 1000, 3000], tucked=True)
    seed: int = kit.random_seed()


def run(s: Settings) -> ChainTrace:
    how = {"draws": s.draws, "chains": 1, "leapfrogs": s.leapfrogs, "rng": s.seed}
    return sc.hamiltonian(s.p, step=s.stride, start=s.start, momentum=[s.flick_x, s.flick_y], **how)


def _arrow_scale(target: sc.Target) -> Floats:
    return np.asarray(np.diff(frame(target))[:, 0] / 8)


@np.errstate(all="ignore")
def draw(whole: ChainTrace) -> Scene:
    trace, target = first_chain(whole), whole.target
    if target.dimension != 2:
        raise sc.InputError("To draw the puck, give it a target of two variables.")
    leaps = len(trace.details[0].path) - 1
    flights = trace.details[: max(SHOWN_LEAPS // leaps, 2)]
    detailed = min(max(DETAILED_STEPS // (leaps + 4), 2), len(flights))
    order = ["flick", *["leap"] * leaps, "ratio", "decide", "record"]
    timeline = with_late_draws(
        Timeline.repeating(worded(PHASES, target), detailed, order), trace.draws
    )
    stage, count = Stage(trace, timeline, "decide"), len(flights)
    z, momentum, gradient = (
        np.array([[getattr(puck, part)[0] for puck in each.path] for each in flights])
        for part in ("z", "momentum", "gradient")
    )
    height = target.grid.log_p.max() - target.log_p(z.reshape(-1, 2)).reshape(count, -1)  # type: ignore[union-attr]
    motion = np.vecdot(momentum, momentum) / 2
    energy = height + motion
    rise, u = energy[:, -1] - energy[:, 0], np.array([each.u[0] for each in flights])

    # A detailed path grows leap by leap, and a later one appears whole. Each goes with its draw.
    at, starts = timeline.at("flick", "leap"), timeline.starts[:count]
    born = np.vstack([at.reshape(detailed, -1), starts[detailed:, None].repeat(leaps + 1, 1)])
    until = (timeline.ends[:count, None] + 1).repeat(leaps + 1, 1)
    puck, sliding = z[:detailed].reshape(-1, 2), timeline.during("flick", "leap", "ratio")
    tip = puck + momentum[:detailed].reshape(-1, 2) * _arrow_scale(target)
    verdict = Coded(["rejected", "kept"], trace.accepted[0, :count])
    marks: list[Mark] = [
        _joined(z[..., 0], z[..., 1], born, until, "proposal"),
        Points(
            *z.reshape(-1, 2).T, born=born.ravel(), until=until.ravel(), color="proposal", size=6
        ),
        Segments(
            *stage.following(puck, at),
            *stage.following(tip, at),
            color="active",
            width=3,
            arrow=True,
            shown=sliding,
        ),
        Points(*stage.following(puck, at), color="active", size=12, shown=sliding),
        Points(
            *z[:, -1].T,
            born=stage.moved[1 : count + 1],
            until=until[:, 0],
            symbol="diamond",
            size=12,
            color=verdict,
        ),
    ]
    parts = {"height": height, "motion": motion, "energy": energy}
    return stage.scene(
        marks,
        beside={"energy": _energy_panel(parts, born, until, detailed)},
        readouts=[
            _vector("position z", "z", z[:detailed], timeline),
            _vector("momentum r", "r", momentum[:detailed], timeline),
            _vector("gradient ∇log p", "g", gradient[:detailed], timeline),
            ACCEPTED.since(timeline.after(3)),
            *[Readout("paths that blew up", "{divergences:,}")] * bool(trace.divergences),
        ],
        fields={
            **{name: Track(values[:detailed].ravel(), at) for name, values in parts.items()},
            **verdict_fields(stage, np.exp(-rise[:detailed]), u[:detailed]),
            "epsilon": flights[0].step[0, 0],
            "leap": Track(np.tile(np.arange(leaps + 1), detailed), at),
            "rise": Track(abs(rise), starts),
            "is_out": Track(np.isinf(height[:detailed]).ravel(), at),
            "fell": Track(rise < 0, starts),
        },
        opening=1,
        code=[hamiltonian_step, leapfrog, sc.hamiltonian],
    )


def _vector(name: str, letter: str, paths: Floats, timeline: Timeline) -> Readout:
    """Before and after each detailed leapfrog, so that it can be checked by hand."""
    at, after = timeline.at("flick", "leap"), paths.reshape(-1, 2)
    fields = {
        f"{letter}_{when}_{axis}": Track(values[:, axis], at)
        for when, values in (("old", np.roll(after, 1, axis=0)), ("new", after))
        for axis in range(2)
    }
    old, new = (f"({{{letter}_{w}_0:.3g}}, {{{letter}_{w}_1:.3g}})" for w in ("old", "new"))
    is_shown, is_leap = (timeline.is_in(*p).astype(int) for p in (("flick", "leap"), ("leap",)))
    title, note = Track(["", name], pick=is_shown), Track(["", f"before: {old}"], pick=is_leap)
    return Readout(title, new, note=note, fields=fields)


def _joined(
    x: Floats, y: Floats, born: Ints, until: Ints, color: str, width: float = 2
) -> Segments:
    """Each row is a path, which grows as its points are born."""
    ends = (each.ravel() for each in (x[:, :-1], y[:, :-1], x[:, 1:], y[:, 1:]))
    return Segments(
        *ends, born=born[:, 1:].ravel(), until=until[:, 1:].ravel(), color=color, width=width
    )


def _energy_panel(parts: dict[str, Floats], born: Ints, until: Ints, detailed: int) -> Panel:
    """After the paths that are drawn, the last one's energy stays."""
    top = 1.3 * max(parts["energy"][:detailed, 0].max(), parts["energy"][-1, 0])
    leap = np.broadcast_to(np.arange(born.shape[1], dtype=float), born.shape)
    until = np.where(until == until.max(), 10**6, until)
    looks = {"height": ("target", 2), "motion": ("proposal", 2), "energy": ("ink", 4)}
    marks: list[Mark] = [_joined(leap, parts[name], born, until, *looks[name]) for name in parts]
    for name, (color, _) in looks.items():
        tip = (
            Track(leap.ravel(), born.ravel()),
            Track(np.fmin(parts[name], top).ravel(), born.ravel()),
        )
        marks.append(label(*tip, f" {name}", color, align="left", side="middle"))
    return Panel(
        marks, Axis(0, 1.35 * leap.max(), "leapfrog"), Axis(0, top), "Energy along the path"
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    (x, y), (wide, tall) = settings.start, _arrow_scale(settings.p)
    across = kit.notches(settings, "flick_x", lambda values: x + wide * values)
    up = kit.notches(settings, "flick_y", lambda values: y + tall * values)
    tip = x + wide * settings.flick_x, y + tall * settings.flick_y
    landing = int(scene.timeline.at("ratio")[0]) - 1
    flick = Knob("flick_x", "flick", *tip, across=across, up=up, color="active", step=landing)
    return settings.knobs(flick)


VIEW = kit.View(
    id="leapfrog",
    tagline="Turn p upside down into a bowl, flick a puck, and let it slide. Its **momentum** "
    "carries it far, in small steps called **leapfrogs**, and its **energy** judges the move.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["stride"],
    heavy=lambda settings: settings.draws * settings.leapfrogs > 9000,
    why=r"""
        The bowl is lowest where $p$ is highest. Give the point $z$ a random Gaussian momentum $r$,
        as if it were a puck that has been flicked. Their total energy is

        $$
        H = -\log p(z) + \tfrac{1}{2} |r|^2,
        $$

        and under the density $e^{-H}$, $z$ follows $p$. A puck that slides with no friction keeps
        $H$ the same, so the pair $(z, r)$ is just as probable at the end as at the start.

        A computer slides it in **leapfrogs** of size $\varepsilon$: half a push from the gradient,
        a glide, and half a push. That changes $H$ a little. But it can be run exactly backward, and
        it never bunches paths together, so accepting with probability $\min(1, e^{-\Delta H})$
        makes up for the change $\Delta H$.

        This is **Hamiltonian Monte Carlo** (HMC). Here its moves average {jump:.2f}, and
        {acceptance:.0%} are accepted. The first flick is yours, and the rest are random.
    """,
    fails=r"""
        - **Too large a step.** In a direction where $p$ has width $s$, leapfrog is stable only for
          $\varepsilon < 2s$. Past that the energy explodes: the path **diverges**.
        - **Too long a path.** On a Gaussian of width $s$, a path of length $2\pi s$ ends where it
          began. [NUTS](hamiltonian?experiment=nuts) chooses the length for you.
        - **It needs a gradient**, so it cannot move discrete variables, and a flick seldom has the
          energy to cross between far modes.
    """,
)
