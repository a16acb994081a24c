"""The `corrsql` command. Slow libraries are imported inside the commands that need them."""
