"""The C API, call for call. `structs` and `functions` are generated from the public headers, and the other
modules are what they are made of."""
