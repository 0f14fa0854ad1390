"""The page: one module a tab, with the highlighter, the plots and the work behind them."""
