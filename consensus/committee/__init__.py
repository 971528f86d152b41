"""Rules that elect a committee."""
