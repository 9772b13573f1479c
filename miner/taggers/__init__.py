"""This package implements and trains the antecedent taggers of Rønning, Hardt and Søgaard (2018). It needs PyTorch."""
