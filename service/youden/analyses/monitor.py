"""A measure over time in each segment, with an alarm when it has got worse."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from youden.analyses.shared.endpoint import Analysis
from youden.analyses.shared.inference import interval_cost, interval_options
from youden.analyses.shared.measurement import check_measurable, needs_of
from youden.analyses.shared.notes import Cause, explained, moved_threshold, note
from youden.analyses.shared.provenance import provenance
from youden.analyses.shared.readings import Reading, needs_labels, readings
from youden.analyses.shared.scores import class_totals, has_rows, n_without_score
from youden.analyses.shared.timeline import Timeline, timeline
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset, Form
from youden.data.grouping import Key
from youden.data.submission import Needs, Submission
from youden.errors import Unusable
from youden.schemas.data import PredictedColumns, PredictedData
from youden.schemas.endpoints.monitor import (
    PSI,
    MonitorOptions,
    MonitorResult,
    Segment,
    WatchedWindow,
)
from youden.schemas.grouping import Grouped
from youden.schemas.results import Note, Reply
from youden.stats.inference.intervals import Estimate
from youden.stats.monitoring.watch import FEWEST_BASELINE, Policy, Series, watch

SIGNS = {"higher": (1,), "lower": (-1,), "either": (1, -1)}
EMPTY = Reading(Estimate(math.nan), cause=("empty_window", "This window has no rows."))
TIMELESS: Cause = "no_timestamp", "Data without a timestamp is in no window, and is not watched."


def monitor(submission: Submission, options: MonitorOptions, budget: Budget) -> Reply:
    assert isinstance(options, Grouped)
    assert submission.groups is not None
    overall = submission.overall
    check_measurable(overall, options.definition, options.threshold)
    if overall.is_predicted and "risk" not in options.definition.takes:
        options.refuse("threshold", "direction", because="the predictions are already made")
    line = timeline(submission.groups, options, options.baseline_until, options.watch_until, budget)
    read = [readings(windows, line.n_baseline, options, budget) for _, windows in line.segments]
    lengths = [_baseline_length(own, line) for own in read]
    if max(lengths) < FEWEST_BASELINE:
        raise _too_short(max(lengths), line, read)
    # Only baselines decide this, so that neither a new window nor a new segment moves a verdict.
    n_watched = sum(length >= FEWEST_BASELINE for length in lengths)
    risk = -math.expm1(math.log1p(-options.false_alarm_rate) / n_watched)  # Sidak (1967)
    policy = Policy(
        SIGNS[options.worse], options.margin, risk, options.per_windows, options.confidence_level
    )
    segments = []
    for (key, windows), own in zip(line.segments, read, strict=True):
        budget.checkpoint()
        segment = _segment(key, own, line, policy, is_psi=options.measure == PSI)
        _report_silence(segment, [p for p, data in windows.items() if has_rows(data)], own, line)
        segments.append(segment)

    notes = _notes_of_all(segments)
    if line.has_timeless:
        notes.append(note(TIMELESS, "segments"))
    if any(reading.is_moved for own in read for reading in own.values()):
        notes.append(moved_threshold("threshold"))
    tally = class_totals(overall)
    result: MonitorResult = {
        "alarm": any(segment["alarm"] for segment in segments),
        "silent": any(segment["silent"] for segment in segments),
        "measure": options.measure,
        "worse": options.worse,
        "margin": options.margin,
        "false_alarm_rate": options.false_alarm_rate,
        "per_windows": options.per_windows,
        "baseline_until": line.watched_from,
        "n_watched": n_watched,
        "segments": segments,
        **interval_options(options, tally),
        **provenance(overall, tally, options, "cusum", notes),
    }
    if not needs_labels(options):
        result["n_dropped"] = n_without_score(overall)
    if options.threshold is not None:
        result["threshold"] = options.threshold
    return dict(result)


def _valued(own: dict[int, Reading]) -> list[int]:
    """The places of the windows that have a value, which may be infinite."""
    return [place for place, reading in own.items() if not math.isnan(reading.value)]


def _baseline_length(own: dict[int, Reading], line: Timeline) -> int:
    return sum(place < line.n_baseline for place in _valued(own))


def _too_short(longest: int, line: Timeline, read: list[dict[int, Reading]]) -> Unusable:
    causes = (r.cause for own in read for p, r in own.items() if r.cause and p < line.n_baseline)
    _, why = next(causes, ("", ""))
    others = f"Another has none: {why[0].lower()}{why[1:]} " if why else ""
    return Unusable(
        f"The baseline is too short: normal variation is learnt from at least {FEWEST_BASELINE} "
        f"windows that have an estimate, and before {line.watched_from} no segment has more than "
        f"{longest}. {others}Give a later `baseline_until`, more history, or another `window`."
    )


def _segment(
    key: Key, own: dict[int, Reading], line: Timeline, policy: Policy, *, is_psi: bool
) -> Segment:
    segment: Segment = {
        "key": key,
        "baseline": Estimate(math.nan),
        "alarm": None,
        "since": None,
        "current_since": None,
        "silent": False,
        "windows": [],
        "notes": [],
    }
    for place, start in enumerate(line.starts):
        reading = own.get(place, EMPTY)
        window: WatchedWindow = {
            "start": start,
            "estimate": reading.estimate,
            "alarm": None,
            "evidence": None,
            "normal_lower": None,
            "normal_upper": None,
            "in_baseline": place < line.n_baseline,
        }
        segment["windows"].append(window)
        segment["notes"] += _nulls(f"windows[{place}].estimate", reading.estimate, reading.cause)
    if (length := _baseline_length(own, line)) < FEWEST_BASELINE:
        message = (
            f"This segment is not watched: {length} of its baseline's windows have an estimate, "
            f"and {FEWEST_BASELINE} are needed."
        )
        segment["notes"] += [
            Note("short_baseline", name, message) for name in ("baseline", "alarm")
        ]
    else:
        _judge(segment, own, length, policy, is_psi=is_psi)
    return segment


def _nulls(field: str, estimate: Estimate, cause: Cause | None) -> list[Note]:
    found: Any = {field: estimate, "notes": []}
    return list(explained(found, cause)["notes"])


def _judge(
    segment: Segment, own: dict[int, Reading], n_baseline: int, policy: Policy, *, is_psi: bool
) -> None:
    """Fill in a watched segment's verdicts."""
    places = _valued(own)
    values, noise = np.array([(own[place].value, own[place].noise) for place in places]).T
    verdicts = watch(Series(values, noise, n_baseline, own[places[0]].bounds, is_psi), policy)
    segment["baseline"], segment["alarm"] = verdicts.baseline, bool(verdicts.alarms[-1])
    segment["notes"] += _nulls("baseline", verdicts.baseline, None)
    columns = verdicts.alarms, verdicts.evidence, verdicts.lower, verdicts.upper
    for place, *row in zip(places, *(column.tolist() for column in columns), strict=True):
        window = segment["windows"][place]
        window["alarm"], window["evidence"], window["normal_lower"], window["normal_upper"] = row
        if window["alarm"]:
            segment["since"] = segment["since"] or window["start"]
            segment["current_since"] = segment["current_since"] or window["start"]
        else:
            segment["current_since"] = None


