"""The values that the engine and its front ends exchange."""
