"""Text -> mentions -> evidence -> verdicts.

`text` cuts a text into `words`. The `find_*` modules pick out its mentions, and `article` indexes
the article's. The `match_*` modules look for each summary mention's evidence, `placement` asks
whether its context belongs to another, and `checker` puts the verdicts into a `report`.
"""
