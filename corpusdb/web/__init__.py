"""The workbench: every command, and pages designed for the commonest, in a browser."""
