"""One thin module per command: options in, a call to the work, the result out."""
