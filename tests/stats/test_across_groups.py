"""The segmented kernels, and the inference across groups."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy import stats
from scipy.sparse import csr_array

from youden.stats.core.counting import tally_rows
from youden.stats.core.sample import Sample
from youden.stats.discrimination.auc import measure_auc
from youden.stats.groups.equality import p_value_of_equality
from youden.stats.groups.estimates import GroupEstimates, of_shares
from youden.stats.groups.extremes import all_pairs_deviate
from youden.stats.groups.mean import means_of_others
from youden.stats.kernels.segmented import areas_by_group

ROW = st.tuples(
    st.integers(0, 3), st.booleans(), st.sampled_from([-np.inf, 0.0, 1.0, 2.5]), st.integers(1, 3)
)


def assert_as_one_by_one(sample, sign, group, checked):
    areas = areas_by_group(sample, sign, group, group.max() + 1, lambda: None)
    for number in checked:
        columns = sample.positive, sample.scores, sample.weights, sample.frequencies
        own = Sample(*(None if column is None else column[group == number] for column in columns))
        if len(set(own.positive)) < 2:
            assert np.isnan(areas.values[number])
            continue
        expected = measure_auc(tally_rows(own, sign))
        assert areas.values[number] == approx(expected.value)
        assert areas.variances[number] == approx(expected.spread.variance, nan_ok=True)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(ROW, min_size=1, max_size=30), st.sampled_from([1, -1]), st.booleans())
def test_segmented_areas_are_each_group_s_own(rows, sign, is_weighted):
    group, positive, scores, counts = map(np.array, zip(*rows, strict=True))
    weights = counts[::-1] * 1e20 ** -group.astype(float) if is_weighted else None
    assert_as_one_by_one(Sample(positive, scores, weights, counts), sign, group, set(group))


def test_groups_that_are_longer_than_a_block_or_cross_one():
    generator = np.random.default_rng(0)
    group = generator.integers(-20, 30, 400_000).clip(min=0)
    sample = Sample(generator.random(len(group)) < 0.3, generator.normal(size=len(group)))
    assert_as_one_by_one(sample, 1, group, range(30))


@pytest.mark.parametrize("n_groups", [2, 3, 10, 1000])
@pytest.mark.parametrize("level", [0.8, 0.95, 0.999])
def test_the_deviate_for_all_pairs_is_tukey_s(level, n_groups):
    width = all_pairs_deviate(level, n_groups) * np.sqrt(2)
    assert stats.studentized_range.cdf(width, n_groups, np.inf) == approx(level, abs=1e-7)


def test_two_groups_get_welch_s_test():
    one, other = np.random.default_rng(0).normal([[0], [1]], [[3], [1]], (2, 40))
    samples, sizes = (one[:12], other), np.array([12.0, 40.0])
    values, errors = (np.array([f(sample) for sample in samples]) for f in (np.mean, stats.sem))
    found = p_value_of_equality(GroupEstimates(values, errors**2, sizes, sizes - 1, sizes))
    assert found == approx(stats.ttest_ind(*samples, equal_var=False).pvalue)


@pytest.mark.parametrize("n_clusters", [3, 400])
def test_shared_clusters_against_the_whole_covariance_matrix(n_clusters):
    generator = np.random.default_rng(0)
    shared = generator.normal(size=(5, n_clusters)) + generator.normal(size=n_clusters)
    trials = np.arange(1.0, 6) * 1e9
    shared *= 1e9 / trials[:, None]  # so that the pooled variance is too small, and does not decide
    covariance, values = shared @ shared.T, np.array([3, 0, 1, 0, -1]) * np.sqrt(n_clusters)
    groups = GroupEstimates(values, covariance.diagonal(), trials, trials, trials)
    groups = replace(groups, shared=csr_array(shared), bounds=(-np.inf, np.inf))

    form = np.diag(trials) - np.outer(trials, trials) / trials.sum()
    product = form @ covariance
    df = product.trace() ** 2 / (product @ product).trace()
    expected = stats.f.sf(values @ form @ values / product.trace(), df, df * (n_clusters - 1))
    assert p_value_of_equality(groups) == approx(expected)

    mean, error, correlation = next(means_of_others(groups))
    others = np.append(0, trials[1:] / trials[1:].sum())
    assert (mean, error**2) == approx((others @ values, others @ covariance @ others))
    assert correlation * error * np.sqrt(covariance[0, 0]) == approx(covariance[0] @ others)


@pytest.mark.parametrize(("rate", "sizes"), [(0.02, [10] * 50), (0.9, [2, 3, 5, 40] * 500)])
def test_small_equal_groups_are_seldom_called_unequal(rate, sizes):
    generator, sizes, rejected = np.random.default_rng(0), np.array(sizes), 0
    for hits in generator.binomial(sizes, rate, (600, len(sizes))):
        cells = np.array([hits, 0 * hits, sizes - hits, 0 * hits], float)
        rejected += p_value_of_equality(of_shares("sensitivity", cells, cells)) < 0.05
    assert rejected / 600 <= 0.07
