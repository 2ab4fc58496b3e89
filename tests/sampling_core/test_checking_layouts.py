"""What real tools write is read as the same samples, or refused by name."""

from io import BytesIO, StringIO
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sampling_core as sc
from benchmarks.checking import BELL, RIDGE

CHAINS = sc.metropolis(RIDGE, draws=300, chains=3, step=0.7, rng=0).samples.round(7)
LINE, POINTS = CHAINS[..., 0], CHAINS.reshape(-1, 2)


def saved(array, **how):
    np.savetxt(file := StringIO(), array, **how)
    return file.getvalue()


def stan_file(chain, names="a,b", warm_up=20):
    def rows(points):
        return "".join(f"-1.5,0.93,0.41,2,3,0,2.2,{','.join(map(str, p))}\n" for p in points)

    header = "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__"
    return (
        f"# model = homework\n#   num_samples = 300 (Default)\n{header},{names}\n"
        + rows(50 + chain[:warm_up])
        + "# Adaptation terminated\n# Step size = 0.41\n# 0.9, 1.1\n"
        + rows(chain)
        + "# \n#  Elapsed Time: 0.01 seconds (Warm-up)\n"
    )


def coda_file(chain):
    return "".join(f"{1001 + 5 * n}  {x}\n" for column in chain.T for n, x in enumerate(column))


class Variable:
    """As much of xarray's DataArray as is used."""

    def __init__(self, values, dims):
        self.values, self.dims = values, dims

    def transpose(self, *first):
        order = [*first[:-1], *(dim for dim in self.dims if dim not in first)]
        return Variable(self.values.transpose([self.dims.index(dim) for dim in order]), order)

    def to_numpy(self):
        return self.values


def inference_data(**variables):
    return SimpleNamespace(groups=[], posterior=SimpleNamespace(dims=[], data_vars=variables))


FRAMES = [pd.DataFrame(chain, columns=["mu", "w"]) for chain in CHAINS]
LONG = pd.concat(FRAMES, keys=range(3), names=["chain", "draw"])
THREE_CHAINS = {
    "emcee": CHAINS.swapaxes(0, 1),
    "emcee's sampler": SimpleNamespace(get_chain=lambda: CHAINS.swapaxes(0, 1)),
    "emcee, flat": CHAINS.swapaxes(0, 1).reshape(-1, 2),
    "Stan files": [stan_file(chain).encode() for chain in CHAINS],
    "Stan files, joined": "".join(map(stan_file, CHAINS)),
    "CODA files": list(map(coda_file, CHAINS)),
    "ArviZ": inference_data(theta=Variable(CHAINS.T, ["theta_dim_0", "draw", "chain"])),
    "ArviZ's frame": LONG.reset_index(),
    "ArviZ's CSV": LONG.to_csv(),
    "NumPyro": {"theta": CHAINS},
    "frames": FRAMES,
    "frames, joined": pd.concat(FRAMES).to_csv(),
}


@pytest.mark.parametrize("form", THREE_CHAINS)
def test_chains_as_tools_write_them(form):
    draws = sc.check_samples(THREE_CHAINS[form], RIDGE, burn_in=10).draws
    assert draws.values == pytest.approx(CHAINS[:, 10:].reshape(-1, 2))
    assert not draws.is_weighted


ON_A_LINE = {
    "columns": LINE.T,
    "saved rows": saved(LINE, delimiter=","),
    "side by side": pd.DataFrame(LINE.T, columns=["Chain 1", "Chain 2", "Chain 3"]).to_csv(),
    "a parameter w": [stan_file(chain[:, :1], "w") for chain in CHAINS],
    "lists": LINE.tolist(),
}


@pytest.mark.parametrize("form", ON_A_LINE)
def test_chains_of_one_coordinate(form):
    draws = sc.check_samples(ON_A_LINE[form], BELL, burn_in=10).draws
    assert draws.values[:, 0] == pytest.approx(LINE[:, 10:].ravel())


def test_chains_may_differ_in_length():
    draws = sc.check_samples([LINE[0], LINE[1, :200]], BELL, burn_in=0).draws
    assert draws.lengths.tolist() == [300, 200]


