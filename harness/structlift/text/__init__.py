"""What text looks like, said once: scripts, folding, words, numbering, caption labels and section names."""
