"""Compiling every kernel ahead of need, so that no request waits for it."""

from itertools import product

import numpy as np

from youden.stats.calibration.benefit_limits import BenefitLimits
from youden.stats.calibration.risks import Risks
from youden.stats.calibration.smooth import smooth_calibration
from youden.stats.core.counting import tally_around_positives, tally_follow_up, tally_rows
from youden.stats.core.curve import Curve
from youden.stats.core.sample import Sample
from youden.stats.discrimination.auc import measure_auc
from youden.stats.discrimination.binormal import Binormal
from youden.stats.discrimination.concordance import measure_concordance
from youden.stats.discrimination.fit import misses
from youden.stats.discrimination.ordinal import fit_ordinal
from youden.stats.discrimination.precision_recall import measure_average_precision
from youden.stats.inference.variance import spread_of_rows
from youden.stats.kernels.codes import Arrangement
from youden.stats.kernels.compiler import warming_up
from youden.stats.kernels.crossings import cluster_products
from youden.stats.kernels.keys import with_labels
from youden.stats.kernels.parallel import WORTH_A_THREAD
from youden.stats.kernels.screening import Placer
from youden.stats.kernels.sorting import FEW_ROWS, order_rows
from youden.stats.multiclass.areas import ClassArea, MeanAreas
from youden.stats.multiclass.sample import MulticlassSample
from youden.stats.multiclass.scores import RowScores


def warm_up() -> None:
    """Go once down each path, the commonest first. It takes a moment once numba has a cache."""
    generator = np.random.default_rng(0)
    distinct, counted = generator.permutation(FEW_ROWS) / FEW_ROWS, np.arange(FEW_ROWS)
    positive = counted % 3 == 0
    shapes = distinct[:9], distinct[:9].round(), distinct, distinct.round(1), distinct.round(3)
    tallies = []
    with warming_up():
        for kind, is_complex, scores in product((float, np.float32), (False, True), shapes):
            rows = slice(len(scores))
            sample = Sample(positive[rows], scores.astype(kind))
            if is_complex:
                sample.weights, sample.clusters = distinct[rows] + 1, counted[rows] // 2
            tallies.append(tally_rows(sample, 1))
            measure_auc(tallies[-1])
        for kind in (float, np.float32):
            many = generator.random(WORTH_A_THREAD).astype(kind)
            with_labels(many, many > 0.5, 1)
            order_rows(many, 1)
        for tally in tallies:
            curve = Curve.of(tally)
            curve.max_error(curve.thinned(2))
            measure_average_precision(tally, None)
        for scores in shapes:
            paired = tally_rows(Sample(positive[: len(scores)], scores), 1, keep_rows=True)
            spread_of_rows(paired, measure_auc(paired).influence.by_row(paired), pooled=False)
        small = tallies[0]
        smooth_calibration(Risks(small, None), 2.0, lambda: None)
        BenefitLimits(small, counted[:1], distinct[:1], None).around(distinct[:1], 2.0)
        fit_ordinal(small)
        misses(Binormal.latent(1.0, 1.0), small, 1.0)
        cluster_products(counted % 2, counted // 2, positive, distinct, 2)
        for width in (np.int8, np.int16, np.int32, np.int64):
            Arrangement.by(counted % 2, 2).of(counted.astype(width))
        Placer(positive, distinct, 1)
        classes = MulticlassSample(counted % 2, 2)
        RowScores.of(classes, [distinct, distinct])
        area = measure_auc(tally_around_positives(classes.against_the_rest(0, distinct)))
        MeanAreas(classes).add(ClassArea.of(classes, 0, area))
        measure_concordance(tally_follow_up(Sample(positive, distinct, times=distinct), 1), [None])
