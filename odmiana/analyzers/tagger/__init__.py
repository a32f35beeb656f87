"""The trained model that marks where names stand."""
