"""How many cases a study needs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

from youden.analyses.shared.endpoint import Calculation
from youden.data.budget import Budget
from youden.errors import Unusable
from youden.schemas.endpoints.sample_size import SampleSizeRequest, SampleSizeResult
from youden.schemas.results import Note
from youden.stats.inference.intervals import Interval, Wilson, critical_value
from youden.stats.planning import obuchowski
from youden.stats.planning.areas import FEWEST, AreaStudy
from youden.stats.planning.rates import RateTest, trials_for_half_width
from youden.stats.planning.search import TOO_MANY, Power, least, power_of_cohort, rounded_up

CLASSES = ("n_positive", "sensitivity"), ("n_negative", "specificity")


@dataclass(slots=True)
class _Plan:
    """A study whose classes have fixed sizes: positives, then negatives."""

    method: str
    sizes: list[int | None] = field(default_factory=list)
    intervals: list[Interval] = field(default_factory=list)
    """Those of a study that finds what is expected."""
    powers: list[float] = field(default_factory=list)
    tests: list[Power] = field(default_factory=list)
    """Those that must keep their power when the classes' sizes are left to chance."""


def sample_size(request: SampleSizeRequest, budget: Budget) -> SampleSizeResult:
    """The least size that gives both the power and the half width that are asked."""
    level, notes = request.confidence_level, []
    if not request.has_test and "alpha" in request.given():
        if "confidence_level" in request.model_fields_set:
            message = "`alpha` is the size of a test, and none was asked for."
            notes.append(Note("not_applicable", "power", message))
        else:
            level = 1 - request.alpha
    z = critical_value(level)
    z_of_test = critical_value(1 - request.alpha * (1 if request.alternative == "two_sided" else 2))
    if request.auc is None:
        plan = _of_rates(request, z_of_test, z, budget)
    else:
        plan = _of_areas(request, _study(request, request.auc, z_of_test), z, budget)
    notes += [
        Note("not_applicable", name, f"No `{rate}` was given.")
        for (name, rate), size in zip(CLASSES, plan.sizes, strict=True)
        if size is None
    ]
    result: SampleSizeResult = {
        "n_positive": plan.sizes[0],
        "n_negative": plan.sizes[1],
        "n_total": _counted(_to_recruit(request, plan, budget)),
        "half_width": max(_half_width(interval, z) for interval in plan.intervals),
        "confidence_level": level,
        "method": plan.method,
        "notes": notes,
    }
    if plan.powers:
        result["power"] = min(plan.powers)
    return result


def _study(request: SampleSizeRequest, auc: float, z: float) -> AreaStudy:
    is_wald, baseline = request.ci_method == "delong", request.baseline_auc
    if baseline is None:
        return AreaStudy((auc,), 0.0, request.null_auc or 0.5, z, is_wald)
    is_reversed = request.alternative == "two_sided" and auc < baseline
    aucs = (baseline, auc) if is_reversed else (auc, baseline)
    return AreaStudy(aucs, request.correlation or 0.0, -request.margin, z, is_wald)


def _of_areas(request: SampleSizeRequest, study: AreaStudy, z: float, budget: Budget) -> _Plan:
    share, wanted = request.prevalence, request.half_width
    ratio = request.negatives_per_positive if share is None else (1 - share) / share

    def sizes_of(fewer: float) -> tuple[int, int]:
        """From the smaller class's size."""
        return rounded_up(fewer * max(1 / ratio, 1)), rounded_up(fewer * max(ratio, 1))

    plan, fewer = _Plan("binormal"), float(FEWEST)
    if wanted is not None:
        fewer = _least(
            lambda n: _half_width(study.interval(*sizes_of(n)), z) <= wanted, FEWEST, budget
        )
    checked_power = cache(partial(study.checked_power, checkpoint=budget.checkpoint))
    if request.has_test and study.is_wald:
        plan.method = "obuchowski"
        fewer = max(_published_positives(request, study.z, ratio) * min(ratio, 1), fewer)
    elif request.has_test:
        plan.tests.append(study.power)
        fewer = _least(lambda n: study.power(*sizes_of(n)) >= request.power, int(fewer), budget)
        fewer = _least(lambda n: checked_power(*sizes_of(n)) >= request.power, fewer, budget)
    positives, negatives = map(_counted, sizes_of(fewer))
    plan.sizes, plan.intervals = [positives, negatives], [study.interval(positives, negatives)]
    if request.has_test:
        plan.powers.append(checked_power(positives, negatives))
    return plan


def _published_positives(request: SampleSizeRequest, z: float, ratio: float) -> float:
    assert request.auc is not None
    if request.baseline_auc is None:
        null = request.null_auc or 0.5
        return obuchowski.positives_for_auc(request.auc, null, request.power, z, ratio)
    aucs, correlation = (request.auc, request.baseline_auc), request.correlation or 0.0
    return obuchowski.positives_for_difference(
        aucs, correlation, request.margin, request.power, z, ratio
    )


def _of_rates(request: SampleSizeRequest, z_of_test: float, z: float, budget: Budget) -> _Plan:
    plan = _Plan("binomial" if request.has_test else "wilson")
    for index, (_, name) in enumerate(CLASSES):
        budget.checkpoint()
        rate, null = getattr(request, name), getattr(request, f"null_{name}")
        if rate is None:
            plan.sizes.append(None)
            continue
        size = 1
        if request.half_width is not None:
            size = _counted(rounded_up(trials_for_half_width(rate, request.half_width, z)))
        if null is not None:
            test = RateTest(rate, null, z_of_test)
            size = _counted(test.size_for(request.power, size))
            plan.powers.append(test.power(size))
            plan.tests.append(partial(_power_in_class, test, index))
        plan.sizes.append(size)
        plan.intervals.append(Wilson(rate, size))
    return plan


def _power_in_class(test: RateTest, index: int, *sizes: float) -> float:
    return test.smooth_power(sizes[index])


def _to_recruit(request: SampleSizeRequest, plan: _Plan, budget: Budget) -> int:
    share, (positives, negatives) = request.prevalence, (size or 0 for size in plan.sizes)
    if share is None:
        return positives + negatives
    # Each class is then expected to be large enough (Buderer 1996, Acad Emerg Med 3:895).
    expected = rounded_up(max(positives / share, negatives / (1 - share)))

    def is_enough(total: int) -> bool:
        return all(power_of_cohort(test, total, share) >= request.power for test in plan.tests)

    return _least(is_enough, expected, budget)


def _least(is_enough: Callable[[int], bool], start: int, budget: Budget) -> int:
    def checked(size: int) -> bool:
        budget.checkpoint()
        return is_enough(size)

    return _counted(least(checked, start))


def _half_width(interval: Interval, z: float) -> float:
    lower, upper = interval.limits(z)
    return (upper - lower) / 2


def _counted(size: int) -> int:
    if size >= TOO_MANY:
        raise Unusable("This study would need more than 2^53 cases. Ask for less.")
    return size


ENDPOINT = Calculation(
    name="sample-size",
    summary="How many cases a study needs",
    example={"auc": 0.8, "power": 0.9},
    options=SampleSizeRequest,
    result=SampleSizeResult,
    calculate=sample_size,
)
