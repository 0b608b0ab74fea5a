"""What every learned model shares: its file and card, its ranges, and the frame of a study."""
