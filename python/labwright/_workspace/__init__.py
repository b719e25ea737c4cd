"""The clients that are put in an agent's workspace. They need only the standard library."""
