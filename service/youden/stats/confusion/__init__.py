"""The measures of a confusion matrix."""
