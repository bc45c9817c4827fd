"""The same work, put through Kiln and through what one would pick instead. peers.py runs them.

Each peer is written the fastest way that we found. docs/performance.md defines the workloads."""
