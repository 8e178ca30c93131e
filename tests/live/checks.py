"""What cclog must say of each recording. A check has the name of its scenario."""
import json
import subprocess
from pathlib import Path
from typing import Any

from scenarios import FEEDBACK, PLAN_REASON


class Recording:
    """The home folder that a scenario left, and cclog run in its repository with nothing else in the environment."""

    def __init__(self, cclog: Path, home: Path, agent: str) -> None:
        self.cclog, self.home, self.agent = cclog, home, agent

    def text(self, *args: str) -> str:
        """The output of a run that must succeed and raise no alarm."""
        environment = {"HOME": str(self.home), "PATH": "/usr/local/bin:/usr/bin:/bin", "TZ": "UTC"}
        done = subprocess.run([self.cclog, *args], env=environment, cwd=self.home / "till", stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=60, check=False)
        assert done.returncode == 0 and "warning" not in done.stderr, f"{args}: status {done.returncode}: {done.stderr}"
        return done.stdout

    def json(self, *args: str) -> Any:
        return json.loads(self.text(*args, "--json"))

    def session_with(self, words: str) -> str:
        """The id of the one session in which the person typed `words`, once."""
        (hit,) = self.json("search", words)["hits"]
        return str(hit["session"])

    def holds_conversation(self, *typed: str) -> str:
        """Checks that one session has just these words of the person's, in order, and gives its id."""
        session = self.session_with(typed[0])
        messages = self.json("show", session, "--outline")["messages"]
        said = [message["text"] for message in messages if not message["text"].startswith("/")]
        assert len(said) == len(typed) and all(words in text for words, text in zip(typed, said, strict=True)), said
        return session

    def codex_bill(self) -> dict[str, int]:
        """Every call that Codex logged, once. It logs none for titles, so the model's own bill is higher."""
        paths = self.home.glob(".codex/*sessions/**/*.jsonl")
        records = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
        payloads = [record["payload"] for record in records if record["type"] == "token_usage_record"]
        calls = {payload["response_id"]: payload["usage"] for payload in payloads}.values()
        cached = sum(call["cached_input_tokens"] for call in calls)
        return {"input": sum(call["input_tokens"] for call in calls) - cached, "cache_read": cached,
                "output": sum(call["output_tokens"] for call in calls)}


def same(got: object, expected: object) -> None:
    assert got == expected, f"got {got!r}, expected {expected!r}"


def every_scenario(recording: Recording) -> None:
    """No alarm, no unknown record, each prompt counted alike everywhere, and the bill."""
    doctor = recording.json("doctor")
    same([doctor[key] for key in ("damaged", "drift", "unknown_types", "secrets")], [[], [], {}, []])
    sessions = recording.json("sessions")["sessions"]
    for session in sessions:
        assert session["title"], session
        recording.text("show", session["id"], "--tools", "--thinking")
    recording.text("find", "the")

    journal = recording.json("journal", "--since", "2020-01-01")["total"]
    same([journal["prompts"], sum(session["prompts"] for session in sessions)], [recording.json("stats")["prompts"]] * 2)
    assert abs(journal["cost_usd"] - recording.json("usage")["total"]["cost_usd"]) < 1e-6, journal

    is_claude = recording.agent == "claude"
    bill = json.loads((recording.home / "bill.json").read_text()) if is_claude else recording.codex_bill()
    total = recording.json("usage", "--agent", recording.agent)["total"]
    same({key: total[key] for key in bill}, bill)


def a_working_day(recording: Recording) -> None:
    session = recording.holds_conversation(
        "login page after paying", "gives up", "Commit that", "receipt module", "Refunds must not count", "slow checks",
        "walrus coupon", "ninety second", "在庫の上限を決めて", "otter invoice")
    assert "Rewound" in recording.text("show", session)
    assert "ninety" not in recording.text("journal", "--since", "2020-01-01", "--full")
    same(recording.json("show", recording.session_with("heron layout"))["session"]["forked_from"], session)
    assert "balance to the yen" in recording.json("show", recording.session_with("balance to the yen"))["session"]["title"]
    same(recording.json("why", "session.py:1")["matches"][0]["request"], "Customers land on the login page after paying")
    assert "answers slowly" in recording.json("why", "bank.py:1")["matches"][0]["request"]
    for lost in ("ledger.py", "docs/refunds.md"):
        same(recording.text("recover", lost), (recording.home / "before-the-loss" / lost).read_text())
    same(recording.json("why", "receipt.py")["matches"][0]["request"], "Have a helper write the receipt module")


def steering(recording: Recording) -> None:
    session = recording.holds_conversation(
        "Look at the till", "the marmot shelf is empty", "nightly batch", "leave the batch alone", "Lower the flat fee", FEEDBACK)
    page = recording.text("show", session)
    assert "Interrupted" in page and "pasted_content" not in page and "Edited" not in page, page
    # Codex logs a refusal just as it logs an interrupt.
    same(recording.json("stats")["rejections"], 1 if recording.agent == "claude" else 0)


def planning(recording: Recording) -> None:
    is_claude = recording.agent == "claude"
    planner = recording.holds_conversation("Plan fairer fees", "What should the fee go by?\n→ By weight", *[PLAN_REASON] * is_claude)
    (match,) = recording.json("why", "fees.py")["matches"]
    working = recording.json("show", match["session"])
    assert PLAN_REASON in working["messages"][0]["text"] and working["session"]["title"] == "Fees by weight", working
    same([working["session"]["planned_in"], match["request"]], [planner, "Plan fairer fees"])
    if is_claude:
        same(recording.json("show", planner)["session"]["carried_out_in"], match["session"])


def coming_back(recording: Recording) -> None:
    session = recording.holds_conversation("otter invoice", "heron receipt", "walrus coupon")
    same(recording.json("show", recording.session_with("lynx voucher"))["session"]["forked_from"], session)
    same(recording.json("stats")["user"]["scripted"], 1)
    same(len(recording.json("sessions", "--project", ".")["sessions"]), 4)
    (repository,) = recording.json("journal", "--since", "2020-01-01")["projects"]
    same([repository["project"], repository["commits"]], [str(recording.home / "till"), 1])


def handing_over(recording: Recording) -> None:
    first, second = reversed(recording.json("sessions")["sessions"])
    assert first["agent"] == recording.agent and second["agent"] != recording.agent, (first, second)
    assert "ferret sale" in recording.text("show", second["id"], "--tools")
