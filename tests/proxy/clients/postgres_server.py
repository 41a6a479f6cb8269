"""Runs PyPI's postgres-mcp, lending it the one name that it needs from Python 3.12."""

import typing

import typing_extensions

typing.override = typing_extensions.override

import postgres_mcp

postgres_mcp.main()
