"""Hamiltonian Monte Carlo, leapfrog by leapfrog, with its energy beside it."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import sampling_core as sc
from sampling_core.chains.kernels.momentum import hamiltonian_step, leapfrog
from sampling_core.chains.trace import ChainTrace
from sampling_core.type_aliases import Floats, Ints
from sampling_lab import kit
from sampling_lab.kit.chains.choices import (
    LINES,
    Chosen,
    has_usual_size,
    own_size,
    targets,
    usual_step,
)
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
    Curve,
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
RIM = 8
"""The greatest potential energy in the picture of a bowl."""
PHASES = {
    "start": Phase(
        "",
        "The puck starts at the small circle. Its height above the bottom of the bowl is called "
        "its potential energy. The bowl is lowest where the density p is highest.",
    ),
    "flick": Phase(
        "sample a random momentum r",
        "Iteration {n}: the puck gets a new momentum r. For the unnormalised density p̃, "
        "−log p̃ is {level:.2f} here and {bottom:.2f} at the bottom of the bowl. The difference, "
        "{height:.2f}, is the potential energy. Adding the kinetic energy |r|²/2 = {motion:.2f} "
        "gives the total energy, {energy:.2f}.",
        stop="Momentum",
    ),
    "leap": Phase(
        "leapfrog steps: update r, then z, then r",
        "Leapfrog step {leap} has size ε = {epsilon:g}. First, add ε/2 × (gradient of log p) to "
        "the momentum r. Next, add εr to the position z. Finally, update r in the same way, using "
        "the gradient at the new z.",
        when={
            "is_out": "After leapfrog step {leap}, the puck is at a point where the density is "
            "zero, so its potential energy is infinite."
        },
        stop="Leapfrog step",
    ),
    "ratio": Phase(
        "ratio = exp(old energy − new energy)",
        "On an exact path, the total energy stays constant. On this simulated path, it rose by "
        "{rise:.3g}. The acceptance ratio is exp(old energy − new energy) = {ratio:.3g}.",
        when={
            "fell": "On an exact path, the total energy stays constant. On this simulated path, "
            "it fell by {rise:.3g}. The acceptance ratio is exp(old energy − new energy) = "
            "{ratio:.3g}.",
            "is_out": "The path ended at a point where the density is zero, so the acceptance "
            "ratio is 0.",
        },
        stop="Energy",
    ),
    "decide": DECIDE,
    "record": RECORD,
}


@dataclass(frozen=True)
class Settings(Chosen):
    target: str = targets("correlated")
    stride: float = kit.slider(
        "Step size", partial(usual_step, 0.3), 0.01, 1.5, 0.01, when=has_usual_size
    )
    own_stride: float = own_size("Step size", 0.2)
    leapfrogs: int = kit.slider("Leapfrog steps", 7, 1, 40)
    flick_x: float = kit.slider("First momentum, horizontal", 1.5, -3.0, 3.0, 0.1, tucked=True)
    flick_y: float = kit.slider(
        "First momentum, vertical",
        -0.5,
        -3.0,
        3.0,
        0.1,
        tucked=True,
        when=lambda e: e.target not in LINES,
    )
    draws: int = kit.ladder("Iterations", 400, [200, 400, 1000, 3000], tucked=True)
    seed: int = kit.random_seed()


def run(s: Settings) -> ChainTrace:
    how = {"draws": s.draws, "chains": 1, "leapfrogs": s.leapfrogs, "rng": s.seed}
    momentum = [s.flick_x, s.flick_y][: s.p.dimension]
    return sc.hamiltonian(s.p, step=s.size(), start=s.start, momentum=momentum, **how)


def _arrow_scale(target: sc.Target) -> Floats:
    return np.asarray(np.diff(frame(target))[:, 0] / 8)


def _bottom(target: sc.Target) -> float:
    """The least −log p̃. It is rounded as in the captions, so that their subtraction is exact."""
    assert target.grid
    return float(np.round(-target.grid.log_p.max(), 2) + 0)


@np.errstate(all="ignore")
def _height(target: sc.Target, z: Floats) -> Floats:
    """The potential energy, which is 0 at the bottom of the bowl."""
    log_p = target.log_p(z.reshape(-1, target.dimension)).reshape(z.shape[:-1])
    return np.asarray(-log_p - _bottom(target))


def _place(target: sc.Target, z: Floats) -> Floats:
    """Where the puck is drawn. With one variable, it rides on the side of the bowl."""
    if target.dimension == 2:
        return z
    return np.stack([z[..., 0], np.fmin(_height(target, z), RIM)], axis=-1)


def _bowl(target: sc.Target, marks: list[Mark]) -> Panel:
    ((low, high),) = frame(target)
    z = np.linspace(low, high, 240)
    wall = Curve(z, np.fmin(_height(target, z[:, None]), 2 * RIM), "target")
    heights = Axis(-0.5, RIM + 0.5)
    return Panel([wall, *marks], Axis(low, high), heights, "The bowl: −log p, above its minimum")


@np.errstate(all="ignore")
def draw(whole: ChainTrace) -> Scene:
    trace, target = first_chain(whole), whole.target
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
    height, places = _height(target, z), _place(target, z)
    motion = np.vecdot(momentum, momentum) / 2
    energy = height + motion
    rise, u = energy[:, -1] - energy[:, 0], np.array([each.u[0] for each in flights])

    # A detailed path grows leap by leap, and a later one appears whole. Each goes with its draw.
    at, starts = timeline.at("flick", "leap"), timeline.starts[:count]
    born = np.vstack([at.reshape(detailed, -1), starts[detailed:, None].repeat(leaps + 1, 1)])
    until = (timeline.ends[:count, None] + 1).repeat(leaps + 1, 1)
    puck, sliding = places[:detailed].reshape(-1, 2), timeline.during("flick", "leap", "ratio")
    tip = puck.copy()
    tip[:, : target.dimension] += np.concatenate(momentum[:detailed]) * _arrow_scale(target)
    tail, head = ([Track(each, at) for each in points.T] for points in (puck, tip))
    verdict = Coded(["rejected", "kept"], trace.accepted[0, :count])
    marks: list[Mark] = [
        _joined(places[..., 0], places[..., 1], born, until, "proposal"),
        Points(
            *places.reshape(-1, 2).T,
            born=born.ravel(),
            until=until.ravel(),
            color="proposal",
            size=6,
        ),
        Segments(
            *tail,
            *head,
            color="active",
            width=3,
            arrow=True,
            shown=sliding,
        ),
        Points(*tail, color="active", size=12, shown=sliding),
        Points(
            *places[:, -1].T,
            born=stage.moved[1 : count + 1],
            until=until[:, 0],
            symbol="diamond",
            size=12,
            color=verdict,
        ),
    ]
    parts = {"height": height, "motion": motion, "energy": energy}
    scene = stage.scene(
        marks if target.dimension == 2 else [],
        beside={"energy": _energy_panel(parts, born, until, detailed)},
        readouts=[
            _vector("position z", "z", z[:detailed], timeline),
            _vector("momentum r", "r", momentum[:detailed], timeline),
            _vector("gradient ∇log p", "g", gradient[:detailed], timeline),
            ACCEPTED.since(timeline.after(3)),
            *[Readout("divergent paths", "{divergences:,}")] * bool(trace.divergences),
        ],
        fields={
            **{name: Track(values[:detailed].ravel(), at) for name, values in parts.items()},
            **verdict_fields(stage, np.exp(-rise[:detailed]), u[:detailed]),
            "level": Track(height[:detailed].ravel() + _bottom(target), at),
            "bottom": _bottom(target),
            "epsilon": flights[0].step[0, 0],
            "leap": Track(np.tile(np.arange(leaps + 1), detailed), at),
            "rise": Track(abs(rise), starts),
            "is_out": Track(np.isinf(height[:detailed]).ravel(), at),
            "fell": Track(rise < 0, starts),
        },
        opening=1,
        code=[hamiltonian_step, leapfrog, sc.hamiltonian],
    )
    if target.dimension == 2:
        return scene
    return replace(
        scene,
        panels={"bowl": _bowl(target, marks), **scene.panels},
        grid=["bowl " * 5 + "energy " * 3, "target " * 5 + "trace " * 3],
        phone_grid=["bowl bowl"] * 5 + ["target energy"] * 4,
        setup=["bowl", "target"],
    )


def _vector(name: str, letter: str, paths: Floats, timeline: Timeline) -> Readout:
    """Before and after each detailed leapfrog, so that it can be checked by hand."""
    at, after = timeline.at("flick", "leap"), np.concatenate(paths)
    axes = range(paths.shape[-1])
    fields = {
        f"{letter}_{when}_{axis}": Track(values[:, axis], at)
        for when, values in (("old", np.roll(after, 1, axis=0)), ("new", after))
        for axis in axes
    }
    old, new = (", ".join(f"{{{letter}_{w}_{axis}:.3g}}" for axis in axes) for w in ("old", "new"))
    old, new = (f"({each})" if axes[1:] else each for each in (old, new))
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
    words = {"height": "potential", "motion": "kinetic", "energy": "total"}
    for name, (color, _) in looks.items():
        tip = (
            Track(leap.ravel(), born.ravel()),
            Track(np.fmin(parts[name], top).ravel(), born.ravel()),
        )
        marks.append(label(*tip, f" {words[name]}", color, align="left", side="middle"))
    return Panel(
        marks, Axis(0, 1.35 * leap.max(), "leapfrog step"), Axis(0, top), "Energy along the path"
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    is_line = settings.p.dimension == 1
    x, y = _place(settings.p, settings.start)
    wide, tall, *_ = *_arrow_scale(settings.p), 0
    across = kit.notches(settings, "flick_x", lambda values: x + wide * values)
    up = kit.notches(settings, "flick_y", lambda values: y + tall * values)
    tip = x + wide * settings.flick_x, y + tall * settings.flick_y
    landing = int(scene.timeline.at("ratio")[0]) - 1
    flick = Knob("flick_x", "momentum", *tip, across=across, up=up, color="active", step=landing)
    if is_line:
        return {**settings.knobs(), "bowl": [replace(flick, up=None)]}
    return settings.knobs(flick)


VIEW = kit.View(
    id="leapfrog",
    tagline="**Hamiltonian Monte Carlo (HMC)** imagines a puck (a disc) sliding in a bowl. The "
    "bowl's height at each point is −log p, where p is the target density. We give the puck a "
    "random **momentum** (velocity), and simulate its path in small **leapfrog steps**. The end "
    "of the path is proposed as the next sample.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["stride", "own_stride"],
    heavy=lambda settings: settings.draws * settings.leapfrogs > 9000,
    why=r"""
        **Hamiltonian Monte Carlo** (HMC) treats the state $z$ as the position of a puck in a bowl.
        In each iteration, we sample a **momentum** $r$ from a standard Gaussian. The momentum is
        the velocity of the puck. The total energy of the puck is

        $$
        H = -\log p(z) + \tfrac{1}{2} |r|^2.
        $$

        The first term is the height of the bowl, and is called the **potential energy**. The second
        term grows with the speed, and is called the **kinetic energy**.

        Multiplying $p$ by a constant adds the same amount to every value of $H$. HMC uses only
        changes in $H$, so it does not need the normalising constant of $p$. On this page, we choose
        the constant so that the bottom of the bowl has height 0.

        HMC samples pairs $(z, r)$ from a density proportional to $e^{-H}$. This density is $p(z)$
        times a Gaussian density for $r$. So if we ignore $r$, the values of $z$ are samples from
        $p$. As the puck slides, it gains speed when it loses height, and $H$ stays constant. The
        density of $(z, r)$ depends only on $H$. So this density is the same at both ends of an
        exactly simulated path.

        We simulate the path with **leapfrog steps** of size $\varepsilon$. Each step has three
        parts. First, we multiply the gradient of $\log p$ by $\varepsilon/2$, and add the result to
        $r$. Next, we add $\varepsilon r$ to $z$. Finally, we repeat the update of $r$, using the
        gradient at the new $z$.

        The simulation is not exact, so the total energy changes by an amount $\Delta H$. We correct
        this error by accepting the end of the path with probability $\min(1, e^{-\Delta H})$. This
        acceptance rule is correct because leapfrog steps have two properties. First, the steps are
        **reversible**: if we reverse the momentum, the puck goes back along the same path. Second,
        the steps **preserve volume**. Imagine moving every point in a region of $(z, r)$ values by
        one step. The region may change its shape, but its volume stays the same.

        In this run, the chain moved an average distance of {jump:.2f} per iteration, and the
        acceptance rate was {acceptance:.0%}. You can drag the arrow to choose the momentum of the
        first iteration. In every later iteration, the momentum is random.
    """,
    fails=r"""
        - **The step size can be too large.** Suppose that a Gaussian target has standard deviation
          $s$ in its narrowest direction. The leapfrog step size must then be less than $2s$. With a
          larger step size, the total energy grows very quickly, and we say that the path
          **diverges**.
        - **The path can be too long.** By the length of a path, we mean the step size times the
          number of steps. If the target is a Gaussian with standard deviation $s$, the puck swings
          back and forth in the bowl. One full swing takes a path of length about $6.28 \times s$. A
          path of this length ends where it began, so the chain hardly moves. [The No-U-Turn
          sampler](hamiltonian?experiment=nuts) chooses the length automatically.
        - **HMC needs a gradient**, and a gradient exists only for continuous variables. So HMC
          cannot update discrete variables.
        - **HMC can miss a mode that is far from the start.** A region of very low density between
          two modes is like a high wall in the bowl. The puck rarely gets enough momentum to climb
          over this wall.
    """,
)
