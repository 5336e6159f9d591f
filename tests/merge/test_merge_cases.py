"""The batches in benchmarks/merge_cases/, through the public API. They guard against regressions, and no more."""

import pytest

from benchmarks.merge_accuracy import BATCHES, POLICY, judge, rows


@pytest.mark.parametrize(
    ("batch", "right", "lost"), [("chinese_japanese", 180, 0), ("english_blind", 145, 0), ("studied", 1466, 0)]
)
async def test_a_batch_is_merged_as_well_as_before(open_memory, batch, right, lost):
    memory = await open_memory(POLICY)
    outcomes = [await judge(memory, user, row) for user, row in enumerate(rows(BATCHES / f"{batch}.txt"))]
    assert sum(is_right for is_right, _, _ in outcomes) >= right
    assert sum(is_lost for _, is_lost, _ in outcomes) <= lost
