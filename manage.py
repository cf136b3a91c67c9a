#!/usr/bin/env python
"""Django's management commands, for development."""

import sys

from django.core.management import execute_from_command_line

from scriptloom.platform.startup import use_settings

if __name__ == "__main__":
    use_settings()
    execute_from_command_line(sys.argv)
