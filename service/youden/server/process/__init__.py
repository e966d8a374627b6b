"""The server as a process: its connections, signals, logs and metrics."""
