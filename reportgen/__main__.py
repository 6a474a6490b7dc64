import sys

from reportgen.command.cli import main

if __name__ == "__main__":
    sys.exit(main())
