"""One module for each endpoint, which defines it as `ENDPOINT`."""
