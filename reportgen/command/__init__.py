"""The command. It owns its process, so only here is the process tuned, or another one started."""
