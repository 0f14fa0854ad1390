"""Text -> mentions -> evidence -> verdicts.

The folders are the stages, in order: `reading`, `mentions`, `evidence`, `placement`. `checker`
takes a summary through them to a `report`, and `partial` judges an unfinished one.
"""
