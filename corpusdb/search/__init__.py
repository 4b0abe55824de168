"""Counting, finding and saving the matches of a request."""
