"""What analysts ask around the mining: categories, money, and the use of rules once found."""
