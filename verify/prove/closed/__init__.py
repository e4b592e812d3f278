"""The search for a closed-form proof. It only suggests steps, and cannot make a false one stand."""
