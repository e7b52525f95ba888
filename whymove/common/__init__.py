"""Small helpers that know neither games nor agents: files, settings, intervals and words."""