ONE_CHAIN = {
    "savetxt": saved(POINTS),
    "savetxt, y first": saved(POINTS[:, ::-1], header="y x"),
    "savetxt, a header with commas": saved(POINTS[:, ::-1], header="y, x"),
    "savetxt, a title": saved(POINTS[:, ::-1], header="Seed 1\ny x", delimiter=","),
    "savetxt, a counter": saved(np.c_[range(900), POINTS]),
    "savetxt, across": saved(POINTS.T),
    "pandas": pd.DataFrame(POINTS).to_csv(),
    "pandas, no index": pd.DataFrame(POINTS).to_csv(index=False),
    "pandas, twice": pd.read_csv(StringIO(pd.DataFrame(POINTS).to_csv())).to_csv(),
    "R's write.table": '"V1" "V2"\n'
    + "".join(f'"{n}" {x} {y}\n' for n, (x, y) in enumerate(POINTS)),
    "a spreadsheet": "x;y;;\n" + saved(POINTS, fmt="%.7f;%.7f;;").replace(".", ","),
    "with its decisions": pd.DataFrame(POINTS).assign(
        accepted=np.r_[1, np.diff(POINTS[:, 0]) != 0]
    ),
    "with the log density": pd.DataFrame({"a": POINTS[:, 0], "logp": -0.5, "b": POINTS[:, 1]}),
    "records": np.rec.fromarrays(POINTS.T[::-1], names="y,x"),
}


@pytest.mark.parametrize("form", ONE_CHAIN)
def test_one_chain_as_tools_write_it(form):
    assert sc.check_samples(ONE_CHAIN[form], RIDGE, burn_in=0).draws.values == pytest.approx(POINTS)


@pytest.mark.parametrize("name", [0, "w", "t", "weight", "chain"])
@pytest.mark.parametrize("index", [True, False])
def test_the_only_column_of_samples_is_read_whatever_its_name(name, index):
    z = stats.beta(3, 9).rvs(500, random_state=0)
    check = sc.check_samples(pd.DataFrame({name: z}).to_csv(index=index), stats.beta(3, 9))
    assert check.passed and check.draws.values[:, 0] == pytest.approx(z)


@pytest.mark.parametrize("name", ["weight", "wt", "importance_weight"])
def test_weights_under_a_commented_header_are_used(name):
    z = stats.norm(0, 2).rvs(5000, random_state=0)
    weights = BELL.pdf(z) / stats.norm(0, 2).pdf(z)
    assert sc.check_samples(saved(np.c_[weights, z], header=f"{name} z"), BELL).passed


def as_npy(array):
    np.save(file := BytesIO(), array)
    return file.getvalue()


NUMBERS, Z = saved(LINE[0]), BELL.rvs(100, random_state=0)


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (f"z\n0.5\n#N/A\n{NUMBERS}", "entry 2 is “#N/A”"),
        (f"#DIV/0!\n{NUMBERS}", "entry 1 is “#DIV/0!”"),
        ("weight,z\n1,0.5\n#NUM!,0.7\n", "entry 2 is “#NUM!”"),
        (f"z\nNA\n{NUMBERS}", "entry 1 is “NA”"),
        (f"z\n{NUMBERS}0.5 0.7\n", "more than the 1 cells"),
        (coda_file(CHAINS[0]), "CODA"),
        (LONG.reset_index().melt(["chain", "draw"]), "stacked"),
        (FRAMES[0], "columns are: mu, w"),
        (POINTS, "two numbers"),
        ((LINE[0], abs(LINE[1])), "weights="),
        ((LINE[0], 0.44), "something else"),
        ([stan_file(CHAINS[0]), stan_file(CHAINS[0], "a,c")], "columns differ"),
        (np.ma.masked_less(LINE[0], 0), "masked"),
        (as_npy(LINE), "NumPy"),
        (b"\x89HDF\r\n\x1a\n", "NetCDF"),
        (pd.DataFrame({"z": Z, "accepted": Z > 0}).to_csv(), "name the column “kept”"),
        (pd.DataFrame({"z": Z}).to_csv() + "Mean,0.02\n", "“Mean”, so it is not a sample"),
        ("z,kept\n0.5,maybe\n", "true or false"),
        (",".join(f"V{n}" for n in range(5000)) + "\n" + "0.5," * 5000, "too wide"),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 30 else "",
)
def test_what_could_be_misread_is_refused_by_name(samples, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.check_samples(samples, BELL)
