"""The word-by-word antecedent taggers of Rønning, Hardt and Søgaard (2018), with their training. They need PyTorch."""
