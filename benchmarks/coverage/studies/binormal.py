"""Binormal fits."""

from dataclasses import replace
from itertools import product

from benchmarks.coverage.populations import population
from benchmarks.coverage.trials import COMPLEX, FROM_20, PLAIN, analyse_auc, judged, run, sampled


def binormal(generator, fit, spread, target, design, sizes):
    latent = population(f"normal {spread}", target)
    people = replace(latent, shape=f"ratings {spread}") if fit == "ratings" else latent
    data = sampled(generator, people, design, sizes)
    method = "moments" if fit == "moments" else "ordinal"
    result = run(analyse_auc, data, "auc", method="binormal", binormal_fit=method)
    return {f"Binormal AUC, {method}": judged(result["auc"], latent.auc)}


STUDIES = {
    "binormal": (
        binormal,
        product(
            ("moments", "ordinal", "ratings"), (0.5, 2), (0.6, 0.9), PLAIN + COMPLEX[:2], FROM_20
        ),
    ),
}
