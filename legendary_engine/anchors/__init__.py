"""Finding code, fingerprinting it, judging it, and following it when it moves."""
