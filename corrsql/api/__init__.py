"""The public classes and functions: they check arguments, run plans and wrap their output."""
