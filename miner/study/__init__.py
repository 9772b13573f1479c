"""Results for people to read: the concordance page and the exports."""
