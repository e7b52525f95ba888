"""The kinds of claim. To add one, write a subclass of `Claim` in the module for its evidence."""
