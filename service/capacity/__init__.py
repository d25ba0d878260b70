"""The processor and the memory that requests share, so that none can stall or starve another."""
