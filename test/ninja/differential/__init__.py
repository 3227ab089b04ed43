"""Random projects and histories, played under stock ninja and Ukemi side by side."""
