"""Particle filters: following a hidden state as the data come in."""

from sampling_lab import kit
from sampling_lab.lessons.particles import by_hand, corridor, family, tempered, tracking

KIDNAPPED = {"kidnap": 30, "to": 2}
NEAR_AT_THE_END = "At the end, the filter gives probability {near:.0%} to the cells near the robot."
EXPERIMENTS = [
    kit.Experiment(
        "by-hand",
        "Ten particles, by hand",
        group="Move, weight, resample",
        words="particle filter, particle filtering, bootstrap filter, hidden Markov model, HMM, "
        "forward algorithm, elapse time, umbrella world, dynamic Bayesian network, DBN, "
        "transition model, sensor model, emission probabilities, filtering distribution",
        question="A filter with ten particles estimates the probability of rain on each of five "
        "days. Each estimate differs from the exact probability. How large will the largest of "
        "the five differences be?",
        choices=["Less than 0.01", "Between 0.01 and 0.05", "More than 0.05"],
        usual=2,
        judge=lambda run: int(run.gap > 0.01) + int(run.gap > 0.05),
        result="The largest difference between the estimate and the exact probability was "
        "{gap:.3f}.",
        moral="Ten particles are too few for an accurate estimate. The error becomes smaller when "
        "we use more particles.",
    ),
    kit.Experiment(
        "corridor",
        "A lost robot",
        words="robot localisation, localization, Monte Carlo localization, MCL, belief, "
        "multimodal belief",
        view="corridor",
        question="The robot does not know where it is, and the three doors look the same to its "
        "sensor. Where will the particles be just after the robot has observed the first door?",
        choices=[
            "All at the first door",
            "In three groups, one at each door",
            "Still spread along the corridor",
        ],
        usual=1,
        judge=lambda run: run.least_door > 0.1,
        result="At time 5, the filter gave the three doors the probabilities {doors}. At the end, "
        "the filter gives probability {near:.0%} to the cells near the robot.{excuse}",
        moral="All the doors look the same, so the first door could be any of the three. But the "
        "gaps between the doors differ, so the distance to the next door shows where the robot is.",
    ),
    kit.Experiment(
        "tracking",
        "Tracking a moving object",
        words="Kalman filter, state space model, linear Gaussian, sequential importance "
        "resampling, filtering",
        view="tracking",
        question="A noisy sensor observes the position of a moving object. Which will usually be "
        "nearer to the true position: the latest observation, or the weighted mean of the "
        "particles?",
        choices=["The latest observation", "The mean of the particles"],
        usual=1,
        judge=lambda run: int(run.filter_off < run.sensor_off),
        result="The observations were typically {sensor_off:.2f} away from the true position. The "
        "mean of the particles was typically {filter_off:.2f} away. The Kalman filter's mean was "
        "typically {kalman_off:.2f} away. The Kalman filter is best on average, but not in every "
        "run.",
        moral="A filter combines all the observations so far, so the observations' random errors "
        "partly cancel.",
    ),
    kit.Experiment(
        "kidnapped",
        "A kidnapped robot",
        group="Where the filter fails",
        words="kidnapped robot problem, particle deprivation",
        view="corridor",
        settings=KIDNAPPED,
        question="At time 30, someone carries the robot to another cell (position), and the "
        "filter is not told. The robot then drives past the doors again. At the end, will most of "
        "the belief be near the robot's true position?",
        choices=["Yes", "No"],
        usual=1,
        judge=lambda run: int(run.near < 0.5),
        result=NEAR_AT_THE_END,
        moral="The filter makes new particles only by copying existing ones. If no particle is "
        "near the robot's new position, the filter cannot give that position any probability.",
    ),
    kit.Experiment(
        "rescued",
        "Recovering from a kidnapping",
        words="random particle injection, augmented MCL, recovery",
        view="corridor",
        settings=KIDNAPPED | {"scatter": 0.02},
        question="At time 30, someone carries the robot to another cell (position). In this "
        "filter, about 2% of the particles jump to a random cell at every move. At the end, will "
        "most of the belief be near the robot's true position?",
        choices=["Yes", "No"],
        usual=0,
        judge=lambda run: int(run.near < 0.5),
        result=NEAR_AT_THE_END,
        moral="A few particles jump to cells near the robot. These particles predict the sensor's "
        "next reports well, so they get large weights. The filter then makes many copies of them.",
    ),
    kit.Experiment(
        "never-resample",
        "A filter without resampling",
        words="weight degeneracy, sequential importance sampling, SIS",
        view="tracking",
        settings={"never": True, "sensor": 0.5},
        question="This filter never resamples: it keeps the same {size} particles. Their "
        "effective sample size (ESS) is {size} if their weights are equal, and 1 if one particle "
        "has all the weight. What will the ESS be at the end?",
        choices=["About 100", "About 20", "About 1 or 2"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.ess, [100, 20, 1.5]),
        result="At the end, the ESS is {ess:.1f}.",
        moral="After each observation, the particles near that observation gain weight compared "
        "with the others. Resampling would make the weights equal again. Without resampling, the "
        "weights become more and more unequal, until one or two particles have almost all the "
        "weight.",
    ),
    kit.Experiment(
        "sharp-sensor",
        "A very accurate sensor",
        words="peaked likelihood, sample impoverishment, informative observations",
        view="tracking",
        settings={"sensor": 0.01},
        question="The sensor's noise has a standard deviation of only 0.01. The effective sample "
        "size (ESS) is {size} if the particles have equal weights, and 1 if one has all the "
        "weight. What will the ESS typically be?",
        choices=["Nearly {size}", "About 50", "About 10 or less"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.usual_ess, [200, 50, 3]),
        result="The filter has one ESS at each time step. The median of these ESS values was "
        "{usual_ess:.1f}.",
        moral="With such an accurate sensor, a particle gets a large weight only if it is very "
        "close to the observation. But each particle makes its random move without using the "
        "observation. So very few particles land close enough.",
    ),
    kit.Experiment(
        "family-tree",
        "The ancestors of the particles",
        words="path degeneracy, genealogy, coalescence, smoothing, common ancestor",
        view="family",
        question="A particle's descendants are its copies, the copies of those copies, and so on. "
        "The filter starts with {size} particles. After 50 observations, how many of these "
        "initial particles will still have descendants?",
        choices=["Most of them", "About five of them", "Only one of them"],
        usual=2,
        judge=lambda run: kit.nearest_in_size(run.founders, [15, 5, 1]),
        result="The filter started with {size} particles. At the end, the number of these that "
        "still have descendants is {founders}.",
        moral="When we resample, some particles usually get no copies. Once an initial particle "
        "has lost all its descendants, it cannot get new ones. In the end, only one initial "
        "particle has descendants. So every surviving path starts at the same position.",
    ),
    kit.Experiment(
        "tempered",
        "Two modes and a normalising constant",
        group="Without a time series",
        words="sequential Monte Carlo sampler, SMC, tempering, annealed importance sampling, AIS, "
        "marginal likelihood, evidence, normalising constant",
        view="tempered",
        question="The target has two modes (peaks), and the right-hand mode has more probability. "
        "In the later stages, a particle cannot move from one mode to the other. How will the "
        "particles be divided between the modes at the end?",
        choices=["All in one mode", "Half in each mode", "In proportion to probability"],
        usual=2,
        judge=lambda run: kit.nearest(run.right.value, [1, 0.5, 0.75]),
        result="The estimated probability of the right-hand mode is {right} (exact "
        "{right_exact:.2f}). The estimate of the normalising constant Z (the area under p̃) is "
        "{area} (exact {area_exact:.2f}).",
        moral="When a mode gains probability from one stage to the next, its particles get larger "
        "weights and are copied more often. So no particle needs to move between the modes.",
    ),
]

LESSON = kit.Lesson(
    path="particles",
    title="Particle filters",
    short_title="Particles",
    by_hand="by-hand",
    cover=kit.Cover("Track a hidden state with many weighted samples.", "tracking", "track", 80),
    methods=[
        kit.Method(
            "Particle filter",
            "by-hand",
            suits="A hidden state that changes over time",
            formula=r"Move by $P(x_t \mid x_{t-1})$, weight by $P(y_t \mid x_t)$, resample",
            cost="Each observation needs $N$ particles to be moved and weighted",
            failure="No particle is near the true state",
        ),
    ],
    views=[by_hand.VIEW, corridor.VIEW, tracking.VIEW, family.VIEW, tempered.VIEW],
    experiments=EXPERIMENTS,
)
