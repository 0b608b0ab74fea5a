"""A house's yearly energy, where its heat goes, and what measures save."""
