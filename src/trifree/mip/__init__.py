"""From a Pyomo model to a matrix, and the two methods, for any problem and any backend."""
