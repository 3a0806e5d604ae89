"""The same game with no Discord: `gambeson play`."""
