"""Rules composed with constraints and testers: from a request to a result."""

import lazy_loader

# The names are in __init__.pyi. Each is imported when first used, so that a command waits for no others.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
