"""The game: bitboard kernels, positions, rules and notation."""
