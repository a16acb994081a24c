"""What adjustment does to an effect, of a rule or of a query: see sql/inference/verdict.sql."""

# The verdicts that overturn the overall figure, gravest first.
CONFOUNDED = ("reverses", "vanishes", "mixed", "weakens")
