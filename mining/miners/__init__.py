"""The miners. `mining.discovery` is the way in."""
