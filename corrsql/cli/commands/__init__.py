"""Each module here has an `app` whose commands join the `corrsql` command."""
