"""The Designer window: workloads, agents, skills and custom tools."""
