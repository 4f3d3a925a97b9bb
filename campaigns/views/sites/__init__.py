"""Sites, away from the table: their pages, and making and changing them."""
