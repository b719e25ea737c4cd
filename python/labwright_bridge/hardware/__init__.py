"""The bridge to real arms and cameras, which docs/hardware.md describes."""
