"""Take the luck out of results: AIVAT heads-up, and the luck of the cards at any table."""
