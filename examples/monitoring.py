"""Two weeks of a fraud model's life: from its log to an alarm and a dashboard's table.

Run this with and without --drop. It works in this process, or on a server with --url.
"""

import argparse
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa

import youden

COUNTRIES = ["BR", "DE", "JP"]
MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
WEEK = 7 * 24
ROWS_PER_HOUR = 6000
NEGATIVES_KEPT = 1 / 20
LABEL_DELAY = 6  # hours until an hour's labels are in
BREAKS_AT = WEEK + 96
MARGIN = 0.01  # a smaller loss of AUC is not worth waking anyone


def time_of(hour):
    return MONDAY + timedelta(hours=hour)


def logged_rows(hour, drop):
    """Stands in for your prediction log, joined to its labels."""
    generator = np.random.default_rng(hour)
    country = generator.choice(COUNTRIES, ROWS_PER_HOUR)
    is_fraud = generator.random(ROWS_PER_HOUR) < 0.02
    # In Brazil a feature stops arriving: scores fall, and tell fraud from the rest less well.
    is_broken = (country == "BR") & (hour >= BREAKS_AT) & drop
    logit = generator.normal(-4, 1, ROWS_PER_HOUR) + np.where(is_broken, 1.1, 1.8) * is_fraud
    return country, is_fraud, 1 / (1 + np.exp(0.3 * is_broken - logit))


def summarise_hour(service, hour, now, drop):
    """Each country's summary of one hour, with its labels if they are in by `now`."""
    country, is_fraud, score = logged_rows(hour, drop)
    timestamp = pa.repeat(time_of(hour), len(score))
    log = pa.table({"country": country, "score": score, "timestamp": timestamp})
    options = {"group_by": ["country"], "window": "hour"}
    if now < hour + LABEL_DELAY:
        return service.summaries(log, **options)["summaries"]
    # Most negatives are left out, and each that stays weighs as much as those it stands for.
    chance = np.where(is_fraud, 1, NEGATIVES_KEPT)
    kept = np.random.default_rng([hour, 1]).random(len(score)) < chance
    log = log.append_column("label", [is_fraud]).append_column("weight", [1 / chance])
    return service.summaries(log.filter(kept), weight_column="weight", **options)["summaries"]


def collect(service, hours, drop):
    """The hourly job. Each dict stands in for a table of yours, keyed by hour."""
    scores, labelled = {}, {}
    for now in range(hours):
        scores[now] = summarise_hour(service, now, now, drop)
        if now >= LABEL_DELAY:
            labelled[now - LABEL_DELAY] = summarise_hour(service, now - LABEL_DELAY, now, drop)
    # They hold the same rows, so they are never sent together.
    return [[entry for hour in store.values() for entry in hour] for store in (scores, labelled)]


def watch(service, entries, **options):
    """Each country against its own first week. Prints a line for each."""
    result = service.monitor(
        summaries=entries,
        group_by=["country"],
        window="hour",
        baseline_until=time_of(WEEK).isoformat(),
        **options,
    )
    for segment in result["segments"]:
        state = f"ALARM since {segment['current_since']}" if segment["alarm"] else "ok"
        if segment["silent"]:
            state = "SILENT"
        print(f"{result['measure']} {segment['key']['country']}: {state}")
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="of a server, such as http://127.0.0.1:8000")
    parser.add_argument("--drop", action="store_true", help="break the model in BR on day 12")
    parser.add_argument("--output", type=Path, help="a folder for the dashboard's table and figure")
    options = parser.parse_args()
    service = youden.Client(options.url) if options.url else youden
    scores, labelled = collect(service, 2 * WEEK, options.drop)
    watch(service, scores, measure="psi", watch_until=time_of(2 * WEEK).isoformat())
    result = watch(service, labelled, measure="auc", margin=MARGIN)
    if options.output:
        options.output.mkdir(parents=True, exist_ok=True)
        result.save(options.output / "dashboard.csv")
        result.save(options.output / "dashboard.png")


if __name__ == "__main__":
    main()
