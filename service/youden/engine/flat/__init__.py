"""Any reply as one flat table: its shape, its rows, and then Arrow, CSV or print."""
