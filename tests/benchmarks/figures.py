import statistics
from collections import defaultdict


def report(measure, value, most=None, unit="times", note=""):
    verdict = "" if most is None else f"target {most}: {'met' if value <= most else 'MISSED'}"
    print(f"\n{measure:56} {value:7.2f} {unit:9} {verdict:20} {note}", end="", flush=True)


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


class Times(defaultdict):
    """Lists of seconds, by what was timed."""

    def __init__(self):
        super().__init__(list)

    def compare(self, measure, key, base, most=None):
        own, other = statistics.median(self[key]), statistics.median(self[base])
        report(measure, own / other, most, note=f"{1000 * own:.1f} ms against {1000 * other:.1f}")
