#!/usr/bin/env python
from starlite.cli import main

if __name__ == "__main__":
    main()
