"""Canada's provinces and territories."""

from engine.site.places import BY_POSTAL_LETTER, PROVINCES

__all__ = ["BY_POSTAL_LETTER", "PROVINCES"]
