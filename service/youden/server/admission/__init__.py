"""Who may use the server's memory and cores, and when."""
