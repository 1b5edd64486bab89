"""sed_eval's figures, named as in seg-eval's JSON.

Usage: sed_peer.py REF EST [REF EST ...]    compares seg-eval --sed-eval with sed_eval on each pair of lists
"""

import json
import subprocess
import sys
import warnings

import numpy as np
import sed_eval

Events = list[dict[str, object]]
FIGURES = [f"{mean}_{name}" for mean in ("micro", "macro") for name in ("f", "precision", "recall", "error_rate")]


def named(metrics: sed_eval.sound_event.SoundEventMetrics) -> list[float | None]:
    values = []
    with warnings.catch_warnings(action="ignore"):
        for results in (metrics.results_overall_metrics(), metrics.results_class_wise_average_metrics()):
            values += [results["f_measure"].get(name, np.nan) for name in ("f_measure", "precision", "recall")]
            values.append(results["error_rate"].get("error_rate", np.nan))
    return [None if np.isnan(value) else float(f"{value:.10g}") for value in values]


def figures(recordings: list[tuple[Events, Events]], segment: float) -> list[float | None]:
    """FIGURES by segments, then by events."""
    labels = sorted({str(event["event_label"]) for pair in recordings for events in pair for event in events})
    kinds = [sed_eval.sound_event.SegmentBasedMetrics(labels, segment), sed_eval.sound_event.EventBasedMetrics(labels)]
    for metrics in kinds:
        for reference, estimate in recordings:
            metrics.evaluate(reference, estimate)
    return named(kinds[0]) + named(kinds[1])


def compare(reference: str, estimate: str, segment: float) -> bool:
    sides = [sed_eval.io.load_event_list(path) for path in (reference, estimate)]
    files = sorted({event.get("filename") for side in sides for event in side}, key=str)
    wanted, got = (
        [[e for e in side if e.get("filename") == file and "onset" in e] for file in files] for side in sides
    )
    theirs = figures(list(zip(wanted, got, strict=True)), segment)
    command = ["seg-eval", "--sed-eval", "--json", f"--segment={segment}", reference, estimate]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    ours = [basis[name] for basis in (result, result["events"]) for name in FIGURES]
    return np.allclose(np.array(ours, dtype=float), np.array(theirs, dtype=float), 1e-9, 0, equal_nan=True)


if __name__ == "__main__":
    pairs = list(zip(sys.argv[1::2], sys.argv[2::2], strict=True))
    different = [(pair, segment) for pair in pairs for segment in (0.05, 1.0) if not compare(*pair, segment)]
    sys.exit(f"these differ: {different}" if different else None)
