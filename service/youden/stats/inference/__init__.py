"""Variances, intervals, tests and resampling, for any statistic."""
