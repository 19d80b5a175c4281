"""The work that commands give to a `batch.Runner`: each task turns a chunk of boards into plain results."""
