"""From a study to its rules: planning, observing, learning."""
