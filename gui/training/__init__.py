"""The guided dialog that trains any subject's model on the user's own records."""
