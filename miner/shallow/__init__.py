"""The shallow parser finds only what WH-phrases are counted by: parts of speech, and each WH-word's predicate."""
