"""The kinds of claim, in a module for each kind of evidence. The simplest to add is a `remarks.Remark`."""
