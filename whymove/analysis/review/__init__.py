"""`whymove review`: a grade for each move of a recorded game, and the reasons at its turning points."""
