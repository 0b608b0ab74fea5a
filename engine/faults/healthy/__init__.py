"""The healthy period, and what it predicts for the checked days."""
