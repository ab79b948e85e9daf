"""What a run leaves behind: its result, its record, and the folder that keeps them."""
