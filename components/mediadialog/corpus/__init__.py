"""What every stage shares: records, the store, splits and targets."""
