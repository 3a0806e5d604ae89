"""What an operator needs: settings, a check-up, and replication."""
