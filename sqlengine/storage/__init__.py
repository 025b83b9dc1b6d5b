"""The company file: rows, FlowFields, maintained sums and change sets."""
