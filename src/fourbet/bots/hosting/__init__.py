"""Run other people's code: their files, the processes that play them, and the sandbox."""
