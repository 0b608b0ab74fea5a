"""An unofficial score by EPA's 2018 method."""
