"""What the operator sets: where things are, the policy, and the periods that follow from it."""
