"""The shell: what it reads, runs, completes and shows."""
