"""The figures of the comparison report, each with its caption."""
