"""Prints the tables of false alarms and delays in docs/monitor.md: python -m benchmarks.alarms

A scenario makes each window's rows, and measures them with plain numpy. Its series then go through
the functions that `monitor` calls. `--end-to-end` sends the rows themselves to `monitor` instead.
"""

import argparse
import zlib
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa
from scipy.signal import lfilter
from scipy.special import ndtr, ndtri

from youden.data.budget import Budget
from youden.engine.catalogue import endpoint
from youden.engine.run import run
from youden.ingest.sources import Fields
from youden.schemas.fields import JsonArray
from youden.stats.monitoring.watch import Policy, Series, watch

START = datetime(2026, 3, 2, tzinfo=UTC)
WATCHED, RISK, MANY = 168, 0.05, 50


@dataclass(frozen=True)
class Scenario:
    measure: str = "auc"
    auc: float = 0.85
    positives: float = 80
    negatives: float = 320
    burst: float = 1
    """Positives come so many at a time, with a correlation of 0.9."""
    is_uneven: bool = False
    """Whether volumes and the sizes of bursts are random."""
    daily_swing: float = 1
    """The busiest hour's volume over the quietest's."""
    later_volume: float = 1
    wander: float = 0
    """The spread of the classes' true separation between windows."""
    memory: float = 0
    """The autocorrelation of that."""
    daily_wave: float = 0
    baseline: int = 168

    def hours(self, generator, weeks, drop=0.0):
        """Each window's numbers of positives and negatives, and their separation."""
        hour, shape = np.arange(self.baseline + WATCHED), (weeks, self.baseline + WATCHED)
        wave, is_later = np.sin(2 * np.pi * hour / 24), hour >= self.baseline
        volume = self.daily_swing ** (wave / 2) * np.where(is_later, self.later_volume, 1)
        sizes = [np.broadcast_to(volume * n, shape) for n in (self.positives, self.negatives)]
        sizes = [generator.poisson(n) if self.is_uneven else n.round().astype(int) for n in sizes]
        shocks = generator.normal(size=(weeks, shape[1] + 50)) * np.sqrt(1 - self.memory**2)
        latent = lfilter([self.wander], [1, -self.memory], shocks)[:, 50:] + self.daily_wave * wave
        return *sizes, np.sqrt(2) * ndtri(self.auc - drop * is_later) + latent

    def positive_scores(self, generator, counts, separation):
        window = np.arange(len(counts)).repeat(counts)
        scores = generator.normal(size=len(window))
        if self.burst > 1:
            place = np.arange(len(window)) - (counts.cumsum() - counts)[window]
            is_first = place % self.burst == 0
            if self.is_uneven:
                is_first = (place == 0) | (generator.random(len(window)) < 1 / self.burst)
            shared = generator.normal(size=len(window) + 1)[is_first.cumsum()]
            scores = np.sqrt(0.9) * shared + np.sqrt(0.1) * scores
        return window, scores + separation[window]

    def series(self, generator, drop=0.0):
        """One segment's. Only negatives' share of the AUC's noise is drawn as a normal."""
        positives, negatives, separation = (x[0] for x in self.hours(generator, 1, drop))
        window, scores = self.positive_scores(generator, positives, separation)
        kept, size = positives > 0, len(positives)
        if self.measure == "sensitivity":
            values = np.bincount(window, scores >= 0, size)[kept] / positives[kept]
            noise = 1 / positives[kept]
        else:
            values = np.bincount(window, ndtr(scores), size)[kept] / positives[kept]
            jitter = generator.normal(size=len(values)) / np.sqrt(negatives[kept])
            values = ndtr(ndtri(values) + jitter / np.sqrt(2))
            noise = 1 / positives[kept] + 1 / negatives[kept]
        return Series(values, noise, int(kept[: self.baseline].sum()), (0.0, 1.0))

    def reply(self, generator, drop=0.0):
        """What `monitor` answers for one segment's rows."""
        positives, negatives, separation = (x[0] for x in self.hours(generator, 1, drop))
        window, scores = self.positive_scores(generator, positives, separation)
        hours = np.append(window, np.arange(len(negatives)).repeat(negatives))
        columns = {
            "labels": np.arange(len(hours)) < len(window),
            "scores": np.append(scores, generator.normal(size=negatives.sum())),
            "timestamps": int(START.timestamp()) + 3600 * hours,
        }
        fields = {name: JsonArray(pa.chunked_array([x])) for name, x in columns.items()}
        fields |= {"window": "hour", "measure": self.measure}
        fields["baseline_until"] = (START + timedelta(hours=self.baseline)).isoformat()
        if self.measure in ("sensitivity", "predicted_prevalence"):
            fields["threshold"] = 0
        return run(endpoint("monitor"), Fields(fields), Budget()).reply


