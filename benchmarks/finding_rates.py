"""How often sound data get a warning, and how often a planted problem is found. Prints a Markdown table."""

from tests.simulation import PLANTED, detection_rate, false_warning_rate

RUNS = {50: 500, 500: 500, 50_000: 100}


def main() -> None:
    print("| Data | " + " | ".join(f"{rows:,} rows" for rows in RUNS) + " |\n|---|" + "--:|" * len(RUNS))
    rates = [f"{false_warning_rate(rows, runs):.0%}" for rows, runs in RUNS.items()]
    print("| Every assumption holds; any warning counts | " + " | ".join(rates) + " |", flush=True)
    for problem, (plant, _) in PLANTED.items():
        rates = [f"{detection_rate(problem, rows, runs):.0%}" for rows, runs in RUNS.items()]
        print(f"| **{problem.capitalize()}.** {plant.__doc__} | " + " | ".join(rates) + " |", flush=True)


if __name__ == "__main__":
    main()
