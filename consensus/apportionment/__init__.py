"""Seats by party: divisor methods, largest remainders, biproportional seats, and lists under quotas."""
