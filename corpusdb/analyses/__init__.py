"""Questions that need no training. Each file here is a command."""
