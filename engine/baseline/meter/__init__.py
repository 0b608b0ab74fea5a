"""From a meter's entries, readings or bills to its use beside the weather."""
