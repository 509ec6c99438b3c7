"""The implementation of the API. `tensorflow._exports` gives each function its public names."""
