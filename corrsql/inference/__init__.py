"""What baskets and queries share in judging evidence. Its formulas are in sql/inference/."""
