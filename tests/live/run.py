"""Plays each scenario in the real clients, and holds cclog to the known answers. `.ci/live` runs this."""
import argparse
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import checks
import clients
import scenarios

RECORDINGS_AT_ONCE = 4
"""A recording mostly waits, so several fit on one core."""


def play_and_check(scenario: clients.Scenario, agent: str, cclog: Path, reuses: bool) -> bool:
    home = clients.home_of(agent, scenario)
    try:
        if not (reuses and (home / "bill.json").exists()):
            clients.record(agent, scenario, cclog)
        recording = checks.Recording(cclog, home, agent)
        checks.every_scenario(recording)
        getattr(checks, scenario.__name__)(recording)
    except Exception:
        print(f"FAILED {home}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"ok     {home}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cclog", type=Path, help="the binary to check")
    parser.add_argument("scenario", nargs="*", help="only these scenarios")
    parser.add_argument("--reuse", action="store_true", help="check the recordings of an earlier run, where there are any")
    arguments = parser.parse_intermixed_args()
    known = {scenario.__name__: scenario for scenario in scenarios.ALL}
    if unknown := set(arguments.scenario) - set(known):
        parser.error(f"no such scenario: {', '.join(sorted(unknown))}. There are {', '.join(known)}")

    for agent in clients.AGENTS:
        clients.program(agent)
    with ThreadPoolExecutor(RECORDINGS_AT_ONCE) as pool:
        runs = [pool.submit(play_and_check, known[name], agent, arguments.cclog.resolve(), arguments.reuse)
                for name in arguments.scenario or known for agent in clients.AGENTS]
    passed = sum(run.result() for run in runs)
    print(f"{passed} passed, {len(runs) - passed} failed")
    return 0 if passed == len(runs) else 1


if __name__ == "__main__":
    sys.exit(main())
