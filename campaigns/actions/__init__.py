"""Writing. One action is one transaction: authorize, ask the engine, save and record."""
