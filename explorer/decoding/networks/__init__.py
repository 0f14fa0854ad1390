"""Next-token scores for a batch of rows: packed for T5 and BART, plain for any other model."""
