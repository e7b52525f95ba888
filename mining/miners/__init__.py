"""The miners. `mining.discovery` calls them."""
