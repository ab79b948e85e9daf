"""The sections of the comparison report. Each module turns a comparison into blocks."""
