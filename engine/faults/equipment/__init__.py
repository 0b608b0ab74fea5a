"""The six faults: their signs, and the findings that the models make of them."""
