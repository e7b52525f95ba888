"""Playing many games, so that a stopped run resumes and a finished one is reused."""
