import sampling_core as sc
from sampling_lab.scene.numbers import fill


def test_rounding_noise_does_not_make_a_sentence_differ_from_its_read_out():
    noisy = 0.48750000000000004
    assert f"{noisy:.3f}" != f"{0.4875:.3f}"
    assert fill("{x:.3f}", {"x": noisy}) == fill("{x:.3f}", {"x": 0.4875})
    assert fill("{x}", {"x": sc.Estimate(noisy, 0.01)}) == "0.487 ± 0.010"
