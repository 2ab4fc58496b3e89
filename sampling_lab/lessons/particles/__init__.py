"""Particle filters: following a hidden state as the data come in."""

from sampling_lab import kit
from sampling_lab.lessons.particles import by_hand, corridor, family, tempered, tracking

KIDNAPPED = {"kidnap": 30, "to": 2}
EXPERIMENTS = [
    kit.Experiment(
        "by-hand",
        "Ten particles, by hand",
        group="Move, weigh, resample",
        words="particle filter, particle filtering, bootstrap filter, hidden Markov model, HMM, "
        "forward algorithm, elapse time, umbrella world, dynamic Bayesian network, DBN",
        question="Ten particles will estimate the chance of rain, five times. How large will their "
        "worst gap from the exact chance be?",
        choices=["Under 0.01", "0.01 to 0.05", "Over 0.05"],
        usual=2,
        judge=lambda run: int(run.gap > 0.01) + int(run.gap > 0.05),
        result="It was {gap:.3f}.",
        moral="Ten are rough, but they take the same steps as the exact algorithm.",
    ),
    kit.Experiment(
        "corridor",
        "A lost robot",
        words="robot localisation, localization, Monte Carlo localization, MCL, belief, "
        "multimodal belief",
        view="corridor",
        question="The doors all look alike. When the robot has passed the first, where will the "
        "particles be?",
        choices=["All at that door", "At all three doors", "Still everywhere"],
        usual=1,
        judge=lambda run: run.least_door > 0.1,
        result="At time 5 the three doors held {doors} of the belief. At the end, {near:.0%} of it "
        "is near the robot.{excuse}",
        moral="Only the gaps between the doors can tell them apart.",
    ),
    kit.Experiment(
        "tracking",
        "Tracking",
        words="Kalman filter, state space model, linear Gaussian, sequential importance "
        "resampling, filtering",
        view="tracking",
        question="Which will be nearer to the true position: the latest reading, or the "
        "particles' mean?",
        choices=["The reading", "The particles' mean"],
        usual=1,
        judge=lambda run: int(run.filter_off < run.sensor_off),
        result="The readings were typically {sensor_off:.2f} off, the particles {filter_off:.2f}, "
        "and the Kalman filter {kalman_off:.2f}. It is best on average, not on each path.",
        moral="A filter uses all the earlier readings too.",
    ),
    kit.Experiment(
        "kidnapped",
        "A kidnapped robot",
        group="Where it breaks",
        words="kidnapped robot problem, particle deprivation",
        view="corridor",
        settings=KIDNAPPED,
        question="At time 30 the robot is carried elsewhere. It then passes three doors. At the "
        "end, will most of the belief be near it?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(run.near < 0.5),
        result="At the end, {near:.0%} of the belief is near the robot.",
        moral="Resampling only copies. With no particle near the truth, none can be rewarded.",
    ),
    kit.Experiment(
        "rescued",
        "The rescue",
        words="random particle injection, augmented MCL, recovery",
        view="corridor",
        settings=KIDNAPPED | {"scatter": 0.02},
        question="Now 2 in 100 particles jump to a random cell at each move. At the end, will most "
        "of the belief be near the kidnapped robot?",
        choices=["Yes", "No"],
        usual=0,
        judge=lambda run: int(run.near < 0.5),
        result="At the end, {near:.0%} of the belief is near the robot.",
        moral="One lucky particle is enough: each door multiplies its copies.",
    ),
    kit.Experiment(
        "never-resample",
        "Never resample",
        words="weight degeneracy, sequential importance sampling, SIS",
        view="tracking",
        settings={"never": True, "sensor": 0.5},
        question="The {size} particles keep their weights, and are never resampled. How many will "
        "they be worth at the end?",
        choices=["About 100", "About 20", "One or two"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.ess, [100, 20, 1.5]),
        result="Their effective sample size (ESS) ends at {ess:.1f}.",
        moral="Each weight is a product over all readings, and products drift ever further apart.",
    ),
    kit.Experiment(
        "sharp-sensor",
        "A sensor too sharp",
        words="peaked likelihood, sample impoverishment, informative observations",
        view="tracking",
        settings={"sensor": 0.01},
        question="The sensor is now 150 times as exact. What will the {size} particles be worth at "
        "each reading?",
        choices=["Nearly all of them", "About 50", "A handful"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.usual_ess, [200, 50, 3]),
        result="Their effective sample size (ESS) is typically {usual_ess:.1f}.",
        moral="They move before they look, so hardly any land where the sensor allows.",
    ),
    kit.Experiment(
        "family-tree",
        "The family tree",
        words="path degeneracy, genealogy, coalescence, smoothing, common ancestor",
        view="family",
        question="After 50 readings, how many of the first {size} particles will have descendants?",
        choices=["Most", "About five", "One"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.founders, [15, 5, 1]),
        result="{founders} of {size}.",
        moral="The filter knows the present well, but has only one story of the distant past.",
    ),
    kit.Experiment(
        "tempered",
        "Two modes, and Z",
        group="With no time series",
        words="sequential Monte Carlo sampler, SMC, tempering, annealed importance sampling, AIS, "
        "marginal likelihood, evidence, normalising constant",
        view="tempered",
        question="Once the valley forms, short steps cannot cross it. How will the particles end "
        "up?",
        choices=["All in one hump", "Half in each", "In proportion to area"],
        usual=2,
        judge=lambda run: kit.nearest(run.right.value, [1, 0.5, 0.75]),
        result="A share {right} is on the right, for the exact {right_exact:.2f}. The area is "
        "{area}, for the exact {area_exact:.2f}.",
        moral="Resampling moves weight between the humps, so no particle has to.",
    ),
]

LESSON = kit.Lesson(
    path="particles",
    title="Particle filters",
    short_title="Particles",
    by_hand="by-hand",
    cover=kit.Cover("Follow a hidden state with a crowd of guesses.", "tracking", "track", 80),
    methods=[
        kit.Method(
            "Particle filter",
            "by-hand",
            suits="A state that changes with time",
            formula=r"Move by $P(x_t \mid x_{t-1})$, weigh by $P(y_t \mid x_t)$, resample",
            cost="$N$ moves for each observation",
            failure="No particle is near the truth",
        ),
    ],
    views=[by_hand.VIEW, corridor.VIEW, tracking.VIEW, family.VIEW, tempered.VIEW],
    experiments=EXPERIMENTS,
)
