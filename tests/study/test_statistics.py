import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from structlift.study.statistics import estimate_difference, estimate_share


def true_mean(centre, spread):
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    return weights @ expit(centre + spread * nodes) / weights.sum()


@pytest.mark.parametrize(("documents", "questions"), [(7, 55), (20, 20), (85, 10)])
@pytest.mark.parametrize(("difficulty", "effect"), [(0.0, 0.0), (0.7, 0.4)])
def test_intervals_cover_the_truth_93_to_97_times_in_100(documents, questions, difficulty, effect):
    """Documents differ in their number of questions, their difficulty, and how much structure helps them."""
    chance, trials = np.random.default_rng(documents), 2000
    plain, lifted = true_mean(-0.3, difficulty), true_mean(0.1, np.hypot(difficulty, effect))
    covered = np.zeros(2)
    for _ in range(trials):
        doc = np.repeat(np.arange(documents), np.ceil(questions * chance.lognormal(0, 0.5, documents)).astype(int))
        odds = -0.3 + difficulty * chance.normal(size=documents)
        luck = chance.random(len(doc))
        other_luck = np.where(chance.random(len(doc)) < 0.6, luck, chance.random(len(doc)))
        before = (luck < expit(odds)[doc]).astype(float)
        after = (other_luck < expit(odds + 0.4 + effect * chance.normal(size=documents))[doc]).astype(float)
        share, difference = estimate_share(before, doc).interval, estimate_difference(after, before, doc).interval
        covered += share[0] <= plain <= share[1], difference[0] <= lifted - plain <= difference[1]
    assert np.all((covered >= 0.93 * trials) & (covered <= 0.97 * trials)), covered / trials


def test_equal_documents_give_the_paired_t_interval_of_their_means():
    chance = np.random.default_rng(0)
    a, b = chance.random((2, 9, 12))
    expected = stats.ttest_rel(a.mean(axis=1), b.mean(axis=1))
    documents = np.repeat(np.arange(9), 12)
    for comparisons in (1, 5):
        found = estimate_difference(a.ravel(), b.ravel(), documents, comparisons)
        assert found.interval == pytest.approx(tuple(expected.confidence_interval(1 - 0.05 / comparisons)))


def test_unscored_questions_leave_both_sides():
    found = estimate_difference(np.array([1, np.nan, 1, 0]), np.array([0, 0, np.nan, 0.0]), np.arange(4))
    assert (found.value, found.questions) == (0.5, 2)
    assert estimate_share(np.array([np.nan]), np.array([0])) is None


def test_one_document_gives_no_interval_and_unanimity_is_not_certainty():
    assert estimate_share(np.array([1.0, 0]), np.array([0, 0])).interval is None
    assert not estimate_difference(np.ones(50), np.zeros(50), np.zeros(50, int)).significant
    assert estimate_share(np.ones(6), np.arange(6)).interval[0] < 0.6
    same = estimate_difference(np.ones(6), np.ones(6), np.arange(6))
    assert same.interval[0] < 0 < same.interval[1] and same.more_documents is None


def test_the_documents_asked_for_would_settle_it():
    chance = np.random.default_rng(1)
    noise = chance.normal(0, 0.2, 10)
    differences = 0.05 + (noise - noise.mean())
    total = 10 + estimate_difference(differences, np.zeros(10), np.arange(10)).more_documents
    draws = chance.normal(0.05, differences.std(ddof=1), (400, total))
    assert 0.72 < np.mean([estimate_difference(draw, 0 * draw, np.arange(total)).significant for draw in draws]) < 0.9


@pytest.mark.parametrize("sizes", [[500] + [2] * 10, [100, 100] + [2] * 10, [55] * 7])
def test_at_most_7_null_trials_in_100_are_significant(sizes):
    """Structure helps on some documents as much as it harms on others."""
    chance, documents = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)

    def trial():
        helps = chance.random(len(documents)) < chance.normal(0.5, 0.25, len(sizes))[documents]
        changes = (chance.random(len(documents)) < 0.4) * np.where(helps, 1.0, -1.0)
        return estimate_difference(changes, 0 * changes, documents).significant

    assert np.mean([trial() for _ in range(600)]) <= 0.07


def test_the_interval_on_these_documents_is_the_paired_t_of_the_questions():
    a, b = np.random.default_rng(0).random((2, 40))
    found = estimate_difference(a, b, np.zeros(40, int))
    assert found.interval is None
    assert found.interval_here == pytest.approx(tuple(stats.ttest_rel(a, b).confidence_interval()))


@pytest.mark.parametrize(("unasked", "holds"), [(2, True), (90, False)])
def test_a_difference_must_hold_however_unasked_rows_would_have_come_out(unasked, holds):
    after, before, documents = np.ones(200), (np.arange(200) % 2).astype(float), np.arange(200) // 5
    after[:unasked] = np.nan
    assert estimate_difference(after, before, documents).significant
    found = estimate_difference(after, before, documents, unknown=(np.isnan(after), np.isnan(before)))
    assert (found.significant, found.significant_here, found.unknown) == (holds, holds, unasked)
