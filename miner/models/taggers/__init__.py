"""The word-by-word antecedent taggers of Rønning, Hardt and Søgaard (2018). They need PyTorch."""

KINDS = ("lstm", "cascade", "stack")
