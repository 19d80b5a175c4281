"""The `msa` command. It only translates between the terminal and `msanalysis`."""