PLAIN = Scenario()
FEW = Scenario(positives=5, is_uneven=True)
HEALTHY = {
    "Independent rows": PLAIN,
    "10 cards x 8 frauds an hour": Scenario(burst=8),
    "Bursts of uneven size": Scenario(burst=8, is_uneven=True),
    "Volume that varies tenfold over the day": Scenario(daily_swing=10),
    "5 positives a window": FEW,
    "Autocorrelation 0.3": Scenario(wander=0.5, memory=0.32),
    "Autocorrelation 0.3 that fades slowly": Scenario(wander=0.13, memory=0.6),
    "Autocorrelation 0.7": Scenario(wander=0.5, memory=0.75),
    "A daily cycle in the true AUC": Scenario(daily_wave=0.15),
    "5 positives, tenfold volume, AUC 0.97": replace(FEW, daily_swing=10, auc=0.97),
    "Sensitivity of 5 positives": replace(FEW, measure="sensitivity"),
    "Volume falls to a fifth, in bursts": Scenario(burst=4, later_volume=0.2),
    "A baseline of 48 windows": Scenario(baseline=48),
    "A baseline of 20 windows": Scenario(baseline=20),
    "A baseline of 48, autocorrelation 0.3": Scenario(baseline=48, wander=0.5, memory=0.32),
}


def seeded(*cell):
    return np.random.default_rng(zlib.crc32(repr(cell).encode()))


def alarms(series, segments):
    policy = Policy((-1,), 0.0, 1 - (1 - RISK) ** (1 / segments), WATCHED, 0.95)
    return watch(series, policy).alarms[series.n_baseline :]


def replied(scenario, generator, drop=0.0):
    [segment] = scenario.reply(generator, drop)["segments"]
    return np.array([bool(window["alarm"]) for window in segment["windows"][scenario.baseline :]])


def false_alarms(weeks, many_weeks):
    print(f"| A healthy model | Three sigma | 1 segment | {MANY} segments |")
    print("| --- | ---: | ---: | ---: |")
    for name, scenario in HEALTHY.items():
        generator, rates = seeded(name), []
        for _ in range(weeks):
            series = scenario.series(generator)
            before, after = np.split(series.values, [series.n_baseline])
            is_out = np.abs(after - before.mean()) > 3 * before.std()
            rates.append((is_out.any(), alarms(series, 1).any()))
        many = [alarms(scenario.series(generator), MANY).any() for _ in range(MANY * many_weeks)]
        shares = *np.mean(rates, 0), np.reshape(many, (-1, MANY)).any(1).mean()
        print(f"| {name} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)


def standard_deviation(scenario):
    generator = seeded("spread")
    return np.concatenate([scenario.series(generator).values for _ in range(50)]).std()


def delay(verdicts):
    """The first window of the drop is 1."""
    return verdicts.argmax() + 1 if verdicts.any() else len(verdicts)


def delays(weeks):
    print(f"\n| Drop, in standard deviations | Baseline | 1 segment | {MANY} segments |")
    print("| ---: | ---: | ---: | ---: |")
    for size, baseline in [(1, 168), (1.5, 168), (3, 168), (5, 168), (15, 168), (5, 48), (5, 20)]:
        scenario, generator = Scenario(baseline=baseline), seeded(size, baseline)
        drop = size * standard_deviation(scenario)
        runs = [scenario.series(generator, drop) for _ in range(weeks)]
        means = (np.mean([delay(alarms(series, n)) for series in runs]) for n in (1, MANY))
        print(f"| {size} | {baseline} | " + " | ".join(f"{mean:.1f}" for mean in means) + " |")


def end_to_end(weeks):
    cells = {name: HEALTHY[name] for name in list(HEALTHY)[:6]}
    for measure in ("psi", "predicted_prevalence"):
        cells[f"{measure}, bursts, tenfold volume"] = Scenario(measure, burst=8, daily_swing=10)
    for name, scenario in cells.items():
        generator = seeded(name, "rows")
        found = sum(replied(scenario, generator).any() for _ in range(weeks))
        print(f"{name}: a false alarm in {found} of {weeks} weeks", flush=True)
    for size in (1.5, 5):
        generator, drop = seeded(size, "rows"), size * standard_deviation(PLAIN)
        mean = np.mean([delay(replied(PLAIN, generator, drop)) for _ in range(weeks // 2)])
        print(f"A drop of {size} standard deviations: found in {mean:.1f} windows", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weeks", type=int, default=2000, help="for each cell of one segment")
    parser.add_argument("--many-weeks", type=int, default=300, help=f"of {MANY} segments")
    parser.add_argument("--end-to-end", action="store_true")
    arguments = parser.parse_args()
    if arguments.end_to_end:
        end_to_end(arguments.weeks)
    else:
        delays(arguments.weeks // 2)
        false_alarms(arguments.weeks, arguments.many_weeks)


if __name__ == "__main__":
    main()
