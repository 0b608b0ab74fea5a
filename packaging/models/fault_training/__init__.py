"""From the simulated corpus to the records that train and score the fault model."""
