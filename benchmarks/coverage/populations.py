"""Score distributions with known truth, and the ways of sampling from them."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_ndtr, ndtr, ndtri

from youden.stats.core.sample import Sample

CONTINUOUS = ("normal 0.5", "normal 1", "normal 2", "exponential", "left-skewed", "hidden cases")
RATINGS = ("ratings 0.5", "ratings 1", "ratings 2", "screening ratings")
QUANTILES = ndtri((np.arange(200_000) + 0.5) / 200_000)


@dataclass(frozen=True)
class Population:
    """Each class's score is an increasing function of a standard normal deviate."""

    shape: str
    shift: float

    def scores(self, deviates, positive):
        name, _, spread = self.shape.partition(" ")
        shift = self.shift * positive
        if name == "exponential":
            return -log_ndtr(-deviates) * np.exp(shift)
        if name == "left-skewed":
            return log_ndtr(deviates) * np.exp(-shift)
        if name == "hidden":  # some positives look just like negatives, and the rest are plain
            hidden = np.exp(-shift)
            return np.where(ndtr(deviates) < hidden, ndtr(deviates) / hidden, 9 + deviates)
        if name == "screening":  # most negatives get the lowest rating
            latent = shift + deviates * np.where(positive, 1.5, 1)
            return np.digitize(latent, ndtri([0.6, 0.8, 0.95, 0.995])).astype(float)
        latent = shift + deviates * np.where(positive, float(spread), 1)
        if name == "normal":
            return latent
        cuts = self.shift / (1 + float(spread)) + np.array([-1.2, -0.4, 0.4, 1.2])
        return np.digitize(latent, cuts).astype(float)

    @cached_property
    def curve(self):
        """FPR and TPR, by counting evenly spaced quantiles."""
        classes = [self.scores(QUANTILES, positive) for positive in (False, True)]
        thresholds = np.unique(np.concatenate(classes))[::-1]
        return [np.append(0, 1 - np.searchsorted(c, thresholds) / len(c)) for c in classes]

    @cached_property
    def auc(self):
        return np.trapezoid(self.curve[1], self.curve[0])

    def partial_auc(self, max_fpr):
        fpr, tpr = self.curve
        inside = fpr < max_fpr
        end = np.interp(max_fpr, fpr, tpr)
        return np.trapezoid(np.append(tpr[inside], end), np.append(fpr[inside], max_fpr))

    def average_precision(self, prevalence):
        fpr, tpr = self.curve
        hits = prevalence * tpr[1:]
        return np.diff(tpr) @ (hits / (hits + (1 - prevalence) * fpr[1:]))


@cache
def population(shape, auc):
    """The population of this shape whose AUC is this."""
    return Population(shape, brentq(lambda s: Population(shape, s).auc - auc, -1, 12, xtol=1e-4))


def draw(generator, design, positives, negatives, *, prevalence=None):
    """A sample whose scores are still standard normal deviates, and a second, independent set.

    Sizes count clusters where there are clusters. With `prevalence`, class sizes are random, and
    weighted so that the population has that prevalence.
    """
    units = positives + negatives
    share = positives / units
    positive = (
        np.arange(units) < positives if prevalence is None else generator.random(units) < share
    )
    name, _, strength = design.partition(" ")
    weights = clusters = None
    deviates = generator.normal(size=(2, units))
    if design == "weights lognormal":
        weights = generator.lognormal(0, 1, units)
    elif design == "weights 1 or 10":
        weights = generator.choice([1.0, 10.0], units, p=[0.7, 0.3])
    elif design == "weights by score":  # the top third of each class is sampled four times as often
        is_top = generator.random(units) < 2 / 3
        within = generator.random(units)
        deviates[0] = ndtri(np.where(is_top, (2 + within) / 3, 2 * within / 3))
        weights = np.where(is_top, 0.5, 2.0)
    elif name in ("clusters", "mixed", "uneven"):
        correlation = float(strength)
        sizes = (
            generator.geometric(0.2, units) if name == "uneven" else 2 + generator.poisson(2, units)
        )
        clusters = np.arange(units).repeat(sizes)
        positive = positive[clusters]
        if name == "mixed":  # each cluster holds both classes, so half as many make the same count
            clusters = clusters % max(positives, negatives)
        own = generator.normal(size=(2, len(clusters)))
        deviates = np.sqrt(correlation) * deviates[:, clusters] + np.sqrt(1 - correlation) * own
    if prevalence is not None and abs(prevalence - share) > 1e-9:
        by_class = np.where(positive, prevalence / share, (1 - prevalence) / (1 - share))
        weights = by_class if weights is None else weights * by_class
    return Sample(positive, deviates[0], weights, clusters=clusters), deviates[1]
