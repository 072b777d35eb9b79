"""Questions about patients. assets/grammar.js and assets/patients.js answer the same ones in the page."""
