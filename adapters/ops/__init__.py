"""Tools that set up machines and deploy to them."""
