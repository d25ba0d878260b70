"""What any model is asked about an image, and how its answer is read."""
