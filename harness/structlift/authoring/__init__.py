"""Making a study: setting it up, drafting questions, and the review page."""
