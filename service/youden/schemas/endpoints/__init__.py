"""Each endpoint's own options and result."""
