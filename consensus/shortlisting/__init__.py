"""Fair shortlists from scores. A method is a function from a `Pool` to a `Choice`."""
