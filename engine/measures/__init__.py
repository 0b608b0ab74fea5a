"""What to do at a site: findings, measures and their economics."""
