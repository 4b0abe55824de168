"""What a rule's pattern is made of. To add a predictor, write one subclass of `Attribute` here."""
