"""How much of opening a profile is bound to one goroutine, and so cannot be shared between cores."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import measure
from measure import Failure

LIMIT_PERCENT = 15
# The function at the root of each goroutine that exists only once.
STAGES = {
    "reading": "tokay/model/gecko.(*readAhead).run",
    "splitting": "tokay/model/gecko.readJSON",
    "joining": "tokay/model/gecko.(*buildQueue).run",
    "listing": "main.main",
}


@dataclass(frozen=True)
class Sharing:
    """A row of the first table. The busiest stage bounds what more cores can gain."""

    work: str
    profile: Path

    def row(self, runs: int) -> list[str]:
        rounds = [self.shares() for _ in range(runs)]
        shares = {stage: median(one[stage] for one in rounds) for stage in STAGES}
        busiest = max(shares.values())
        stages = ", ".join(f"{stage} {share:.1f}%" for stage, share in shares.items())
        time = f"{busiest:.1f}% (at most {LIMIT_PERCENT}%)"
        return [self.work, stages, "all its processor time", time, "", "pass" if busiest <= LIMIT_PERCENT else "MISS"]

    def shares(self) -> dict[str, float]:
        """Returns each stage's percentage of the processor time."""
        with tempfile.TemporaryDirectory() as folder:
            data = Path(folder, "perf.data")
            record = ["perf", "record", "--quiet", "-e", "cpu-clock", "-F", "2000", "-g", "-o", str(data)]
            tokay = [str(measure.TOKAY), "functions", str(self.profile), "--no-symbols", "--limit", "30", "--json"]
            measure.run(*record, *tokay, expect='"self"')
            report = ["perf", "report", "-i", str(data), "--stdio", "--no-inline", "-g", "none", "--sort", "symbol"]
            text = subprocess.run(report, capture_output=True, text=True, check=True).stdout
        totals = {name: float(share) for share, name in re.findall(r"^ *([\d.]+)% +[\d.]+% +\[.\] (\S+)", text, re.M)}
        missing = [function for function in STAGES.values() if function not in totals]
        if missing:
            raise Failure(f"perf found no time in {', '.join(missing)}")
        return {stage: totals[function] for stage, function in STAGES.items()}
