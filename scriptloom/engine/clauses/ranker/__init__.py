"""The methods `hybrid` and `accurate`: small fitted models rank the antecedents and the ends."""
