"""What is stored of played games: move tables, candidates, counts and whole studies."""
