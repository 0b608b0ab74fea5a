"""What the estimate of ACH50 is made from: a house's inputs, its peers, and the training."""
