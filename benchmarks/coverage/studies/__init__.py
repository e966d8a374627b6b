"""What is simulated. Each module's `STUDIES` names its trials and the cells to run them in."""
