"""How often sound data get a warning, and how often a planted fault is found. Prints a Markdown table."""

from collections.abc import Callable
from functools import partial

from tests.simulation import CAUSES, PLANTED, detection_rate, false_warning_rate, lead_rate

SOUND_RUNS = {20: 400, 50: 400, 500: 200, 50_000: 30}
PLANTED_RUNS = {50: 200, 500: 40, 50_000: 8}


def line(title: str, rate: Callable[[int, int], float], runs: dict[int, int]) -> None:
    cells = [f"{rate(rows, runs[rows]):.0%}" if rows in runs else "" for rows in SOUND_RUNS]
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    print("| Data | " + " | ".join(f"{rows:,} rows" for rows in SOUND_RUNS) + " |\n|---|" + "--:|" * len(SOUND_RUNS))
    line("Every assumption holds; any warning counts", false_warning_rate, SOUND_RUNS)
    for name, (plant, *_) in CAUSES.items():
        line(f"**{name.capitalize()}.** {plant.__doc__}", partial(lead_rate, name), PLANTED_RUNS)
    for name, (plant, _) in PLANTED.items():
        line(f"{name.capitalize()}, in any place. {plant.__doc__}", partial(detection_rate, name), PLANTED_RUNS)


if __name__ == "__main__":
    main()