def _report_silence(
    segment: Segment, with_rows: list[int], own: dict[int, Reading], line: Timeline
) -> None:
    if start := _lapse(with_rows, line):
        segment["silent"] = True
        message = f"This segment has had no rows since {start}, a longer gap than its baseline has."
        segment["notes"].append(Note("silent", "silent", message))
    elif start := _lapse(_valued(own), line):
        message = f"This segment has rows but no estimate since {start}, so its verdict is as old."
        segment["notes"].append(Note("not_measured", "alarm", message))


def _lapse(places: list[int], line: Timeline) -> str | None:
    """The start of the gap after these windows, if it is longer than any inside the baseline."""
    if not places:
        return None
    before = (place for place in places if place < line.n_baseline)
    longest = max((later - earlier for earlier, later in pairwise(before)), default=1)
    return line.starts[places[-1] + 1] if len(line.starts) - places[-1] > longest else None


def _notes_of_all(segments: Iterable[Segment]) -> list[Note]:
    """So that a reader of the top of the reply hears of the segments that it does not speak for."""
    states = {
        "silent": "Segments that have gone silent",
        "not_measured": "Segments whose latest windows have rows but no estimate",
        "short_baseline": "Segments that are not watched, since their baselines are too short",
    }
    found = Counter(code for own in segments for code in {known.code for known in own["notes"]})
    return [Note(c, "segments", f"{text}: {found[c]:,}.") for c, text in states.items() if found[c]]


def _needs(options: MonitorOptions) -> Needs:
    if isinstance(options, Grouped):
        if options.window is None:
            raise Unusable("`window` is missing. Give the length of each window, such as hour.")
        options.refuse("rolling", because="evidence already accumulates from window to window")
    if options.measure == PSI:
        options.refuse("direction", "ci_method", because="`measure` is `psi`")
    needs = needs_of(options)
    return replace(
        needs,
        forms=needs.forms & frozenset[Form]({"rows", "predictions", "summaries"}),
        outcome=needs.outcome if needs_labels(options) else "optional",
        bytes_per_row=needs.bytes_per_row + 64 * (options.measure == PSI),
    )


def _cost(data: Dataset, options: MonitorOptions) -> Cost:
    return interval_cost(data, options, options.sign)


def _example() -> dict[str, Any]:
    """Thirty days of 3 + 3 rows, the last five of them from a model that has turned round."""
    scores = [(0.2, 0.4, 0.5 + day * 7 % 11 / 25, 0.6, 0.7, 0.9) for day in range(25)]
    scores += [(0.9, 0.7, 0.6, 0.8, 0.4, 0.2)] * 5
    return {
        "labels": [0, 0, 0, 1, 1, 1] * 30,
        "scores": [round(score, 2) for day in scores for score in day],
        "timestamps": [f"2026-03-{day:02}" for day in range(1, 31) for _ in range(6)],
        "window": "day",
        "baseline_until": "2026-03-25",
    }


ENDPOINT = Analysis(
    name="monitor",
    summary="A measure over time in each segment, with an alarm when it has got worse",
    example=_example(),
    options=MonitorOptions,
    result=MonitorResult,
    analyse=monitor,
    needs=_needs,
    cost=_cost,
    data=PredictedData,
    columns=PredictedColumns,
    repeats_for_groups=False,
)
