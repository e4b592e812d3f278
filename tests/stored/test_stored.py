"""Files that a release wrote must open in every later one. Never write them again."""

import json
from pathlib import Path

from verify import report
from verify.results.replay import replay


def test_results_of_format_1_replay_and_render():
    results = json.loads(Path(__file__).with_name("format-1.json").read_bytes())
    assert [finding["verdict"] for finding in results["claims"]] == ["proved", "refuted"]
    assert replay(results, {}) == []
    assert "tangent" in report.html(results)
