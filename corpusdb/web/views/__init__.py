"""A file for each kind of page. Each has a blueprint called `pages`."""
