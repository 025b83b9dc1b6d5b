"""The built-in business tools. Each function is a step: it takes the Books, then the model's arguments."""
