"""The Python door: the endpoints as functions, run in this process or sent to a server."""
