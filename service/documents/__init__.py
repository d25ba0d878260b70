"""`altguard check`: find the image descriptions in stored files, and mend them in place."""
