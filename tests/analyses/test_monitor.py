"""`monitor`: its verdicts, what may never move them, and what it says when it has none."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from benchmarks.alarms import HEALTHY, replied, seeded
from tests.support import ARROW, Api, codes, result_of, to_arrow
from youden.stats.measures import MEASURES

START = datetime(2026, 3, 2, tzinfo=UTC)
BASELINE, HOURS, ROWS = 40, 90, 200


def at(hour):
    return (START + timedelta(hours=hour)).isoformat()


def logged(seed=0, worse=(), name="a", hours=range(HOURS), lift=0.0):
    """Calibrated scores. In the hours that are `worse`, labels are shuffled and scores lifted."""
    parts = []
    for hour in hours:
        generator = np.random.default_rng([seed, hour])
        logits = generator.normal(-1, 2, ROWS)
        labels = generator.random(ROWS) < expit(logits)
        if hour in worse:
            labels, logits = generator.permutation(labels), logits + lift
        parts.append((labels, expit(logits), np.full(ROWS, int(START.timestamp()) + 3600 * hour)))
    label, score, timestamp = map(np.concatenate, zip(*parts, strict=True))
    return {"label": label, "score": score, "timestamp": timestamp, "c": np.full(len(label), name)}


def joined(*tables):
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def sent(api, table, **options):
    options = {"window": "hour", "group_by": "c", "baseline_until": at(BASELINE)} | options
    return api.send("monitor", to_arrow(table), ARROW, **options)


def watched(api, table, **options):
    return result_of(sent(api, table, **options), "monitor")


def alarmed(segment):
    return [hour for hour, window in enumerate(segment["windows"]) if window["alarm"]]


def test_a_drop_alarms_in_its_own_segment_alone(api):
    table = logged(worse=range(60, HOURS))
    reply = watched(api, joined(table, logged(1, name="b")))
    first, second = reply["segments"]
    assert (reply["alarm"], first["alarm"], second["alarm"]) == (True, True, False)
    hours = alarmed(first)
    assert hours == list(range(hours[0], HOURS))
    assert 60 <= hours[0] <= 64
    assert first["since"] == first["current_since"] == at(hours[0])
    assert (second["key"], second["since"], alarmed(second)) == ({"c": "b"}, None, [])
    exact = [
        roc_auc_score(*(table[x].reshape(-1, ROWS)[h] for x in ("label", "score")))
        for h in range(BASELINE)
    ]
    assert [w["estimate"]["value"] for w in first["windows"][:BASELINE]] == approx(exact)
    assert first["baseline"]["value"] == approx(np.mean(exact), abs=0.002)
    assert [w["in_baseline"] for w in first["windows"]] == [h < BASELINE for h in range(HOURS)]


def test_an_alarm_clears_after_recovery_and_can_start_again(api):
    [segment] = watched(api, logged(worse=range(42, 62)))["segments"]
    assert (segment["alarm"], segment["current_since"]) == (False, None)
    assert 61 <= alarmed(segment)[-1] < 85
    [again] = watched(api, logged(worse=[*range(42, 62), *range(90, 99)], hours=range(99)))[
        "segments"
    ]
    assert again["since"] == segment["since"]
    assert again["current_since"] >= at(90)


@pytest.mark.parametrize("measure", ["auc", "psi"])
def test_later_windows_and_new_segments_change_no_verdict(api, measure):
    def history(end):
        return logged(worse=range(50, 60), hours=range(end), lift=1)

    newcomer = logged(2, name="new", hours=range(45, HOURS))
    whole, new = watched(api, joined(history(HOURS), newcomer), measure=measure)["segments"]
    assert alarmed(whole)
    assert (new["alarm"], codes(new, "alarm")) == (None, {"short_baseline"})
    for end in (BASELINE, 41, 52, 70):
        [earlier] = watched(api, history(end), measure=measure)["segments"]
        assert earlier["windows"] == whole["windows"][:end]
        assert earlier["baseline"] == whole["baseline"]


OPTIONS = {
    "predictions": {"threshold": 0.4},
    "region": {"max_fpr": 0.3},
    "target": {"target": 0.8},
}


@pytest.mark.parametrize("name", [name for name in MEASURES if name != "concordance"])
def test_every_measure_alarms_the_way_that_it_gets_worse(api, name):
    measure, options = MEASURES[name], {"measure": name}
    for need in (measure.reads, *measure.takes):
        options |= OPTIONS.get(need, {})
    lift = 1.5 if measure.better == "neither" else 0
    hours = range(55)
    assert watched(api, logged(worse=range(45, 55), hours=hours, lift=lift), **options)["alarm"]
    # Where the baseline is the bad time, only a measure with no good direction alarms.
    improved = watched(api, logged(worse=range(45), hours=hours, lift=lift), **options)
    assert improved["alarm"] == (measure.better == "neither")


def test_a_margin_lets_a_smaller_drop_pass(api):
    table = logged(worse=range(50, HOURS))
    assert watched(api, table, margin=0.25)["alarm"]
    assert not watched(api, table, margin=0.4)["alarm"]


def test_a_lower_rate_and_more_segments_need_more_evidence(api):
    def evidence(table, **options):
        return watched(api, table, **options)["segments"][0]["windows"][41]["evidence"]

    table = logged(worse=[41], hours=range(42))
    usual = evidence(table)
    assert evidence(table, false_alarm_rate=0.001) < usual < evidence(table, per_windows=10)
    assert evidence(joined(table, logged(1, name="b"))) < usual


@pytest.mark.parametrize(
    "options", [{"measure": "psi"}, {"measure": "predicted_prevalence", "threshold": 0.4}]
)
def test_scores_are_watched_with_no_labels_at_all(api, options):
    table = logged(worse=range(60, HOURS), lift=1)
    labelled = watched(api, table, **options)
    del table["label"]
    reply = watched(api, table, **options)
    assert reply["segments"] == labelled["segments"]
    assert at(60) <= reply["segments"][0]["since"] <= at(66)
    assert reply["n_dropped"] == 0
    entries = api.table("summaries", to_arrow(table), ARROW, window="hour", group_by="c")
    request = {"window": "hour", "group_by": ["c"], "baseline_until": at(BASELINE)} | options
    assert api.ok("monitor", summaries=entries["summaries"], **request) == reply


def test_a_fall_in_volume_is_no_drift(api):
    for seed in range(3):
        table = logged(seed, hours=range(130))
        kept = (np.arange(130 * ROWS) < BASELINE * ROWS) | (np.arange(130 * ROWS) % 8 == 0)
        reply = watched(api, {name: x[kept] for name, x in table.items()}, measure="psi")
        assert reply["segments"][0]["since"] is None


def test_predictions_are_watched_with_no_labels(api):
    table = logged(worse=range(60, HOURS), lift=1)
    of_scores = watched(api, table, measure="predicted_prevalence", threshold=0.4)
    table = {"p": table["score"] >= 0.4, "timestamp": table["timestamp"], "c": table["c"]}
    reply = watched(api, table, measure="predicted_prevalence", prediction_column="p")
    assert reply["segments"] == of_scores["segments"]
    assert "`psi` needs scores" in sent(api, table, measure="psi", prediction_column="p").text


def test_censored_follow_up_is_watched(api):
    table = logged(worse=range(45, 55), hours=range(55))
    table["time"] = np.random.default_rng(0).exponential(np.where(table["label"], 1, 4))
    assert watched(api, table, measure="concordance", time_column="time")["alarm"]
    assert watched(api, table, time_column="time", horizon=2)["alarm"]
    assert not watched(api, table, measure="psi", time_column="time", horizon=2)["alarm"]


def test_the_psi_of_a_watched_window_is_that_of_drift(api):
    table = logged(hours=range(41))
    [segment] = watched(api, table, measure="psi")["segments"]
    scores = table["score"]
    drifted = api.ok("drift", scores=scores[-ROWS:], baseline={"scores": scores[:-ROWS]})
    assert segment["windows"][-1]["estimate"]["value"] == approx(drifted["psi"])


def test_a_silent_segment_is_reported_and_its_windows_listed(api):
    sparse = logged(2, name="c", hours=range(0, HOURS - 1, 2))
    reply = watched(api, joined(logged(), logged(1, name="b", hours=range(80)), sparse))
    assert [segment["silent"] for segment in reply["segments"]] == [False, True, False]
    assert (reply["silent"], reply["alarm"], codes(reply)) == (True, False, {"silent"})
    silent = reply["segments"][1]
    assert [window["start"] for window in silent["windows"]] == [at(h) for h in range(HOURS)]
    assert (silent["windows"][80]["estimate"]["value"], silent["windows"][80]["alarm"]) == (
        None,
    ) * 2
    assert codes(silent, "windows[80].estimate") == {"empty_window"}


def test_watch_until_shows_an_outage_of_all_and_leaves_out_an_unfinished_window(api):
    assert watched(api, logged(), watch_until=at(HOURS + 2))["silent"]
    reply = watched(api, logged(), watch_until=at(HOURS - 0.5))
    assert (reply["silent"], len(reply["segments"][0]["windows"])) == (False, HOURS - 1)


def test_windows_whose_labels_are_late_keep_the_last_verdict(api):
    table = logged(worse=range(60, HOURS))
    table["label"] = np.where(np.arange(HOURS * ROWS) < 80 * ROWS, table["label"], None)
    [segment] = watched(api, table, missing="drop")["segments"]
    assert (segment["alarm"], segment["silent"]) == (True, False)
    assert codes(segment, "alarm") == {"not_measured"}
    assert codes(segment, "windows[89].estimate") == {"no_labels"}


def test_a_perfect_baseline_forgives_one_slip_and_not_a_collapse(api):
    table = logged()
    table["label"] = table["score"] > 0.5
    table["label"][50 * ROWS] ^= True
    assert not alarmed(watched(api, table)["segments"][0])
    table["label"][80 * ROWS :] = logged(worse=range(HOURS))["label"][80 * ROWS :]
    assert alarmed(watched(api, table)["segments"][0])[0] <= 82


def test_an_infinite_log_loss_is_as_bad_as_the_worst_of_the_baseline(api):
    table = logged()
    table["label"][60 * ROWS :: ROWS], table["score"][60 * ROWS :: ROWS] = True, 0
    assert watched(api, table, measure="log_loss")["alarm"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"baseline_until": at(19)}, "no segment has more than 19"),
        ({"baseline_until": at(-5)}, "too short"),
        ({"baseline_until": "soon"}, "`baseline_until`"),
        ({"baseline_until": ""}, "`baseline_until`"),
        ({"rolling": 3}, "`rolling`"),
        ({"measure": "psi", "threshold": 0.5}, "`threshold`"),
        ({"measure": "ppv"}, "`threshold`"),
    ],
)
def test_what_cannot_be_watched_gets_a_message(api, options, said):
    response = sent(api, logged(hours=range(45)), **options)
    assert response.status_code == 422
    assert said in response.json()["detail"]


def test_a_window_is_needed(api):
    assert "`window`" in api.refused("monitor", labels=[0, 1], scores=[1, 2], baseline_until=at(0))


def test_empty_windows_count_towards_the_limit_of_groups():
    with Api(max_groups=100) as small:
        table = joined(logged(), logged(name="b", hours=[0]))
        assert sent(small, table).status_code == 413


@pytest.mark.parametrize("name", ["Independent rows", "10 cards x 8 frauds an hour"])
def test_a_healthy_model_stays_quiet_for_a_week(name):
    generator = seeded(name, "test")
    assert sum(replied(HEALTHY[name], generator).any() for _ in range(5)) <= 1


def test_the_figure_names_each_segment_and_its_state(api):
    table = joined(logged(worse=range(60, HOURS)), logged(1, name="<b>", hours=range(80)))
    drawn = sent(api, table, headers={"accept": "image/svg+xml"}).text
    assert "a: alarm since 2026-03-04" in drawn
    assert "&lt;b&gt;: no alarm, and silent" in drawn
    assert "Normal range" in drawn
