"""Questions, their matches, and why an answer is empty or odd."""
