"""The built-in agents of every game but checkers. OpenSpiel does their tree searches."""
