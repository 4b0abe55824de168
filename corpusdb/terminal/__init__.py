"""What the command line and the shell share: running a declared command, and printing it."""
