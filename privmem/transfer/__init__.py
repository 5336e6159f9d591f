"""Data on its way out (`export`) and in.

An import starts in `member` or `operator`, and ends as `statements`. Notes in no known format take these steps:
`plain_text` makes Markdown of them, `markdown` (or `any_json`) makes a tree of that, and `entries` makes a statement of
each entry. `labels`, `remarks` and `voice` hold the wordings that those steps go by.
"""
