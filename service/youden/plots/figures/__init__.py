"""One module for each endpoint that has a figure, whose `figure` chooses the charts."""
