"""Folding, sealing and pruning the access log, then writing its checkpoint."""

from functools import partial

from privmem.jobs.run import Outcome, Run
from privmem.store import log
from privmem.vault.chain import BATCH, Chain


async def seal_access_log(run: Run) -> Outcome:
    vault = run.core.vault
    chain, today = Chain(vault.keyring, vault.folder), vault.now().toordinal()
    # Checked first, and the head file left as it is: a new checkpoint would cover up a rollback.
    problem = await vault.call(chain.head_problem)
    counts = {"sealed": 0, "pruned": 0}
    if not run.dry_run:
        while await vault.transact(partial(log.file_inbox, limit=BATCH)) == BATCH:
            await run.breathe()
        after: tuple[int, bytes] | None = (0, b"")
        while after:
            after, sealed = await vault.transact(partial(chain.fold_and_seal, after=after, today=today))
            counts["sealed"] += sealed
            await run.breathe()
    if problem:
        return Outcome(counts, "failed", problem)
    if not run.dry_run:
        first_day = today - run.core.policy.retention.log_days
        while run.may_destroy and (pruned := await vault.transact(partial(chain.prune, before_day=first_day))):
            counts["pruned"] += pruned
            await run.breathe()
        await vault.call(chain.write_head)
    return Outcome(counts)
