"""From records to statistics, tables, figures and a written report."""
