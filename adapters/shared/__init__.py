"""What formats of several languages share."""
